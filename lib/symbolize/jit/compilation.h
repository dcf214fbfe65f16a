/*
 * One piece of code from a jitdump, as a recording keeps it: a JIT module whose image has its name,
 * bytes and source lines. docs/format.md has the layout.
 */
#pragma once

#include "jit_watch.h"
#include "model/recording.h"
#include "model/symbol_table.h"
#include "object/object.h"

/* Adds one, like the process's module `like`. Returns 0 if the log has no bytes for the entry. */
uint32_t compilation_add(struct recording *recording, uint32_t like, const struct jit_watch *watch,
			 const struct code_entry *entry);

/* False if the module is none. The strings are the module's. */
bool compilation_read(const struct module *module, struct symbol *symbol, struct code *code);

/* Without a file if the line is unknown. */
struct object_frame compilation_line(const struct module *module, uint64_t runtime_addr);
