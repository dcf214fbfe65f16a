/* An ARM or AArch64 ELF file as its compiler described it, read with libelf and libdw alone. */
#pragma once

#include <elfutils/libdw.h>

#include "arch/arch.h"
#include "arch/arm/decode/instruction.h"

struct function {
	const char *name;
	uint64_t start, end;
	enum code_mode mode;
};

struct program {
	const struct arch *arch;
	Elf *elf;
	Dwarf *dwarf;
	Dwarf_CFI *debug_frame, *eh_frame;
	uint64_t entry;
	struct code code, exidx, extab;
	ARRAY(struct function) functions; /* sorted, without aliases */
	ARRAY(struct function) regions;	  /* from mapping symbols; only start and mode are set */
};

/* Ends the process if the file cannot be read. */
void program_open(struct program *program, const char *path);
void program_close(struct program *program);

enum code_mode program_mode(const struct program *program, uint64_t address);

/* The cfa and the return address by the CFI. False without CFI, or where it needs an expression. */
bool program_cfi_rule(const struct program *program, uint64_t pc, struct frame_rule *rule);

/* Each prints its findings, and one line of counts for each way that it asks. */
void check_rules(const struct program *program, bool calls_only);
void check_functions(const struct program *program);
