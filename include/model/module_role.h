/* Tells programs from shared libraries. */
#pragma once

#include <string.h>

#include "base/text.h"
#include "model/module.h"

/* By name: a recording does not say which file was executed, and a PIE looks like a library. */
static inline bool module_is_program(const struct module *module)
{
	return module->kind == MODULE_FILE && !text_ends_with(module->name, ".so") &&
	       !strstr(module->name, ".so.");
}
