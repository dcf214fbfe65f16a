/* A stored stack copy is unwound when its JIT's names are gone, so they are taken beforehand. */
#pragma once

#include "machine/address_space.h"
#include "model/recording.h"

/* Adds a location for each word of the copy that points into the JIT module. */
void jit_returns_add(struct recording *recording, const struct address_space *space,
		     uint32_t jit_module, const struct raw_sample *sample);
