/* The stack machine of DWARF expressions, as far as call frame information may use it. */
#include <dwarf.h>

#include "object/cfi.h"

#define MAX_DEPTH 64
#define MAX_STEPS 1024

struct evaluation {
	const struct cfi_machine *machine;
	uint64_t stack[MAX_DEPTH];
	size_t depth, next;
	bool failed;
};

static void push(struct evaluation *state, uint64_t value)
{
	if (state->depth == MAX_DEPTH)
		state->failed = true;
	else
		state->stack[state->depth++] =
			state->machine->word_size == 4 ? (uint32_t)value : value;
}

static uint64_t peek(struct evaluation *state, uint64_t below_top)
{
	if (below_top < state->depth)
		return state->stack[state->depth - 1 - below_top];
	state->failed = true;
	return 0;
}

static uint64_t pop(struct evaluation *state)
{
	uint64_t value = peek(state, 0);

	state->depth -= state->depth > 0;
	return value;
}

static int64_t as_signed(const struct evaluation *state, uint64_t value)
{
	return state->machine->word_size == 4 ? (int32_t)value : (int64_t)value;
}

static uint64_t divide(struct evaluation *state, uint8_t atom, uint64_t a, uint64_t b)
{
	if (!b) {
		state->failed = true;
		return 0;
	}
	if (atom == DW_OP_mod)
		return a % b;
	return as_signed(state, b) == -1 ? -a
					 : (uint64_t)(as_signed(state, a) / as_signed(state, b));
}

static uint64_t combine(struct evaluation *state, uint8_t atom, uint64_t a, uint64_t b)
{
	switch (atom) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
	case DW_OP_mod:
		return divide(state, atom, a, b);
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return as_signed(state, a) >> MIN(b, 63);
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return as_signed(state, a) < as_signed(state, b);
	case DW_OP_le:
		return as_signed(state, a) <= as_signed(state, b);
	case DW_OP_gt:
		return as_signed(state, a) > as_signed(state, b);
	case DW_OP_ge:
		return as_signed(state, a) >= as_signed(state, b);
	default:
		state->failed = true;
		return 0;
	}
}

static void push_register(struct evaluation *state, uint64_t number, uint64_t offset)
{
	const struct registers *registers = state->machine->registers;

	if (number == CFI_PC_REGISTER)
		push(state, registers->pc + offset);
	else if (number == CFI_VG_REGISTER && registers->vector_granules)
		push(state, registers->vector_granules + offset);
	else if (number < REGISTER_COUNT && (registers->known & 1U << number))
		push(state, registers->value[number] + offset);
	else
		state->failed = true;
}

static void dereference(struct evaluation *state, uint64_t size)
{
	const struct cfi_machine *machine = state->machine;
	uint64_t address = pop(state), value = 0;

	if (state->failed || size > machine->word_size ||
	    !machine->read(machine->context, address, size, &value))
		state->failed = true;
	push(state, value);
}

/* Moves the top entry below the `count` - 1 under it. */
static void rotate(struct evaluation *state, size_t count)
{
	uint64_t top = peek(state, 0);

	peek(state, count - 1);
	if (state->failed)
		return;

	uint64_t *lowest = &state->stack[state->depth - count];

	memmove(lowest + 1, lowest, (count - 1) * sizeof(*lowest));
	*lowest = top;
}

static void execute(struct evaluation *state, const struct cfi_operation *op)
{
	uint64_t top;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		push(state, op->atom - DW_OP_lit0);
		break;
	case DW_OP_const1u ... DW_OP_consts:
		push(state, op->operand);
		break;
	case DW_OP_bregx:
		push_register(state, op->operand, op->second_operand);
		break;
	case DW_OP_call_frame_cfa:
		state->failed |= !state->machine->cfa;
		push(state, state->machine->cfa ? *state->machine->cfa : 0);
		break;
	case DW_OP_deref:
	case DW_OP_deref_size:
		dereference(state,
			    op->atom == DW_OP_deref ? state->machine->word_size : op->operand);
		break;
	case DW_OP_dup:
	case DW_OP_over:
	case DW_OP_pick:
		push(state,
		     peek(state, op->atom == DW_OP_pick ? op->operand : op->atom == DW_OP_over));
		break;
	case DW_OP_drop:
		pop(state);
		break;
	case DW_OP_swap:
	case DW_OP_rot:
		rotate(state, op->atom == DW_OP_swap ? 2 : 3);
		break;
	case DW_OP_abs:
		top = pop(state);
		push(state, as_signed(state, top) < 0 ? -top : top);
		break;
	case DW_OP_neg:
		push(state, -pop(state));
		break;
	case DW_OP_not:
		push(state, ~pop(state));
		break;
	case DW_OP_plus_uconst:
		push(state, pop(state) + op->operand);
		break;
	case DW_OP_skip:
	case DW_OP_bra:
		if (op->atom == DW_OP_skip || pop(state))
			state->next = MIN(op->operand, SIZE_MAX);
		break;
	case DW_OP_nop:
		break;
	default:
		top = pop(state);
		push(state, combine(state, op->atom, pop(state), top));
	}
}

bool cfi_evaluate(struct cfi_expression expression, const struct cfi_machine *machine,
		  uint64_t *value)
{
	struct evaluation state = {.machine = machine};

	for (unsigned steps = 0; state.next < expression.count; steps++) {
		if (state.failed || steps == MAX_STEPS)
			return false;
		execute(&state, &expression.operations[state.next++]);
	}
	*value = pop(&state);
	return !state.failed;
}
