/* A thread that is in the kernel has user registers that need not be where its program is. */
#include "lib/unwind/walk.h"

/* AArch64's signal frame is larger, and has a record of the interrupted x29 and lr at its top. */
#define LEAST_SIGNAL_FRAME 4096
#define LARGEST_SIGNAL_NUMBER 64

bool walk_is_half_signalled(struct walk *walk)
{
	const struct arch *arch = walk->arch;
	const uint64_t *registers = walk->registers.value;
	uint64_t saved_lr;

	return arch->id == ARCH_AARCH64 && registers[0] - 1 < LARGEST_SIGNAL_NUMBER &&
	       registers[arch->fp] >= registers[arch->sp] + LEAST_SIGNAL_FRAME &&
	       walk_read(walk, registers[arch->fp] + 8, 8, &saved_lr) &&
	       saved_lr == registers[arch->lr];
}

static int strength(const struct walk *walk, enum stack_end end)
{
	return is_refuted(end) ? walk->frames->count > 1 : 2;
}

static bool have_same_callers(const struct frames *a, const struct frames *b)
{
	if (a->count != b->count)
		return false;
	for (size_t i = 1; i < a->count; i++)
		if (a->items[i].address != b->items[i].address ||
		    a->items[i].module != b->items[i].module)
			return false;
	return true;
}

/* Both readings are walked. If they are equally good and differ, neither is believed. */
enum stack_end walk_from_trap(struct walk *walk, const struct frame_site *first)
{
	AUTO_ARRAY struct frames frames = {0};
	struct walk earlier = *walk;
	struct frame_site at_trap;

	earlier.frames = &frames;
	earlier.registers.pc -= first->step->trap_distance;

	enum stack_end end = walk_from_site(walk, first);

	if (!walk->sample->in_kernel && strength(walk, end))
		return end;
	if (!walk_locate(&earlier, earlier.registers.pc, MODE_UNKNOWN, false, &at_trap))
		return end;

	enum stack_end earlier_end = walk_from_site(&earlier, &at_trap);
	int lead = strength(&earlier, earlier_end) - strength(walk, end);

	if (lead > 0 || (!lead && first->step->trap_is_sure)) {
		walk->frames->count = 0;
		array_for_each(frame, &frames)
			array_push(walk->frames, *frame);
		return earlier_end;
	}
	if (lead < 0 || have_same_callers(walk->frames, &frames))
		return end;
	walk->frames->count = 1;
	return STACK_NO_RULE;
}

/*
 * Until execve() ends, the registers are the old program's and the memory is the new one's. In
 * exit() the memory is gone.
 */
bool walk_has_outlived_program(const struct walk *walk, enum arch_id kernel, enum stack_end end)
{
	const struct raw_sample *sample = walk->sample;
	struct registers sampled;

	if (!is_refuted(end) && end != STACK_PAGE_ABSENT && end != STACK_CALLER_SKIPPED)
		return false;

	bool is_alone = walk->frames->count == 1;
	bool is_unmapped = is_alone && !walk->frames->items[0].module;

	if (is_unmapped && !sample->stack.size)
		return true;
	if (!sample->stack.requested || !walk->arch ||
	    !walk->arch->read_registers(&sample->registers, kernel, &sampled) ||
	    !walk->arch->may_leave_program(&sampled))
		return false;
	/* The old sp can lie in the new stack. On x86 the registers do not say which call it is. */
	return !sample->stack.size || (is_alone && walk->arch->lr != NO_REGISTER);
}
