#include "frame_state.h"

const struct convention *convention_of(enum isa isa)
{
	static const struct convention arm = {
		.sp = ARM_SP,
		.lr = ARM_LR,
		.word_size = 4,
		.register_count = 16,
		.preserved = ARM_PRESERVED,
		.frame_pointers = 1U << THUMB_FP | 1U << ARM_FP,
	};
	static const struct convention aarch64 = {
		.sp = A64_SP,
		.lr = A64_LR,
		.word_size = 8,
		.register_count = 32,
		.preserved = A64_PRESERVED,
		.frame_pointers = 1U << A64_FP,
	};

	return isa == ISA_A64 ? &aarch64 : &arm;
}

void rule_init(struct frame_rule *rule, const struct convention *convention)
{
	*rule = (struct frame_rule){.cfa = value_unknown(), .return_address = value_unknown()};
	for (unsigned number = 0; number < REGISTER_COUNT; number++)
		if (!bit(convention->preserved, number) && number != convention->sp)
			rule->registers[number] = value_unknown();
}

void state_init(struct frame_state *state, enum isa isa)
{
	state->convention = convention_of(isa);
	state->slot_count = 0;
	state->reloaded_sp = value_unknown();
	for (unsigned number = 0; number < REGISTER_COUNT; number++)
		state->registers[number] = value_sum(number, 0);
}

struct saved_value state_register(const struct frame_state *state, unsigned number)
{
	return number < REGISTER_COUNT ? state->registers[number] : value_sum(ZERO_REGISTER, 0);
}

static void set_register(struct frame_state *state, unsigned number, struct saved_value value)
{
	if (number < REGISTER_COUNT)
		state->registers[number] = value;
}

void state_forget(struct frame_state *state, uint32_t registers)
{
	for (; registers; registers &= registers - 1)
		state->registers[__builtin_ctz(registers)] = value_unknown();
}

void state_call(struct frame_state *state)
{
	const struct convention *convention = state->convention;

	state_forget(state, ~(convention->preserved | 1U << convention->sp) &
				    UINT32_MAX >> (32 - convention->register_count));
}

static struct stack_slot *find_slot(struct frame_state *state, struct saved_value address)
{
	for (unsigned i = 0; i < state->slot_count; i++)
		if (value_equals(state->slots[i].address, address))
			return &state->slots[i];
	return NULL;
}

static void remove_slot(struct frame_state *state, struct stack_slot *slot)
{
	state->slot_count--;
	memmove(slot, slot + 1, (size_t)(state->slots + state->slot_count - slot) * sizeof(*slot));
}

static bool is_in_frame(const struct frame_state *state, struct saved_value address)
{
	if (address.kind != SAVED_IN_REGISTER || address.base == ZERO_REGISTER)
		return false;
	return is_frame_base(state->convention, address.base) ||
	       value_is_sum_of(state->registers[state->convention->sp], address.base);
}

static struct saved_value load(struct frame_state *state, struct saved_value address,
			       unsigned number)
{
	struct stack_slot *slot;
	struct saved_value value;

	if (!is_in_frame(state, address))
		return value_unknown();
	slot = find_slot(state, address);
	if (!slot) {
		bool was_free = address.base == state->convention->sp && address.offset < 0;

		return was_free ? value_unknown() : value_word(address.base, address.offset);
	}
	value = slot->value;
	/* Once a register is restored, paths that never saved it may join this one. */
	if (value_is_original(value, number))
		remove_slot(state, slot);
	return value;
}

static bool could_be_saved_register(const struct frame_state *state, struct saved_value value)
{
	const struct convention *convention = state->convention;

	if (value.kind != SAVED_IN_REGISTER)
		return value.kind == SAVED_AT_REGISTER;
	return !value.offset && value.base < REGISTER_COUNT &&
	       (bit(convention->preserved, value.base) || value.base == convention->lr ||
		value.base == convention->sp);
}

static void store(struct frame_state *state, struct saved_value address, unsigned number)
{
	struct saved_value value = state_register(state, number);
	bool is_lr = number == state->convention->lr;
	struct stack_slot *slot;

	if (!is_in_frame(state, address))
		return;
	slot = find_slot(state, address);
	if (!slot && (is_lr || could_be_saved_register(state, value))) {
		if (state->slot_count < STATE_SLOTS)
			slot = &state->slots[state->slot_count++];
		else if (is_lr)
			slot = &state->slots[STATE_SLOTS - 1];
	}
	if (slot)
		*slot = (struct stack_slot){address, value};
}

static void transfer(struct frame_state *state, const struct arm_instruction *instruction)
{
	struct saved_value base = state_register(state, instruction->base);
	struct saved_value address = value_plus(base, instruction->offset);

	for (unsigned i = 0; i < instruction->count; i++) {
		unsigned number = instruction->list[i];

		if (instruction->operation == OP_LOAD)
			set_register(state, number, load(state, address, number));
		else
			store(state, address, number);
		address = value_plus(address, state->convention->word_size);
	}
	if (instruction->writeback)
		set_register(state, instruction->base, value_plus(base, instruction->writeback));
}

static struct saved_value evaluate(const struct frame_state *state, const struct code *code,
				   const struct arm_instruction *instruction)
{
	struct saved_value base = state_register(state, instruction->base), index;
	uint32_t operand = instruction->offset;

	switch (instruction->operation) {
	case OP_ADD:
		return value_plus(base, operand);
	case OP_ADD_SCALED:
		index = state_register(state, instruction->index);
		if (value_is_constant(index))
			return value_plus(base, (uint32_t)index.offset * operand);
		if (value_is_constant(base) && operand == 1)
			return value_plus(index, base.offset);
		break;
	case OP_SET_HALF:
		if (value_is_constant(base))
			return value_sum(ZERO_REGISTER,
					 (int32_t)(operand << 16 | (base.offset & 0xffff)));
		break;
	case OP_LITERAL:
		if (code_holds(code, instruction->target, 4))
			return value_sum(ZERO_REGISTER,
					 (int32_t)fetch_data(code, instruction->target));
		break;
	default:
		break;
	}
	return value_unknown();
}

/* Assembly that aligns its frame may keep the old sp in it. A value cannot be a word at a word. */
static void name_reloaded_sp(struct frame_state *state)
{
	struct saved_value *sp = &state->registers[state->convention->sp];

	if (sp->kind == SAVED_AT_REGISTER && state->reloaded_sp.kind == SAVED_UNKNOWN) {
		state->reloaded_sp = *sp;
		*sp = value_sum(RELOADED_SP, 0);
	}
}

void state_apply(struct frame_state *state, const struct code *code, enum isa isa,
		 const struct arm_instruction *instruction)
{
	if (isa != ISA_A64) {
		uint64_t pc = instruction->address + (isa == ISA_A32 ? 8 : 4);

		state->registers[ARM_PC] = value_sum(ZERO_REGISTER, (int32_t)pc);
	}
	if (instruction->base == state->convention->sp)
		name_reloaded_sp(state);
	if (instruction->operation == OP_LOAD || instruction->operation == OP_STORE)
		transfer(state, instruction);
	else if (instruction->operation != OP_NONE)
		set_register(state, instruction->result, evaluate(state, code, instruction));
	state_forget(state, instruction->clobbers);
}
