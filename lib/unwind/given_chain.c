/* Chains that another unwinder made. They are taken as they are. */
#include "lib/unwind/walk.h"

/* Such a chain has no Thumb bits, so a return address is tried in both modes. */
static bool locate_return(struct walk *walk, uint64_t pc, struct frame_site *place)
{
	uint64_t stripped;

	return walk_locate_return(walk, pc, place, &stripped) ||
	       (walk->arch->id == ARCH_ARM && walk_locate_return(walk, pc | 1, place, &stripped));
}

static bool locate_entry(struct walk *walk, size_t index, struct frame_site *place)
{
	uint64_t pc = walk->sample->user_chain.addresses[index];
	bool was_interrupted = !index || (walk->place.step && walk->place.step->is_signal_frame);

	if (!walk->arch)
		return false;
	if (walk->sample->chain_source == CHAIN_OF_RETURNS && !was_interrupted &&
	    locate_return(walk, pc, place))
		return true;
	return walk_locate(walk, pc, MODE_UNKNOWN, false, place);
}

static enum stack_end infer_end(const struct walk *walk, bool has_gap)
{
	if (has_gap || !walk->place.step)
		return STACK_CALLER_SKIPPED;
	if (walk->place.step->kind == STEP_FIRST_FRAME || walk->reached_start_up)
		return STACK_COMPLETE;
	return walk->place.step->kind == STEP_NO_FILE ? STACK_NO_FILE : STACK_NO_RULE;
}

enum stack_end walk_given_chain(struct walk *walk)
{
	const struct raw_sample *sample = walk->sample;
	bool has_gap = false;

	for (size_t i = 0; i < sample->user_chain.count; i++) {
		struct frame_site place;

		if (walk->frames->count == walk->max_frames)
			return STACK_DEPTH_LIMIT;
		if (locate_entry(walk, i, &place)) {
			walk_add_frame(walk, &place);
		} else {
			array_push(walk->frames,
				   (struct frame){.address = sample->user_chain.addresses[i]});
			has_gap = true;
		}
	}
	return sample->has_chain_end ? sample->chain_end : infer_end(walk, has_gap);
}
