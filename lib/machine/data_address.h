/* Which mapping a sampled data address belongs to. */
#pragma once

#include "mapped_modules.h"

/* Its location. */
uint32_t data_address_locate(struct mapped_modules *modules, const struct address_space *space,
			     uint64_t runtime_addr);
