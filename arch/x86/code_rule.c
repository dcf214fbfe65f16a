/*
 * A frame's rule from its instructions. Two readings check each other: from the function's start,
 * which misleads in a part that was split off as cold, and on to the return, which misleads after
 * a call that never returns.
 */
#include "arch/x86/code_rule.h"

#include "arch/x86/fixed_frame.h"
#include "arch/x86/trace.h"

#define START_SEARCH_REACH 4096 /* bytes back from the pc */
#define START_SEARCH_TRIES 16
#define LONGEST_PADDING 11
#define LONGEST_PROLOGUE 32
#define CALL_ALIGNMENT 16

static struct saved_value saved(int kind, unsigned base, int64_t offset)
{
	if (offset != (int32_t)offset)
		return (struct saved_value){.kind = SAVED_UNKNOWN};
	return (struct saved_value){.kind = kind, .base = base, .offset = offset};
}

static struct saved_value relative_to(const struct arch *arch, int kind, struct x86_value value)
{
	if (value.origin != FROM_SP && value.origin != FROM_BP)
		return saved(SAVED_UNKNOWN, 0, 0);
	return saved(kind, value.origin == FROM_SP ? arch->sp : arch->fp, value.offset);
}

/* Only sp and bp are traced. */
static bool make_rule(const struct arch *arch, struct saved_value cfa, struct saved_value bp,
		      struct frame_rule *rule)
{
	*rule = (struct frame_rule){
		.cfa = cfa,
		.return_address = saved(SAVED_AT_CFA, 0, -(int)arch->word_size),
	};
	for (unsigned i = 0; i < REGISTER_COUNT; i++) {
		if (arch->preserved & 1U << i)
			rule->registers[i].kind = SAVED_UNKNOWN;
	}
	rule->registers[arch->fp] = bp;
	return cfa.kind != SAVED_UNKNOWN;
}

static bool has_original_bp(const struct x86_state *state)
{
	return x86_same_address(state->bp, (struct x86_value){.origin = FROM_BP});
}

static bool rule_at_return(const struct arch *arch, const struct x86_state *state,
			   struct frame_rule *rule)
{
	struct x86_value cfa = state->sp, pushed = state->top_write;
	struct saved_value bp =
		saved(has_original_bp(state) ? SAVED_UNCHANGED : SAVED_UNKNOWN, 0, 0);

	if (!x86_is_address(cfa) || (cfa.origin == FROM_SP && cfa.offset < 0))
		return false;
	/* The code made up its own return address. */
	if (pushed.origin == cfa.origin && pushed.offset >= cfa.offset)
		return false;
	if (state->bp.is_loaded)
		bp = relative_to(arch, SAVED_AT_REGISTER, state->bp);
	cfa.offset += arch->word_size;
	return make_rule(arch, relative_to(arch, SAVED_IN_REGISTER, cfa), bp, rule);
}

static bool rule_since_start(const struct arch *arch, const struct x86_state *state,
			     struct frame_rule *rule)
{
	int word = arch->word_size;
	struct x86_value slot = state->bp_slot;
	bool has_record = x86_same_address(state->bp, slot);
	/* gcc realigns the stack first, then pushes a copy of the return address and the record. */
	bool is_realigned =
		has_record && slot.origin == FROM_ALIGNED_SP && slot.offset == -2 * word;
	struct saved_value cfa = saved(SAVED_UNKNOWN, 0, 0), bp = cfa;

	if (is_realigned)
		slot = (struct x86_value){.origin = FROM_SP, .offset = -word};
	if (has_record && slot.origin == FROM_SP)
		cfa = saved(SAVED_IN_REGISTER, arch->fp, word - slot.offset);
	else if (x86_is_address(state->sp) && state->sp.origin == FROM_SP && state->sp.offset <= 0)
		cfa = saved(SAVED_IN_REGISTER, arch->sp, word - state->sp.offset);
	if (x86_is_address(slot) && slot.origin == FROM_SP)
		bp = saved(SAVED_AT_CFA, 0, slot.offset - word);
	else if (has_original_bp(state))
		bp.kind = SAVED_UNCHANGED;
	if (!make_rule(arch, cfa, bp, rule))
		return false;
	rule->has_kernel_record = has_record && slot.offset == -word;
	rule->cfa_is_bound = is_realigned;
	return true;
}

/* Whether `cfa` can be the sp from before the call that entered the function. */
static bool fits(const struct arch *arch, const struct x86_state *since_start,
		 struct saved_value cfa)
{
	struct x86_value base = cfa.base == arch->sp ? since_start->sp : since_start->bp;

	if (!x86_is_address(base))
		return false;
	return base.origin == FROM_SP && base.offset + cfa.offset == arch->word_size;
}

/* A call needs the stack aligned, so this is a cold part, entered with its frame built. */
static bool calls_without_frame(const struct x86_state *since_start, const struct x86_trace *future)
{
	return future->met_call && x86_same_address(since_start->sp, future->at_call.sp) &&
	       !since_start->sp.offset;
}

static bool may_start_function(const struct code *code, uint64_t elf_vaddr, unsigned word_size)
{
	struct x86_effect first = x86_read_effect(code, elf_vaddr, word_size);

	if (first.kind != X86_PUSH && (first.kind != X86_SET || first.target != X86_SP))
		return false;
	for (unsigned length = 1; length <= LONGEST_PADDING; length++) {
		struct x86_effect last = x86_read_effect(code, elf_vaddr - length, word_size);

		if (last.length == length && (last.kind == X86_PADDING || last.kind == X86_RETURN ||
					      last.kind == X86_JUMP || last.kind == X86_CALL))
			return true;
	}
	return false;
}

/*
 * For a call in a function that never returns, and whose start is unknown. sp is aligned at every
 * call but not at a function's start, which tells that from a block inside.
 */
static bool rule_from_nearest_start(const struct arch *arch, const struct code_site *site,
				    struct frame_rule *rule)
{
	uint64_t reach = START_SEARCH_REACH;
	struct code_site guess = *site;
	unsigned tries = 0;
	bool found = false;

	guess.function_end = site->pc + START_SEARCH_REACH;
	for (uint64_t back = 1; back <= reach && tries < START_SEARCH_TRIES; back++) {
		guess.function_start = site->pc - back;
		if (!may_start_function(&site->code, guess.function_start, arch->word_size))
			continue;
		tries++;

		struct x86_trace past = x86_trace_from_start(&guess, arch->word_size);
		struct x86_value sp = past.state.sp;

		if (past.arrived && x86_is_address(sp) && sp.origin == FROM_SP &&
		    (sp.offset - arch->word_size) % CALL_ALIGNMENT == 0) {
			found = rule_since_start(arch, &past.state, rule);
			/* A byte of one push can look like a return before the next. */
			reach = MIN(reach, back + LONGEST_PROLOGUE);
		}
	}
	return found;
}

bool x86_code_rule(const struct arch *arch, const struct code_site *site, struct frame_rule *rule)
{
	struct x86_trace past = x86_trace_from_start(site, arch->word_size);
	struct x86_trace future = x86_trace_to_return(site, arch->word_size);
	/* Behind a jump table or far in: code that calls has the frame of the other calls. */
	bool is_guess = !past.arrived && past.met_call && future.met_call;
	const struct x86_state *since_start = is_guess ? &past.at_call : &past.state;
	struct frame_rule ahead;
	bool knows_past = (past.arrived || is_guess) && rule_since_start(arch, since_start, rule);
	bool knows_future = future.arrived && rule_at_return(arch, &future.state, &ahead);

	if (!knows_future && site->is_return && site->function_start == site->function_end)
		return rule_from_nearest_start(arch, site, rule);
	if (!knows_future)
		return knows_past && (is_guess ? rule->has_kernel_record
					       : !calls_without_frame(since_start, &future));
	if (knows_past && fits(arch, since_start, ahead.cfa)) {
		if (!is_guess || rule->has_kernel_record)
			return true;
	} else if (knows_past && !is_guess && future.state.calls) {
		if (!calls_without_frame(since_start, &future))
			return rule->has_kernel_record || !since_start->calls;
	}
	*rule = ahead;
	return true;
}

bool x86_sp_rule(const struct arch *arch, const struct code_site *site, struct frame_rule *rule)
{
	struct x86_trace past = x86_trace_from_start(site, arch->word_size);

	past.state.bp = (struct x86_value){.origin = FROM_NOWHERE};
	return past.arrived && x86_frame_is_fixed(site, arch->word_size) &&
	       rule_since_start(arch, &past.state, rule);
}
