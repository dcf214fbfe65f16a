/*
 * The kernel's own walk of the user stack. It follows the frame pointer blindly, so an entry is a
 * frame's caller only if that frame has a record where the kernel looks for one.
 */
#include "lib/unwind/walk.h"

/* The default of kernel.perf_event_max_stack, which counts kernel frames too. */
#define KERNEL_MAX_STACK 127

/* Whether the kernel's walker finds this frame's own return address. */
static bool has_kernel_record(struct walk *walk, const struct frame_site *place)
{
	switch (place->step->kind) {
	case STEP_JIT:
		return walk_jit_has_kernel_record(walk, place);
	case STEP_EITHER_MODE:
		/* Thumb code never has the kernel's layout. */
		return walk_step_as(walk, place, MODE_ARM, false)->has_kernel_record &&
		       walk_step_as(walk, place, MODE_THUMB, false)->kind == STEP_NO_RULE;
	default:
		return place->step->has_kernel_record;
	}
}

static enum stack_end why_chain_ended(const struct raw_sample *sample)
{
	return sample->kernel_chain.count + sample->user_chain.count >= KERNEL_MAX_STACK
		       ? STACK_DEPTH_LIMIT
		       : STACK_BAD_FRAME;
}

static bool locate_entry(struct walk *walk, size_t index, struct frame_site *place)
{
	const struct chain *chain = &walk->sample->user_chain;
	uint64_t pc;

	return index < chain->count &&
	       walk_locate_return(walk, chain->addresses[index], place, &pc);
}

/* For an outermost frame without a record: entry `index` is the caller of one further out. */
static bool pass_over_callers(struct walk *walk, size_t index)
{
	struct frame_site next, hidden;

	if (walk->frames->count + 2 > walk->max_frames || !locate_entry(walk, index, &next))
		return false;
	if (walk->place.step->hides_caller && walk_find_hidden_caller(walk, &next, &hidden))
		return walk_add_frame(walk, &hidden);
	if (next.step->kind != STEP_FIRST_FRAME && !next.step->is_start_up &&
	    !has_kernel_record(walk, &next))
		return false;
	array_push(walk->frames, (struct frame){0});
	walk->has_gap = true;
	return true;
}

/* Entry `index` is what the kernel took for the outermost frame's return address. */
static enum stack_end add_entries(struct walk *walk, size_t index, bool may_pass_over)
{
	struct frame_site caller;

	for (;; index++, may_pass_over = false) {
		if (walk->place.step->kind == STEP_FIRST_FRAME)
			return STACK_COMPLETE;
		if (walk->place.step->kind == STEP_NO_FILE)
			return STACK_NO_FILE;
		may_pass_over |= walk->place.step->hides_caller;
		if (!has_kernel_record(walk, &walk->place) &&
		    !(may_pass_over && pass_over_callers(walk, index)))
			return STACK_CALLER_SKIPPED;
		if (index >= walk->sample->user_chain.count)
			return why_chain_ended(walk->sample);
		if (!locate_entry(walk, index, &caller))
			return STACK_BAD_FRAME;
		if (!walk_add_frame(walk, &caller))
			return STACK_DEPTH_LIMIT;
	}
}

static bool is_whole(const struct walk *walk, enum stack_end end)
{
	return !walk->has_gap && (end == STACK_COMPLETE || walk->reached_start_up);
}

/*
 * Repeats the kernel's walk in the copy up to the record at `target`, and gives the entry read
 * there. 0 if the kernel never came to it or saw other contents.
 */
static size_t entry_read_at(struct walk *walk, uint64_t fp, uint64_t target)
{
	const struct arch *arch = walk->arch;
	const struct chain *chain = &walk->sample->user_chain;
	enum code_mode mode;

	for (size_t index = 1; index < chain->count; index++) {
		uint64_t saved;

		if (fp == target)
			return index;
		if (!walk_read(walk, walk_offset(walk, fp, arch->kernel_record.return_address),
			       arch->word_size, &saved) ||
		    !walk_read(walk, walk_offset(walk, fp, arch->kernel_record.caller_fp),
			       arch->word_size, &fp) ||
		    walk_strip(walk, saved, &mode) !=
			    walk_strip(walk, chain->addresses[index], &mode))
			break;
	}
	return 0;
}

static bool is_entry(const struct walk *walk, size_t index, const struct frame *frame)
{
	const struct chain *chain = &walk->sample->user_chain;
	enum code_mode mode;
	uint64_t pc = index < chain->count ? walk_strip(walk, chain->addresses[index], &mode) : 0;
	const struct mapping *mapping = address_space_find(walk->space, pc);

	return mapping && mapping->module == frame->module && pc - mapping->bias == frame->address;
}

/*
 * The entry after those of the frames found so far; 0 if they disagree. It needs no frame pointer,
 * which Go on AArch64 saves below sp, outside the copy.
 */
static size_t entry_after_frames(struct walk *walk, const struct registers *sampled)
{
	const struct arch *arch = walk->arch;
	/* Around a call of duffzero, Go on x86-64 has a record below sp that stands for no frame.
	 */
	bool has_spare_record = arch->lr == NO_REGISTER &&
				sampled->value[arch->fp] + 16 == sampled->value[arch->sp];
	size_t index = 1 + has_spare_record;

	for (size_t i = 0; i + 1 < walk->frames->count; i++) {
		const struct frame *frame = &walk->frames->items[i];
		struct step_key key = {.arch = arch,
				       .module = frame->module,
				       .address = frame->address,
				       .is_return = frame->is_return};
		const struct step *step = step_cache_find(walk->cache, &key);

		if (step->is_signal_frame && !step->is_go)
			index += arch->lr != NO_REGISTER; /* the kernel made a record with lr */
		else if ((step->has_kernel_record || step->is_go) &&
			 is_entry(walk, index, frame + 1))
			index++;
		else if (step->has_kernel_record ||
			 !(step->is_go || step->unchanged & 1U << arch->fp))
			return 0;
	}
	return index;
}

/* The entry that the kernel read where the outermost frame's `fp` points; 0 if that is unknown. */
static size_t entry_at_outermost(struct walk *walk, const struct registers *sampled)
{
	const struct registers *registers = &walk->registers;
	unsigned fp = walk->arch->fp;

	if (walk->place.step->is_go)
		return walk->arch->word_size == 8 ? entry_after_frames(walk, sampled) : 0;
	if (!register_is_known(sampled, fp) || !register_is_known(registers, fp) ||
	    registers->value[fp] < registers->value[walk->arch->sp])
		return 0;
	return entry_read_at(walk, sampled->value[fp], registers->value[fp]);
}

bool walk_continue_by_chain(struct walk *walk, const struct registers *sampled)
{
	/* A signal mostly interrupts the C library, which has no records. */
	bool may_pass_over = walk->left_the_stack;

	if (!may_pass_over && !walk->place.step->hides_caller &&
	    !has_kernel_record(walk, &walk->place))
		return false;

	size_t index = entry_at_outermost(walk, sampled);

	return index && is_whole(walk, add_entries(walk, index, may_pass_over));
}

/* Without the binaries nothing can be checked but that the addresses are code. */
static enum stack_end add_unchecked_entries(struct walk *walk, size_t index)
{
	struct frame_site caller;

	/* Few 32-bit ARM programs have the records that the kernel expects. */
	if (walk->arch->id == ARCH_ARM)
		return STACK_NO_FILE;
	while (locate_entry(walk, index++, &caller) && walk_add_frame(walk, &caller))
		;
	return STACK_NO_FILE;
}

/* Perf samples the link register on AArch64 for this purpose. */
static bool add_caller_in_lr(struct walk *walk)
{
	const struct saved_value *saved = &walk->place.step->return_address;
	struct frame_site caller;
	uint64_t pc;

	return saved->kind == SAVED_IN_REGISTER &&
	       register_is_known(&walk->registers, saved->base) &&
	       walk_locate_return(walk, walk->registers.value[saved->base], &caller, &pc) &&
	       walk_add_frame(walk, &caller);
}

enum stack_end walk_chain_alone(struct walk *walk)
{
	const struct step *step = walk->place.step;
	bool keeps_callers_fp = step->kind == STEP_RULE && (step->unchanged & 1U << walk->arch->fp);

	/* The kernel began at the record of the leaf's caller, which is missing from its chain. */
	if (keeps_callers_fp && !add_caller_in_lr(walk)) {
		add_entries(walk, 1, true);
		return STACK_CALLER_SKIPPED;
	}

	size_t known = walk->frames->count;
	enum stack_end end = add_entries(walk, 1, false);

	if (is_whole(walk, end))
		return STACK_COMPLETE;
	if (walk->has_gap)
		return STACK_CALLER_SKIPPED;
	return end == STACK_NO_FILE ? add_unchecked_entries(walk, 1 + walk->frames->count - known)
				    : end;
}
