#include "call_rules.h"

#define WORD 4

/* Keeps clear of the keys of literals.c. */
#define RULE_KEY (UINT64_C(1) << 63)

/* What the memo's value holds. Offsets are from sp. */
union pushed_frame {
	struct {
		uint32_t return_slot; /* the other registers lie below it, the highest first */
		uint16_t above;	      /* from there to the cfa; never 0 */
		uint16_t registers;
	};
	uint64_t value;
};

static bool describe(const struct frame_rule *rule, union pushed_frame *frame)
{
	int32_t slot = rule->return_address.offset;
	int64_t above = (int64_t)rule->cfa.offset - slot;

	if (!value_is_sum_of(rule->cfa, ARM_SP) ||
	    !value_equals(rule->return_address, value_word(ARM_SP, slot)) || slot < 0 ||
	    above <= 0 || above > UINT16_MAX)
		return false;
	*frame = (union pushed_frame){.return_slot = slot, .above = above};
	for (unsigned number = ARM_FP; bit(ARM_PRESERVED, number); number--) {
		if (rule->registers[number].kind == SAVED_UNCHANGED)
			continue;
		slot -= WORD;
		if (!value_equals(rule->registers[number], value_word(ARM_SP, slot)))
			return false;
		frame->registers |= 1U << number;
	}
	return true;
}

void call_rules_remember(const struct code *code, const struct path *path,
			 const struct frame_rule *rule)
{
	union pushed_frame frame;

	if (!code->memo || !path->passed_count || !describe(rule, &frame))
		return;
	for (unsigned i = 0; i < path->passed_count; i++)
		map_set(code->memo, RULE_KEY | path->passed_calls[i], frame.value);
}

/* Whether the saved registers are still where they were at the origin. */
static bool is_untouched(const struct frame_state *state, int32_t lowest_slot)
{
	for (unsigned i = 0; i < state->slot_count; i++)
		if (state->slots[i].address.base != ARM_SP ||
		    state->slots[i].address.offset >= lowest_slot)
			return false;
	return true;
}

bool call_rules_recall(const struct code *code, const struct path *path, struct frame_rule *rule)
{
	const struct frame_state *state = &path->state;

	if (!code->memo || !path_can_note_call(path))
		return false;

	union pushed_frame frame = {
		.value = map_get(code->memo, RULE_KEY | path_return_address(path))};
	int32_t slot = (int32_t)frame.return_slot;

	if (!frame.value)
		return false;
	rule_init(rule, state->convention);
	rule->cfa = value_sum(ARM_SP, slot + frame.above);
	rule->return_address = value_word(ARM_SP, slot);
	for (unsigned number = ARM_FP; bit(ARM_PRESERVED, number); number--) {
		if (bit(frame.registers, number))
			rule->registers[number] = value_word(ARM_SP, slot -= WORD);
		else if (!value_is_original(state->registers[number], number))
			return false;
	}
	return is_untouched(state, slot);
}
