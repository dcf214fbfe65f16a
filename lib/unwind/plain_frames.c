/*
 * Nearly every frame has a fixed size and its return address inside. A run of those needs only sp,
 * so the other registers are read once, at its end, from the frames that saved them last.
 */
#include "lib/unwind/walk.h"

#define LONGEST_RUN 64
#define RECENT_RETURNS 1024

/* Offsets are into the copy. */
struct passed_frame {
	const struct step *step;
	size_t cfa;
};

static inline uint64_t word_at(const struct walk *walk, size_t offset)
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

static bool is_still_mapped(const struct walk *walk, const struct recent_return *recent)
{
	if (recent->key.arch != walk->arch)
		return false;
	if (recent->space_version && recent->space_version == walk->space->version)
		return true;
	if (recent->mapping >= walk->space->count)
		return false;

	const struct mapping *mapping = &walk->space->items[recent->mapping];

	return mapping->module == recent->key.module && mapping->executable &&
	       recent->pc - mapping->bias == recent->key.address && recent->pc >= mapping->start &&
	       recent->pc < mapping->end;
}

/* As walk_locate_return(). Most of a stack is what it was at the last samples. */
static bool locate_return(struct walk *walk, uint64_t saved, struct frame_site *place, uint64_t *pc)
{
	uint32_t low = (uint32_t)saved;
	struct recent_return *recent =
		&walk->cache->recent_returns[(low >> 1 ^ low >> 11) % RECENT_RETURNS];

	if (recent->saved == saved && is_still_mapped(walk, recent)) {
		*place = (struct frame_site){recent->key, recent->step};
		*pc = recent->pc;
		recent->space_version = walk->space->version;
		return true;
	}
	if (!walk_locate_return(walk, saved, place, pc))
		return false;
	/* Generated code can be another by the next sample. */
	if (place->step->kind != STEP_JIT)
		*recent =
			(struct recent_return){saved, *pc, place->key, place->step,
					       .mapping = walk->last_mapping - walk->space->items};
	return true;
}

void walk_plain_frames(struct walk *walk)
{
	struct passed_frame passed[LONGEST_RUN];
	uint64_t *sp = &walk->registers.value[walk->arch->sp], start = *sp - walk->copy_start;
	size_t size = walk->sample->stack.size, offset = (size_t)start, count = 0;

	if (walk->sp_is_bound || start > size || (*sp & (walk->arch->word_size - 1)))
		return;
	if (!walk->cache->recent_returns)
		walk->cache->recent_returns =
			must_calloc(RECENT_RETURNS, sizeof(struct recent_return));
	while (count < LONGEST_RUN && walk->place.step->is_plain) {
		const struct step *step = walk->place.step;
		size_t cfa = offset + (size_t)step->cfa.offset;
		size_t slot = (step->return_address.kind == SAVED_AT_CFA ? cfa : offset) +
			      step->return_address.offset;
		struct frame_site caller;
		uint64_t pc;

		if (cfa > size || !locate_return(walk, word_at(walk, slot), &caller, &pc) ||
		    !walk_add_frame(walk, &caller))
			break;
		array_last(walk->frames)->sp = walk->copy_start + cfa;
		passed[count++] = (struct passed_frame){step, cfa};
		walk->registers.pc = pc;
		offset = cfa;
	}
	if (!count)
		return;
	*sp = walk->copy_start + offset;
	restore_registers(walk, passed, count);
}
