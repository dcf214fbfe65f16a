/*
 * Reading forward from the pc. Whatever a path does on its way to a return is what the function
 * would really do, so one path is enough, and it needs no knowledge of the frame's layout.
 *
 * The danger is a path that does not exist, past a call that never returns. That call has
 * overwritten lr, so a path that runs on into another function finds no return address and is
 * dropped; the explorer itself stays out of literal pools.
 */
#include "call_rules.h"
#include "rules.h"

#define EPILOGUE_BUDGET 4000
#define CALL_BUDGET 400
#define LONGEST_EPILOGUE 32 /* bytes from the move of sp to a tail call */

struct return_search {
	struct frame_rule *rule;
	bool found;
};

/* Whether the value was read from a part of the stack that has been given up since. */
static bool was_popped(const struct frame_state *state, struct saved_value value)
{
	struct saved_value sp = state->registers[state->convention->sp];

	if (value.kind != SAVED_AT_REGISTER || value.base != sp.base)
		return false;
	if (sp.kind == SAVED_AT_REGISTER) /* APCS reloads sp from the word before */
		return value.offset == (int64_t)sp.offset + 4;
	return sp.kind == SAVED_IN_REGISTER && value.offset < sp.offset;
}

static bool is_caller_sp(const struct convention *convention, struct saved_value sp)
{
	if (sp.kind == SAVED_UNKNOWN || sp.base == ZERO_REGISTER)
		return false;
	return sp.base != convention->sp || sp.offset >= 0;
}

/* Where the function goes when it leaves by this instruction; unknown if it may not be leaving. */
static struct saved_value return_address(const struct frame_state *state,
					 const struct arm_instruction *instruction)
{
	struct saved_value lr = state->registers[state->convention->lr];
	struct saved_value target = state_register(state, instruction->via);

	switch (instruction->flow) {
	case FLOW_RETURN:
		return target;
	case FLOW_VENEER:
		return lr;
	case FLOW_BRANCH:
		return was_popped(state, lr) ? lr : value_unknown();
	case FLOW_JUMP:
		if (was_popped(state, lr))
			return lr;
		return was_popped(state, target) ? target : value_unknown();
	default:
		return value_unknown();
	}
}

static struct saved_value from_cfa(struct saved_value value, int32_t cfa_offset)
{
	if (value.base != RELOADED_SP)
		return value;
	if (value.kind != SAVED_AT_REGISTER)
		return value_unknown();
	return (struct saved_value){.kind = SAVED_AT_CFA,
				    .offset = (int32_t)((uint32_t)value.offset - cfa_offset)};
}

/* Leaves no value in terms of RELOADED_SP, which is no register. */
static bool resolve_reloaded_sp(const struct frame_state *state, struct frame_rule *rule)
{
	if (state->reloaded_sp.kind == SAVED_UNKNOWN)
		return true;
	if (!value_is_sum_of(rule->cfa, RELOADED_SP))
		return false;
	rule->cfa_addend = rule->cfa.offset;
	rule->cfa = state->reloaded_sp;
	rule->return_address = from_cfa(rule->return_address, rule->cfa_addend);
	for (unsigned number = 0; number < REGISTER_COUNT; number++)
		rule->registers[number] = from_cfa(rule->registers[number], rule->cfa_addend);
	return true;
}

static bool make_rule(const struct frame_state *state, struct saved_value target,
		      struct frame_rule *rule)
{
	const struct convention *convention = state->convention;
	bool is_in_register =
		target.kind == SAVED_IN_REGISTER && !target.offset && target.base == convention->lr;

	if (!is_caller_sp(convention, state->registers[convention->sp]) ||
	    !(is_in_register || was_popped(state, target)))
		return false;
	rule_init(rule, convention);
	rule->cfa = state->registers[convention->sp];
	rule->return_address = target;
	for (unsigned number = 0; number < convention->register_count; number++) {
		struct saved_value value = state->registers[number];

		if (bit(convention->preserved, number) && !value_is_original(value, number))
			rule->registers[number] =
				value_is_constant(value) ? value_unknown() : value;
	}
	return resolve_reloaded_sp(state, rule);
}

static enum verdict look_for_return(struct explorer *explorer, const struct path *path,
				    const struct arm_instruction *instruction)
{
	struct return_search *search = explorer->context;

	/* A branch within the function may lead to the rest of a shared epilogue. */
	if (instruction->flow == FLOW_BRANCH &&
	    explorer_is_in_function(explorer, instruction->target))
		return GO_ON;
	if (instruction_is_call(instruction))
		search->found = call_rules_recall(explorer->code, path, search->rule);
	else
		search->found = make_rule(&path->state, return_address(&path->state, instruction),
					  search->rule);
	if (!search->found)
		return GO_ON;
	call_rules_remember(explorer->code, path, search->rule);
	return END_ALL;
}

/* At the jump itself, only the instruction before shows that the frame is gone. */
static bool is_at_tail_call(const struct code_site *site, enum isa isa)
{
	struct arm_instruction own, before;

	if (site->is_return || isa != ISA_A32)
		return false;
	instruction_decode(&site->code, isa, site->pc, 0, &own);
	if (own.flow != FLOW_JUMP || own.condition != ALWAYS)
		return false;
	instruction_decode(&site->code, isa, site->pc - 4, 0, &before);
	return before.operation == OP_LOAD && before.flow == FLOW_NEXT &&
	       before.condition == ALWAYS && before.base == ARM_SP && before.writeback > 0 &&
	       memchr(before.list, ARM_LR, before.count);
}

bool rule_from_epilogue(const struct code_site *site, enum isa isa, struct frame_rule *rule)
{
	struct return_search search = {.rule = rule};
	struct explorer explorer = explorer_at_site(site, EPILOGUE_BUDGET, &search);
	struct path start;

	path_init_at_site(&start, isa, site);
	if (start.unsettled)
		return false;
	if (site->is_return && call_rules_recall(&site->code, &start, rule))
		return true;
	if (is_at_tail_call(site, isa))
		return make_rule(&start.state, start.state.registers[ARM_LR], rule);
	explorer.transfer = look_for_return;
	explorer_run(&explorer, &start);
	return search.found;
}

static bool changes_frame(const struct convention *convention,
			  const struct arm_instruction *instruction)
{
	uint32_t written = instruction->writes;
	bool saves_lr = instruction->operation == OP_STORE &&
			memchr(instruction->list, convention->lr, instruction->count);
	bool sets_fp = written & convention->frame_pointers && instruction->operation == OP_ADD &&
		       (instruction->base == convention->sp || instruction->base == ARM_IP);

	return bit(written, convention->sp) || saves_lr || sets_fp;
}

static enum verdict stop_at_frame_change(struct explorer *explorer, const struct path *path,
					 const struct arm_instruction *instruction)
{
	(void)explorer;
	return changes_frame(path->state.convention, instruction) ? END_PATH : GO_ON;
}

static enum verdict look_for_call(struct explorer *explorer, const struct path *path,
				  const struct arm_instruction *instruction)
{
	bool *found = explorer->context;

	(void)path;
	*found = instruction_is_call(instruction);
	return *found ? END_ALL : GO_ON;
}

/* A tail call in code that no path reached would give itself away by its epilogue. */
static bool follows_move_of_sp(const struct code *code, enum isa isa, uint64_t address)
{
	for (unsigned back = isa_alignment(isa); back <= LONGEST_EPILOGUE;
	     back += isa_alignment(isa)) {
		struct arm_instruction earlier;

		instruction_decode(code, isa, address - back, 0, &earlier);
		if (bit(earlier.writes, convention_of(isa)->sp))
			return true;
	}
	return false;
}

static enum verdict look_for_call_or_jump(struct explorer *explorer, const struct path *path,
					  const struct arm_instruction *instruction)
{
	bool *found = explorer->context;

	*found = instruction->flow == FLOW_JUMP &&
		 !follows_move_of_sp(explorer->code, path->isa, instruction->address);
	return *found ? END_ALL : look_for_call(explorer, path, instruction);
}

static bool keeps_frame_until(explorer_hook *goal, const struct code_site *site, enum isa isa)
{
	bool found = false;
	struct explorer explorer = explorer_at_site(site, CALL_BUDGET, &found);
	struct path start;

	if (site->is_return)
		return true;
	path_init_at_site(&start, isa, site);
	explorer.before = stop_at_frame_change;
	explorer.transfer = goal;
	explorer_run(&explorer, &start);
	return found && !start.unsettled;
}

bool frame_is_whole(const struct code_site *site, enum isa isa)
{
	return keeps_frame_until(look_for_call, site, isa);
}

bool frame_is_whole_at_jumps(const struct code_site *site, enum isa isa)
{
	return keeps_frame_until(look_for_call_or_jump, site, isa);
}
