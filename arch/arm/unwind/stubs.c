#include "stubs.h"

#define THREAD_STUB_LENGTH 4 /* instructions up to and including its call */
#define PLT_STUB_LENGTH 6

#define A32_MOVS_R0_R4 0xe1b00004U
#define A64_MOV_X0_X19 0xaa1303e0U
#define A64_CBNZ_X0 0xb5000000U
#define A64_BTI_C 0xd503245fU

enum call_kind call_ends_at(const struct code *code, enum isa isa, uint64_t address)
{
	for (unsigned size = isa_alignment(isa); size <= 4; size += 2) {
		struct arm_instruction call;

		instruction_decode(code, isa, address - size, 0, &call);
		if (call.size == size && instruction_is_call(&call))
			return call.flow == FLOW_CALL ? DIRECT_CALL : INDIRECT_CALL;
	}
	return NO_CALL;
}

uint64_t direct_callee_before(const struct code *code, enum isa isa, uint64_t address)
{
	struct arm_instruction call;

	instruction_decode(code, isa, address - 4, 0, &call);
	return call.size == 4 && call.flow == FLOW_CALL ? call.target : 0;
}

static bool is_svc(const struct code *code, enum isa isa, uint64_t address)
{
	if (isa == ISA_THUMB)
		return fetch16(code, address) == 0xdf00;
	if (isa == ISA_A32) /* the kernel's own stubs also give the number in the old way */
		return fetch32(code, address) >> 24 == 0xef;
	return fetch32(code, address) == 0xd4000001;
}

/* The number of the system call that two instructions from `address` make, or -1. */
static int system_call_from(const struct code *code, enum isa isa, uint64_t address, uint64_t *end)
{
	struct arm_instruction move;

	if (!is_svc(code, isa, address + 4) && !is_svc(code, isa, address + isa_alignment(isa)))
		return -1;
	instruction_decode(code, isa, address, 0, &move);
	*end = address + move.size + isa_alignment(isa);
	if (move.flow != FLOW_NEXT || move.operation != OP_ADD || move.base != ZERO_REGISTER ||
	    move.result != (isa == ISA_A64 ? 8 : 7) || !is_svc(code, isa, address + move.size))
		return -1;
	return move.offset;
}

/* The pc may be at either instruction. */
static int find_system_call(const struct code *code, enum isa isa, uint64_t pc, uint64_t *start)
{
	for (unsigned back = 0; back <= 4; back += isa_alignment(isa)) {
		uint64_t end;
		int number = system_call_from(code, isa, pc - back, &end);

		*start = pc - back;
		if (number >= 0 && pc < end)
			return number;
	}
	return -1;
}

int stub_system_call(const struct code *code, enum isa isa, uint64_t pc)
{
	uint64_t start;

	return find_system_call(code, isa, pc, &start);
}

unsigned final_svc_before(const struct code *code, enum isa isa, uint64_t pc)
{
	unsigned size = isa_alignment(isa);
	int number = is_svc(code, isa, pc - size) ? stub_system_call(code, isa, pc - size) : -1;
	bool is_final = isa == ISA_A64 ? number == A64_SYS_EXIT || number == A64_SYS_RT_SIGRETURN
				       : number == ARM_SYS_EXIT || number == ARM_SYS_SIGRETURN ||
						 number == ARM_SYS_RT_SIGRETURN;

	return is_final ? size : 0;
}

/* clone's child calls the thread's function, and exits with what that returns. */
static bool is_thread_stub(const struct code_site *site, enum isa isa)
{
	int exit_number = isa == ISA_A64 ? A64_SYS_EXIT : ARM_SYS_EXIT;
	struct arm_instruction instruction = {.flow = FLOW_NEXT};
	uint64_t address;

	if (find_system_call(&site->code, isa, site->pc, &address) == exit_number)
		return call_ends_at(&site->code, isa, address);
	if (site->is_return)
		return false;
	address = site->pc;
	for (unsigned i = 0; i < THREAD_STUB_LENGTH && instruction.flow == FLOW_NEXT; i++) {
		instruction_decode(&site->code, isa, address, 0, &instruction);
		address += instruction.size;
	}
	return instruction.flow == FLOW_INDIRECT_CALL &&
	       system_call_from(&site->code, isa, address, &address) == exit_number;
}

/* makecontext has a coroutine return to glibc's test for a context to go on with. */
static bool is_coroutine_stub(const struct code *code, enum isa isa, uint64_t address)
{
	uint32_t first = fetch32(code, address);

	if (isa == ISA_A32)
		return first == A32_MOVS_R0_R4 && fetch32(code, address + 4) >> 24 == 0x1a &&
		       fetch32(code, address + 8) >> 24 == 0xea;
	if (isa == ISA_THUMB)
		return false;
	if (first == A64_NOP || first == A64_BTI_C)
		address += 4;
	return fetch32(code, address) == A64_MOV_X0_X19 &&
	       (fetch32(code, address + 4) & 0xff00001f) == A64_CBNZ_X0 &&
	       fetch32(code, address + 8) >> 26 == 5;
}

bool is_start_stub(const struct code_site *site, enum isa isa)
{
	return is_thread_stub(site, isa) ||
	       (site->is_return && !call_ends_at(&site->code, isa, site->pc) &&
		is_coroutine_stub(&site->code, isa, site->pc));
}

void rule_from_signal_context(struct frame_rule *rule, enum isa isa, int32_t offset)
{
	const struct convention *convention = convention_of(isa);
	int32_t pc_index = isa == ISA_A64 ? 32 : ARM_PC;

	rule_init(rule, convention);
	for (int32_t number = 0; number < pc_index; number++)
		rule->registers[number] =
			value_word(convention->sp, offset + number * convention->word_size);
	rule->cfa = rule->registers[convention->sp];
	rule->return_address =
		value_word(convention->sp, offset + pc_index * convention->word_size);
	rule->is_signal_frame = true;
}

static bool opens_stub(const struct code *code, enum isa isa, const struct arm_instruction *first)
{
	if (isa == ISA_A64)
		return (fetch32(code, first->address) & 0x9f00001f) == 0x90000010; /* adrp x16 */
	return first->result == ARM_IP && first->base == ZERO_REGISTER &&
	       (first->operation == OP_ADD || first->operation == OP_LITERAL);
}

bool read_stub(const struct code *code, enum isa isa, uint64_t elf_vaddr, unsigned *size,
	       uint64_t *got_slot)
{
	uint64_t address = elf_vaddr, end = 0;
	struct saved_value slot = value_unknown();
	struct arm_instruction instruction;
	struct frame_state state;

	if (isa == ISA_A64 && fetch32(code, address) == A64_BTI_C)
		address += 4;
	instruction_decode(code, isa, address, 0, &instruction);
	if (!opens_stub(code, isa, &instruction))
		return false;
	if (instruction.operation == OP_LITERAL)
		end = instruction.target + 4;
	state_init(&state, isa);
	for (unsigned i = 0; i < PLT_STUB_LENGTH && instruction.flow == FLOW_NEXT; i++) {
		state_apply(&state, code, isa, &instruction);
		instruction_decode(code, isa, address += 4, 0, &instruction);
		if (instruction.operation == OP_LOAD)
			slot = value_plus(state_register(&state, instruction.base),
					  instruction.offset);
	}
	if (instruction.flow != FLOW_VENEER || !value_is_constant(slot) || end > address + 8)
		return false;
	*size = (unsigned)(MAX(end, address + 4) - elf_vaddr);
	/* Constants have 32 bits, and a slot is within 2 GiB of its stub. */
	*got_slot = elf_vaddr +
		    (uint64_t)(int64_t)(int32_t)((uint32_t)slot.offset - (uint32_t)elf_vaddr);
	if (isa == ISA_A32)
		*got_slot = (uint32_t)*got_slot;
	return true;
}
