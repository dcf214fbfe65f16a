/* What a module's name says of it. */
#pragma once

#include <string.h>

#include "base/text.h"
#include "model/module.h"

/* The name of the module that each BPF function is. */
#define BPF_MODULE "[bpf]"

/* By name: a recording does not say which file was executed, and a PIE looks like a library. */
static inline bool module_is_program(const struct module *module)
{
	return module->kind == MODULE_FILE && !text_ends_with(module->name, ".so") &&
	       !strstr(module->name, ".so.");
}
