/* What recording and reporting share: the function or variable at a location, from its file. */
#pragma once

#include "object/store.h"

/*
 * The addresses are as in the module's locations, or ELF addresses if those are file offsets.
 * Also names the helpers of ARM's vectors page, which has no file.
 */
bool naming_find(struct object_store *store, const struct module *module,
		 const struct location *location, struct symbol *found);
