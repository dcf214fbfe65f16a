/* Names that a JIT compiler gives its code. */
#pragma once

#include "lib/symbolize/provider.h"

extern const struct name_provider jit_names;

/* Notes when a recording starts. */
void jit_names_start(struct naming *naming);

/* As namer_watch_jit(). */
void jit_names_watch(struct naming *naming, uint32_t module, const struct raw_mapping *dump);
