/* Names from the running kernel, for a recorder and for a perf.data of the same kernel. */
#pragma once

#include "lib/symbolize/provider.h"

extern const struct name_provider kernel_names;

/* As namer_kernel_module(). */
uint32_t kernel_names_locate(struct naming *naming, uint64_t runtime_addr, uint64_t time,
			     uint64_t *address);
