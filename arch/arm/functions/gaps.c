/*
 * A gap holds functions that only pointers lead to, but also data, exception handlers and the
 * cases of a switch. Only a reading that behaves like a function is believed, and only then are its
 * calls.
 */
#include "gaps.h"

#include "arch/arm/decode/inline_data.h"
#include "arch/arm/unwind/landmarks.h"

#define GAP_SEARCH_REACH (16 << 10)

struct extent code_reader_read(struct code_reader *reader, enum isa isa, uint64_t start,
			       uint64_t limit)
{
	struct extent extent = {.end = start};

	if (reader->steps_left && start < limit)
		extent = extent_read(reader->code, isa, start, limit, &reader->callees);
	reader->steps_left -= MIN(reader->steps_left, extent.steps + 1);
	return extent;
}

static uint64_t skip_padding(const struct code *code, enum isa isa, uint64_t address,
			     uint64_t limit)
{
	unsigned size;

	address = align_up(address, isa_alignment(isa));
	while (address < limit && (size = padding_size(code, isa, address)))
		address += size;
	return address;
}

/* Whether a target from `first` on is inside the function, and not its start. */
static bool leads_into(const struct call_targets *targets, size_t first,
		       const struct found_function *function)
{
	for (size_t i = first; i < targets->count; i++)
		if (targets->items[i].elf_vaddr > function->start &&
		    targets->items[i].elf_vaddr < function->end)
			return true;
	return false;
}

/* `previous` is NULL unless the start may be a part of that function. */
static bool try_start(struct code_reader *reader, enum isa isa, uint64_t start, uint64_t limit,
		      const struct found_function *previous, struct found_function *found)
{
	size_t first_callee = reader->callees.count;
	struct extent extent = code_reader_read(reader, isa, start, limit);
	bool is_wrapper = extent.has_tail_call && previous && !previous->has_unread_switch &&
			  !leads_into(&reader->callees, first_callee, previous);

	if (extent.is_unsound || extent.end == start ||
	    !(extent.returns || is_wrapper ||
	      first_use_of_lr(reader->code, isa, start) == LR_SAVED)) {
		reader->callees.count = first_callee;
		return false;
	}
	*found = (struct found_function){.start = start,
					 .end = extent.end,
					 .isa = isa,
					 .has_unread_switch = extent.has_unread_switch,
					 .is_read = true};
	return true;
}

/* A short function can be outweighed by what follows it, so A32 after A32 always gets a try. */
static bool try_any_isa(struct code_reader *reader, uint64_t start, uint64_t limit,
			const struct found_function *previous, struct found_function *found)
{
	const struct code *code = reader->code;
	uint64_t word = skip_padding(code, ISA_A32, start, limit);

	if (reader->is_a64)
		return try_start(reader, ISA_A64, start, limit, previous, found);
	if ((previous->isa == ISA_A32 || isa_fits_from(code, word, ISA_A32)) &&
	    try_start(reader, ISA_A32, word, limit, previous, found))
		return true;
	/* After A32, what might be either is taken for more of it. */
	if (previous->isa == ISA_A32 && isa_fits_from(code, word, ISA_A32) &&
	    first_use_of_lr(code, ISA_THUMB, start) != LR_SAVED)
		return false;
	return isa_fits_from(code, start, ISA_THUMB) &&
	       try_start(reader, ISA_THUMB, start, limit, previous, found);
}

static bool try_prologue(struct code_reader *reader, enum isa isa, uint64_t save, uint64_t floor,
			 uint64_t limit, struct found_function *found)
{
	const struct code *code = reader->code;

	return saves_lr_at(code, isa, save) && (reader->is_a64 || isa_fits_from(code, save, isa)) &&
	       try_start(reader, isa, MAX(floor, prologue_start(code, isa, save)), limit, NULL,
			 found);
}

bool find_at_prologue(struct code_reader *reader, uint64_t save, uint64_t floor, uint64_t limit,
		      struct found_function *found)
{
	if (reader->is_a64)
		return try_prologue(reader, ISA_A64, save, floor, limit, found);
	return try_prologue(reader, ISA_THUMB, save, floor, limit, found) ||
	       try_prologue(reader, ISA_A32, save, floor, limit, found);
}

/* Steps over one block that starts no function. False where the bytes make no sense as code. */
static bool skip_block(struct code_reader *reader, struct found_function *previous, uint64_t bound,
		       uint64_t *start)
{
	size_t first_callee = reader->callees.count;
	struct extent block = code_reader_read(reader, previous->isa, *start, bound);

	reader->callees.count = first_callee;
	if (block.end == *start || (block.is_unsound && !previous->has_unread_switch))
		return false;
	if (previous->has_unread_switch && !previous->size_was_given)
		previous->end = block.end;
	*start = skip_padding(reader->code, previous->isa, block.end, bound);
	return true;
}

bool find_in_gap(struct code_reader *reader, struct found_function *previous, uint64_t limit,
		 struct found_function *found)
{
	uint64_t start = skip_padding(reader->code, previous->isa, previous->end, limit);
	uint64_t bound = MIN(limit, start + GAP_SEARCH_REACH);
	bool has_prologue = false;

	if (try_any_isa(reader, start, limit, previous, found))
		return true;
	for (uint64_t save = start; save < bound && !has_prologue; save += 2)
		has_prologue = find_at_prologue(reader, save, start, limit, found);
	if (has_prologue)
		bound = found->start;
	while (skip_block(reader, previous, bound, &start) && start < bound)
		if (try_any_isa(reader, start, limit, previous, found))
			return true;
	return has_prologue;
}
