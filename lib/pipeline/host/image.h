/* The code that the kernel lends to every process: the vDSO, the signal page and the vectors. */
#pragma once

#include "base/buffer.h"
#include "model/module.h"

/* Gives a live process's `module` its image, held in `bytes`, and its identity, if it can. */
void image_capture(uint32_t pid, const struct raw_mapping *mapping, struct module *module,
		   struct buffer *bytes);
