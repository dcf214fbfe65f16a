/*
 * Reading from a function's first instruction to the pc, for code that leads to no return.
 * Compilers give a pc the same frame on every path, so any path to it will do.
 */
#include "landmarks.h"
#include "paths.h"
#include "rules.h"

#define PROLOGUE_BUDGET 16000
#define SURVEY_BUDGET 64000
#define PROLOGUE_SEARCH_REACH 4096 /* bytes back from the pc */
#define LARGE_FUNCTION 2048

/* What the code's memo keeps of a large function. The key is clear of those of other files. */
#define SURVEY_KEY (UINT64_C(1) << 62)

enum survey {
	FRAMES_DIFFER = 1,
	ONE_FRAME_AT_CALLS,
	ONE_FRAME_AT_JUMPS_TOO
};

struct pc_search {
	const struct code_site *site;
	bool reached, unsettled, has_call;
	bool jumps_without_frame, calls_differ;
	bool ends_at_call;
	bool sp_varies; /* somewhere in the function, as with alloca */
	struct frame_state at_pc, at_call;
};

/* The register that holds an address in the frame as a frame pointer would, or sp. */
static unsigned frame_pointer(const struct frame_state *state, enum isa isa)
{
	unsigned sp = state->convention->sp;
	unsigned usual = isa == ISA_A64 ? A64_FP : isa == ISA_THUMB ? THUMB_FP : ARM_FP;

	if (value_is_sum_of(state->registers[usual], sp))
		return usual;
	return isa == ISA_THUMB && value_is_sum_of(state->registers[ARM_FP], sp) ? ARM_FP : sp;
}

static enum verdict reach(struct pc_search *search, const struct path *path)
{
	search->reached = true;
	search->unsettled = path->unsettled;
	search->at_pc = path->state;
	/* Only the rest of the function can tell a frame pointer from a pointer to a local. */
	return frame_pointer(&path->state, path->isa) == path->state.convention->sp ? END_ALL
										    : GO_ON;
}

static enum verdict look_for_pc(struct explorer *explorer, const struct path *path,
				const struct arm_instruction *instruction)
{
	struct pc_search *search = explorer->context;
	const struct code_site *site = search->site;
	unsigned sp = path->state.convention->sp;
	bool is_there = site->is_return ? instruction->address + instruction->size == site->pc
					: instruction->address == site->pc;

	if (instruction->flow == FLOW_INVALID ||
	    !explorer_is_in_function(explorer, instruction->address))
		return END_PATH;
	search->sp_varies |= !value_is_sum_of(path->state.registers[sp], sp);
	search->jumps_without_frame |=
		instruction->flow == FLOW_JUMP && value_is_original(path->state.registers[sp], sp);
	if (!search->has_call && instruction_is_call(instruction)) {
		search->has_call = true;
		search->at_call = path->state;
		if (search->ends_at_call)
			return END_ALL;
	}
	search->calls_differ |=
		instruction_is_call(instruction) &&
		!value_equals(path->state.registers[sp], search->at_call.registers[sp]);
	if (!search->reached && is_there)
		return reach(search, path);
	return search->reached && search->sp_varies ? END_ALL : GO_ON;
}

static enum verdict go_on(struct explorer *explorer, const struct path *path,
			  const struct arm_instruction *instruction)
{
	(void)explorer, (void)path, (void)instruction;
	return GO_ON;
}

/* Where the value is that `number` had at the function's entry. */
static struct saved_value locate(const struct frame_state *state, unsigned number)
{
	const struct convention *convention = state->convention;
	struct saved_value sp = state->registers[convention->sp];

	/* The slot comes first: another path may have overwritten the register since saving it. */
	for (unsigned i = 0; i < state->slot_count; i++) {
		const struct stack_slot *slot = &state->slots[i];

		if (value_is_original(slot->value, number) &&
		    slot->address.base == convention->sp && slot->address.offset < 0 &&
		    (!value_is_sum_of(sp, convention->sp) || slot->address.offset >= sp.offset))
			return (struct saved_value){.kind = SAVED_AT_CFA,
						    .offset = slot->address.offset};
	}
	if (value_is_original(state->registers[number], number))
		return value_sum(number, 0);
	for (unsigned holder = 0; holder < convention->register_count; holder++)
		if (value_is_original(state->registers[holder], number))
			return value_sum(holder, 0);
	return value_unknown();
}

static bool make_rule(const struct frame_state *state, unsigned base, struct frame_rule *rule)
{
	const struct convention *convention = state->convention;
	struct saved_value from_entry = state->registers[base];

	if (!value_is_sum_of(from_entry, convention->sp) || from_entry.offset > 0 ||
	    from_entry.offset == INT32_MIN)
		return false;
	rule_init(rule, convention);
	rule->cfa = value_sum(base, -from_entry.offset);
	rule->return_address = locate(state, convention->lr);
	for (unsigned number = 0; number < convention->register_count; number++) {
		struct saved_value place;

		if (!bit(convention->preserved, number))
			continue;
		place = locate(state, number);
		if (!value_is_original(place, number))
			rule->registers[number] = place;
	}
	return rule->return_address.kind != SAVED_UNKNOWN;
}

/* Exception handlers and unread switch cases have the frame of any other call. */
static bool has_frame_of_call(const struct pc_search *search, enum isa isa)
{
	if (!search->has_call)
		return false;
	return search->jumps_without_frame ? frame_is_whole(search->site, isa)
					   : frame_is_whole_at_jumps(search->site, isa);
}

/* False if the budget ran out. */
static bool search_function(struct pc_search *search, enum isa isa, unsigned budget)
{
	struct explorer explorer = explorer_at_site(search->site, budget, search);
	struct path start;

	path_init(&start, isa, search->site->function_start);
	explorer.before = look_for_pc;
	explorer.transfer = go_on;
	explorer_run(&explorer, &start);
	return explorer.budget;
}

/* `may_be_unreached`: the pc is known to be in this function, even if no path is found to it. */
static bool read_function(const struct code_site *site, enum isa isa, bool may_be_unreached,
			  struct frame_rule *rule)
{
	struct pc_search search = {.site = site};
	struct frame_state *state = &search.at_pc;

	search_function(&search, isa, PROLOGUE_BUDGET);
	if (search.unsettled)
		return false;
	if (!search.reached) {
		if (!may_be_unreached || !has_frame_of_call(&search, isa))
			return false;
		state = &search.at_call;
	}
	if (site->is_return || !search.reached)
		state_call(state);
	return make_rule(
		state, search.sp_varies ? frame_pointer(state, isa) : state->convention->sp, rule);
}

static enum survey survey_function(const struct code_site *nowhere, enum isa isa)
{
	uint64_t key = SURVEY_KEY | nowhere->function_start | (isa == ISA_THUMB);
	enum survey survey = map_get(nowhere->code.memo, key);
	struct pc_search search = {.site = nowhere};

	if (survey)
		return survey;
	if (!search_function(&search, isa, SURVEY_BUDGET) || !search.has_call ||
	    search.calls_differ || search.sp_varies)
		survey = FRAMES_DIFFER;
	else
		survey = search.jumps_without_frame ? ONE_FRAME_AT_CALLS : ONE_FRAME_AT_JUMPS_TOO;
	map_set(nowhere->code.memo, key, survey);
	return survey;
}

/* An interpreter's loop has thousands of pcs that lead to no return, and is read once for all. */
static bool has_only_frame(const struct code_site *site, enum isa isa, struct frame_rule *rule)
{
	/* AArch64 code can save further registers without moving sp. */
	if (isa == ISA_A64 || !site->code.memo ||
	    site->function_end - site->function_start < LARGE_FUNCTION)
		return false;

	struct code_site nowhere = *site;

	nowhere.pc = UINT64_MAX;

	enum survey survey = survey_function(&nowhere, isa);
	struct pc_search search = {.site = &nowhere, .ends_at_call = true};

	if (survey == FRAMES_DIFFER ||
	    !(survey == ONE_FRAME_AT_CALLS ? frame_is_whole(site, isa)
					   : frame_is_whole_at_jumps(site, isa)))
		return false;
	search_function(&search, isa, SURVEY_BUDGET);
	state_call(&search.at_call);
	return make_rule(&search.at_call, ARM_SP, rule);
}

bool rule_from_prologue(const struct code_site *site, enum isa isa, struct frame_rule *rule)
{
	return has_only_frame(site, isa, rule) || read_function(site, isa, true, rule);
}

bool rule_from_nearest_prologue(const struct code_site *site, enum isa isa, struct frame_rule *rule)
{
	struct code_site guess = *site;

	/* Else the prologue before the pc may be that of another function, which never returns. */
	if (!frame_is_whole(site, isa))
		return false;

	for (unsigned back = isa_alignment(isa);
	     back <= PROLOGUE_SEARCH_REACH && code_holds(&site->code, site->pc - back, 1);
	     back += isa_alignment(isa)) {
		if (!saves_lr_at(&site->code, isa, site->pc - back))
			continue;
		guess.function_start = prologue_start(&site->code, isa, site->pc - back);
		guess.function_end = site->pc + PROLOGUE_SEARCH_REACH;
		return read_function(&guess, isa, false, rule);
	}
	return false;
}
