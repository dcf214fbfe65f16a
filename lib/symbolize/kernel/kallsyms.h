/* The functions of a kernel and its modules, from text in the form of /proc/kallsyms. */
#pragma once

#include "model/symbol_table.h"

struct kallsyms;

/* Takes over `fd`, which may be -1. Reads only as far as look-ups need: the kernel is slow at it.
 */
struct kallsyms *kallsyms_create(int fd);

/* The address of `_text`, else of `_stext`; 0 if addresses are hidden or there are none. */
uint64_t kallsyms_load_address(struct kallsyms *kallsyms);

/* Whether that address is of `_stext`. */
bool kallsyms_starts_at_stext(struct kallsyms *kallsyms);

/* `module` is "[ext4]", or NULL for the rest of the kernel. The name lasts as long as `kallsyms`.
 */
bool kallsyms_find(struct kallsyms *kallsyms, uint64_t runtime_addr, const char *module,
		   struct symbol *found);

void kallsyms_destroy(struct kallsyms *kallsyms);
DEFINE_AUTO(kallsyms)
