#include "arch/x86/trace.h"

#include "base/hash.h"

/* Instructions read in one trace. It runs once for each distinct pc. */
#define BUDGET 3000

/* From a switch's check of its range to its jump, in bytes. */
#define LONGEST_DISPATCH 32
#define FUNCTION_ALIGNMENT 16

static const struct x86_value unknown = {FROM_NOWHERE, false, 0};
static const struct x86_value original_bp = {FROM_BP, false, 0};

struct tracer {
	const struct code_site *site;
	unsigned word_size;
	bool to_return;
	ARRAY(struct x86_state) branches, after_calls;
	size_t calls_taken;
	struct map seen;
	struct x86_trace result;
};

static struct x86_value plus(struct x86_value value, int64_t offset)
{
	if (offset && !x86_is_address(value))
		return unknown;
	value.offset += offset;
	return value;
}

static struct x86_value get(const struct x86_state *state, unsigned reg)
{
	return reg == X86_SP ? state->sp : reg == X86_BP ? state->bp : unknown;
}

static void set(struct x86_state *state, unsigned reg, struct x86_value value)
{
	if (reg == X86_SP)
		state->sp = value;
	else if (reg == X86_BP)
		state->bp = value;
}

static void store(struct x86_state *state, struct x86_value address, unsigned reg)
{
	if (reg == X86_BP && x86_same_address(state->bp, original_bp) &&
	    !x86_is_address(state->bp_slot))
		state->bp_slot = address;
}

static void load(struct x86_state *state, unsigned reg, struct x86_value address)
{
	if (reg == X86_BP && x86_same_address(address, state->bp_slot)) {
		state->bp = original_bp;
		state->bp_slot = unknown;
	} else if (x86_is_address(address)) {
		address.is_loaded = true;
		set(state, reg, address);
	} else {
		set(state, reg, unknown);
	}
}

static void push(struct x86_state *state, unsigned reg, int word_size)
{
	state->sp = plus(state->sp, -word_size);
	store(state, state->sp, reg);
	if (state->sp.origin != state->top_write.origin ||
	    state->sp.offset > state->top_write.offset)
		state->top_write = state->sp;
}

static void pop(struct x86_state *state, unsigned reg, int word_size)
{
	struct x86_value slot = state->sp;

	state->sp = plus(slot, word_size);
	load(state, reg, slot);
}

static void apply(struct x86_state *state, const struct x86_effect *effect, int word_size)
{
	switch (effect->kind) {
	case X86_PUSH:
		push(state, effect->source, word_size);
		break;
	case X86_POP:
		pop(state, effect->target, word_size);
		break;
	case X86_SET:
		set(state, effect->target, plus(get(state, effect->source), effect->offset));
		break;
	case X86_LOAD:
		load(state, effect->target, plus(get(state, effect->source), effect->offset));
		break;
	case X86_STORE:
		store(state, plus(get(state, effect->target), effect->offset), effect->source);
		break;
	case X86_CLOBBER:
		set(state, effect->target, unknown);
		break;
	case X86_ALIGN:
		state->sp = (struct x86_value){FROM_ALIGNED_SP, false, 0};
		break;
	case X86_LEAVE:
		state->sp = state->bp;
		pop(state, X86_BP, word_size);
		break;
	default:
		break;
	}
}

static bool in_function(const struct code_site *site, uint64_t pc)
{
	return site->function_start <= pc && pc < site->function_end;
}

static bool has_arrived(const struct tracer *tracer, const struct x86_state *state,
			const struct x86_effect *effect)
{
	const struct code_site *site = tracer->site;

	if (tracer->to_return)
		return effect->kind == X86_RETURN &&
		       !x86_same_address(state->sp, state->sp_at_padding);
	if (site->is_return)
		return effect->kind == X86_CALL && state->pc + effect->length == site->pc;
	return state->pc == site->pc;
}

static void pass_call(struct tracer *tracer, struct x86_state state)
{
	const struct code_site *site = tracer->site;

	if (!tracer->result.met_call) {
		tracer->result.met_call = true;
		tracer->result.at_call = state;
	}
	state.calls++;
	if (!in_function(site, state.pc - 1) &&
	    x86_read_effect(&site->code, state.pc, tracer->word_size).kind == X86_PADDING)
		state.sp_at_padding = state.sp;
	if (state.pc != site->function_end)
		array_push(&tracer->after_calls, state);
}

/* The target of the `ja` that guards a jump table: it is in the same function, with the same frame.
 */
static bool find_default_case(const struct tracer *tracer, uint64_t jump, uint64_t *target)
{
	const struct code *code = &tracer->site->code;

	for (uint64_t guard = jump - 1; jump - guard <= LONGEST_DISPATCH; guard--) {
		if (!CODE_IS(code, guard, "\x77") && !CODE_IS(code, guard, "\x0f\x87"))
			continue;

		struct x86_effect branch = x86_read_effect(code, guard, tracer->word_size), next;
		uint64_t pc = guard + branch.length;

		for (; pc < jump; pc += next.length) {
			next = x86_read_effect(code, pc, tracer->word_size);
			if (!x86_passes_by(&next, X86_SP) || !x86_passes_by(&next, X86_BP))
				break;
		}
		*target = guard + branch.length + branch.offset;
		if (pc == jump)
			return true;
	}
	return false;
}

/* A jump by a pointer that stands alone between paddings is a function, and a tail call. */
static bool is_lone_jump(const struct tracer *tracer, uint64_t pc, const struct x86_effect *effect)
{
	const struct code *code = &tracer->site->code;

	if (effect->kind != X86_COMPUTED_JUMP || pc % FUNCTION_ALIGNMENT ||
	    x86_read_effect(code, pc + effect->length, tracer->word_size).kind != X86_PADDING)
		return false;
	for (unsigned length = 1; length < FUNCTION_ALIGNMENT; length++) {
		struct x86_effect last = x86_read_effect(code, pc - length, tracer->word_size);

		if (last.kind == X86_PADDING && last.length == length)
			return true;
	}
	return false;
}

/* Without the function's start, the way to a return is all there is to go by. */
static void pass_computed_jump(struct tracer *tracer, struct x86_state state,
			       const struct x86_effect *effect)
{
	const struct code_site *site = tracer->site;
	uint64_t jump = state.pc - effect->length;

	if (!tracer->to_return || site->function_start != site->function_end)
		return;
	if (find_default_case(tracer, jump, &state.pc)) {
		array_push(&tracer->branches, state);
	} else if (jump == site->pc && !site->is_return && is_lone_jump(tracer, jump, effect)) {
		tracer->result.arrived = true;
		tracer->result.state = state;
	}
}

/* Follows one path until it ends or calls, and queues those that branch off it. */
static void follow(struct tracer *tracer, struct x86_state state)
{
	const struct code_site *site = tracer->site;

	while (tracer->seen.count < BUDGET && !map_get(&tracer->seen, state.pc) &&
	       (tracer->to_return || in_function(site, state.pc))) {
		struct x86_effect effect =
			x86_read_effect(&site->code, state.pc, tracer->word_size);

		map_set(&tracer->seen, state.pc, 1);
		if (has_arrived(tracer, &state, &effect)) {
			tracer->result.arrived = true;
			tracer->result.state = state;
			return;
		}
		apply(&state, &effect, tracer->word_size);
		state.pc += effect.length;
		switch (effect.kind) {
		case X86_BRANCH:
			array_push(&tracer->branches, state);
			array_last(&tracer->branches)->pc += effect.offset;
			break;
		case X86_JUMP:
			state.pc += effect.offset;
			break;
		case X86_CALL:
			pass_call(tracer, state);
			return;
		case X86_COMPUTED_JUMP:
			pass_computed_jump(tracer, state, &effect);
			return;
		case X86_RETURN:
		case X86_STOP:
			return;
		default:
			break;
		}
	}
}

/* What follows a call is read last: if the call never returns, it is another path's code. */
static struct x86_trace run(struct tracer *tracer, uint64_t pc, bool is_after_call)
{
	struct x86_state outset = {.pc = pc, .sp = {FROM_SP, false, 0}, .bp = original_bp};

	if (is_after_call)
		pass_call(tracer, outset);
	else
		follow(tracer, outset);
	while (!tracer->result.arrived) {
		if (tracer->branches.count)
			follow(tracer, tracer->branches.items[--tracer->branches.count]);
		else if (tracer->calls_taken < tracer->after_calls.count)
			follow(tracer, tracer->after_calls.items[tracer->calls_taken++]);
		else
			break;
	}
	array_free(&tracer->branches);
	array_free(&tracer->after_calls);
	map_free(&tracer->seen, NULL);
	return tracer->result;
}

struct x86_trace x86_trace_from_start(const struct code_site *site, unsigned word_size)
{
	struct tracer tracer = {.site = site, .word_size = word_size};

	return run(&tracer, site->function_start, false);
}

struct x86_trace x86_trace_to_return(const struct code_site *site, unsigned word_size)
{
	struct tracer tracer = {.site = site, .word_size = word_size, .to_return = true};

	return run(&tracer, site->pc, site->is_return);
}
