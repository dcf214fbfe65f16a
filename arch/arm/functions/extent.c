#include "extent.h"

#include "arch/arm/decode/inline_data.h"
#include "arch/arm/unwind/landmarks.h"
#include "arch/arm/unwind/paths.h"
#include "arch/arm/unwind/stubs.h"

#define FUNCTION_BUDGET 200000
#define FAR_BRANCH 4096

struct extent_reading {
	struct extent extent;
	struct call_targets *callees;
};

static void extend_to(struct explorer *explorer, uint64_t end)
{
	struct extent_reading *reading = explorer->context;

	if (end <= explorer->function_end)
		reading->extent.end = MAX(reading->extent.end, end);
}

static enum verdict note_instruction(struct explorer *explorer, const struct path *path,
				     const struct arm_instruction *instruction)
{
	struct extent_reading *reading = explorer->context;

	if (instruction->flow == FLOW_INVALID ||
	    !explorer_is_in_function(explorer, instruction->address)) {
		reading->extent.is_unsound |= !path->has_called;
		return END_PATH;
	}

	extend_to(explorer, instruction->address + instruction->size);
	if (instruction->operation == OP_LITERAL)
		extend_to(explorer, instruction->target + (unsigned)instruction->offset);
	return GO_ON;
}

static void add_callee(struct explorer *explorer, const struct path *path,
		       const struct arm_instruction *call)
{
	struct extent_reading *reading = explorer->context;
	enum isa isa = call->exchanges ? isa_exchanged(path->isa) : path->isa;

	if (code_holds(explorer->code, call->target, isa_alignment(isa)))
		array_push(reading->callees,
			   (struct call_target){.elf_vaddr = call->target, .mode = isa_mode(isa)});
	else
		reading->extent.is_unsound |= !path->has_called;
}

static bool has_no_frame(const struct frame_state *state, unsigned return_register)
{
	const struct convention *convention = state->convention;

	return value_is_original(state->registers[convention->sp], convention->sp) &&
	       value_is_original(state_register(state, return_register), convention->lr);
}

/* Assembly that sizes its frame at run time gets sp back in ways that cannot be followed. */
static bool knows_sp(const struct frame_state *state)
{
	return state->registers[state->convention->sp].kind != SAVED_UNKNOWN;
}

/* For a branch without a frame: its target may be a function that is not known yet. */
static bool is_tail_call(const struct explorer *explorer, const struct path *path,
			 const struct arm_instruction *branch)
{
	const struct extent_reading *reading = explorer->context;
	enum lr_use use;

	if (!explorer_is_in_function(explorer, branch->target) || branch->exchanges)
		return true;
	if (branch->condition != ALWAYS || branch->target < reading->extent.end)
		return false;
	use = first_use_of_lr(explorer->code, path->isa, branch->target);
	return path->has_called ? use != LR_RETURNED_TO : use == LR_SAVED;
}

/* After a call that never returns, the next function may be no more than a tail call. */
static bool leads_to_another_function(const struct explorer *explorer, const struct path *path,
				      const struct arm_instruction *branch)
{
	const struct extent_reading *reading = explorer->context;

	return branch->target > reading->extent.end + FAR_BRANCH && branch->condition == ALWAYS &&
	       call_ends_at(explorer->code, path->isa, branch->address);
}

static enum verdict note_transfer(struct explorer *explorer, const struct path *path,
				  const struct arm_instruction *instruction)
{
	struct extent_reading *reading = explorer->context;
	struct extent *extent = &reading->extent;
	struct jump_table table;
	bool could_leave = has_no_frame(&path->state, path->state.convention->lr);

	switch (instruction->flow) {
	case FLOW_CALL:
		add_callee(explorer, path, instruction);
		/* After a call that never returns comes the next function. */
		return first_use_of_lr(explorer->code, path->isa, path->address) == LR_UNUSED
			       ? GO_ON
			       : END_PATH;
	case FLOW_BRANCH:
		if (could_leave && is_tail_call(explorer, path, instruction)) {
			add_callee(explorer, path, instruction);
			extent->has_tail_call |= instruction->condition == ALWAYS;
			return END_PATH;
		}
		return leads_to_another_function(explorer, path, instruction) ? END_PATH : GO_ON;
	case FLOW_RETURN:
		if (has_no_frame(&path->state, instruction->via))
			extent->returns = true;
		else if (knows_sp(&path->state))
			extent->is_unsound |= !path->has_called;
		break;
	case FLOW_VENEER:
	case FLOW_JUMP:
		if (has_no_frame(&path->state, instruction->via))
			extent->returns = true;
		else if (could_leave)
			extent->has_tail_call |= instruction->condition == ALWAYS;
		else if (instruction->flow == FLOW_JUMP &&
			 !jump_table_open(&table, explorer->code, path->isa, instruction))
			extent->has_unread_switch = true;
		break;
	default:
		break;
	}
	return GO_ON;
}

struct extent extent_read(const struct code *code, enum isa isa, uint64_t start, uint64_t limit,
			  struct call_targets *callees)
{
	struct extent_reading reading = {.extent.end = start, .callees = callees};
	struct explorer explorer = {
		.code = code,
		.function_start = start,
		.function_end = limit,
		.budget = FUNCTION_BUDGET,
		.before = note_instruction,
		.transfer = note_transfer,
		.data = extend_to,
		.context = &reading,
	};
	struct path path;

	path_init(&path, isa, start);
	explorer_run(&explorer, &path);
	reading.extent.steps = FUNCTION_BUDGET - explorer.budget;
	return reading.extent;
}
