/* An object's unwind tables: DWARF call frame information, and where ARM's own tables are. */
#pragma once

#include "arch/arch.h"
#include "object/object.h"

enum cfi_result {
	CFI_ABSENT,
	CFI_RULE,
	CFI_OUTERMOST, /* the table says that the frame has no caller */
};

/*
 * From .eh_frame, else from .debug_frame. Slow enough to cache, by exact address. A register that
 * the table does not mention is SAVED_UNCHANGED. sp has a rule only if it is not the cfa.
 */
enum cfi_result object_cfi_rule(struct object *object, const struct arch *arch, uint64_t elf_vaddr,
				struct frame_rule *rule);

/* Fills in the site's `exidx` and `extab`, where the object has them. */
void object_exception_tables(const struct object *object, struct code_site *site);

/* Whether a process can begin at the entry point. Old linkers gave every library one. */
bool object_can_start_process(const struct object *object);

/* The numbers by which DW_OP_bregx reads the pc and SVE's vector length. */
#define CFI_PC_REGISTER REGISTER_COUNT
#define CFI_VG_REGISTER (REGISTER_COUNT + 1)

/* A DWARF operation. Registers are read only by DW_OP_bregx, and a jump's operand is an index. */
struct cfi_operation {
	uint8_t atom;
	uint64_t operand, second_operand;
};

/* Yields the value itself, never its address. */
struct cfi_expression {
	const struct cfi_operation *operations;
	size_t count;
};

/* The one that a SAVED_BY_EXPRESSION in one of this object's rules stands for. */
struct cfi_expression object_cfi_expression(struct object *object, int32_t index);

struct cfi_machine {
	const struct registers *registers;
	unsigned word_size;
	const uint64_t *cfa; /* NULL while it is being computed */
	bool (*read)(void *context, uint64_t address, unsigned size, uint64_t *value);
	void *context;
};

/* False for an unknown operation, register or address, and for one that runs too long. */
bool cfi_evaluate(struct cfi_expression expression, const struct cfi_machine *machine,
		  uint64_t *value);
