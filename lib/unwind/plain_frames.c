/*
 * Nearly every frame has a fixed size and its return address inside. A run of those needs only sp,
 * so the other registers are read once, at its end, from the frames that saved them last.
 */
#include "lib/unwind/walk.h"

#define LONGEST_RUN 64

/* Offsets are into the copy. */
struct passed_frame {
	const struct step *step;
	size_t cfa;
};

static uint64_t word_at(const struct walk *walk, size_t offset)
{
	unsigned size = walk->arch->word_size;
	struct cursor word =
		cursor_over(walk->sample->stack.bytes + offset, size, walk->cache->big_endian);

	return cursor_word(&word, size);
}

static void restore_registers(struct walk *walk, const struct passed_frame *passed, size_t count)
{
	struct registers *registers = &walk->registers;
	uint32_t open = walk->arch->preserved, found = 0;

	while (count-- && open) {
		const struct step *step = passed[count].step;
		const struct saved_value *saved = step->values;

		for (uint32_t left = open & step->restored ? step->restored : 0; left;
		     left &= left - 1, saved++)
			if (open & left & -left)
				registers->value[__builtin_ctz(left)] =
					word_at(walk, passed[count].cfa + saved->offset);
		found |= open & step->restored;
		open &= step->unchanged;
	}
	registers->known = (registers->known & open) | found | 1U << walk->arch->sp;
}

void walk_plain_frames(struct walk *walk)
{
	struct passed_frame passed[LONGEST_RUN];
	uint64_t *sp = &walk->registers.value[walk->arch->sp], start = *sp - walk->copy_start;
	size_t size = walk->sample->stack.size, offset = (size_t)start, count = 0;

	if (walk->sp_is_bound || start > size || (*sp & (walk->arch->word_size - 1)))
		return;
	while (count < LONGEST_RUN && walk->place.step->is_plain) {
		const struct step *step = walk->place.step;
		size_t cfa = offset + (size_t)step->cfa.offset;
		size_t slot = (step->return_address.kind == SAVED_AT_CFA ? cfa : offset) +
			      step->return_address.offset;
		struct frame_site caller;
		uint64_t pc;

		if (cfa > size || !walk_locate_return(walk, word_at(walk, slot), &caller, &pc) ||
		    !walk_add_frame(walk, &caller))
			break;
		passed[count++] = (struct passed_frame){step, cfa};
		walk->registers.pc = pc;
		offset = cfa;
	}
	if (!count)
		return;
	*sp = walk->copy_start + offset;
	restore_registers(walk, passed, count);
}
