/* The linker's stubs for calls to other modules. */
#pragma once

#include "arch/arch.h"

/* As `read_plt_stub` of struct arch. */
bool x86_read_plt_stub(const struct code *code, uint64_t elf_vaddr, unsigned word_size,
		       unsigned *size, uint64_t *got_slot);

/* The rule in lld's stubs for -z retpolineplt, which have no CFI, and call only to return away. */
bool x86_retpoline_rule(const struct code_site *site, struct frame_rule *rule);
