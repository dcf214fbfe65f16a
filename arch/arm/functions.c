/*
 * Only the neighbourhood of the range is read, since a recorder waits for the answer.
 *
 * In rounds: each function is read up to the start of the next, and what it calls is added for the
 * following round. When calls give no more, the gaps are searched.
 */
#include "arch/arm/functions.h"

#include "arch/arm/extent.h"
#include "arch/arm/inline_data.h"
#include "arch/arm/landmarks.h"
#include "base/hash.h"

#define ROUND_LIMIT 256
#define STEPS_PER_BYTE 2
#define GAP_SEARCH_REACH (16 << 10)
#define MARGIN (4U << 10) /* on each side of the range, for the calls that lead into it */
#define LONGEST_FUNCTION (256U << 10)

struct function {
	uint64_t start, end;
	enum isa isa;
	bool size_was_given, is_read, is_gap_searched;
	bool has_switch;
};

struct finder {
	const struct code *code;
	bool is_a64;
	uint64_t from, to; /* functions that start here are read */
	ARRAY(struct function) functions;
	struct map starts;
	struct call_targets callees;
	uint64_t steps_left;
};

static enum isa choose_isa(const struct finder *finder, const struct call_target *target)
{
	if (finder->is_a64)
		return ISA_A64;
	if (target->mode == MODE_UNKNOWN)
		return isa_fits_from(finder->code, target->elf_vaddr, ISA_THUMB) ? ISA_THUMB
										 : ISA_A32;
	return target->mode == MODE_ARM ? ISA_A32 : ISA_THUMB;
}

static void add(struct finder *finder, const struct call_target *target)
{
	if (map_get(&finder->starts, target->elf_vaddr))
		return;
	map_set(&finder->starts, target->elf_vaddr, true);
	array_push(&finder->functions, (struct function){
					       .start = target->elf_vaddr,
					       .end = target->elf_vaddr + target->size,
					       .isa = choose_isa(finder, target),
					       .size_was_given = target->size,
				       });
}

static void add_callees(struct finder *finder)
{
	array_for_each(callee, &finder->callees)
		if (callee->elf_vaddr >= finder->from &&
		    callee->elf_vaddr < finder->to + LONGEST_FUNCTION)
			add(finder, callee);
	finder->callees.count = 0;
}

static int compare_starts(const void *a, const void *b)
{
	return COMPARE(((const struct function *)a)->start, ((const struct function *)b)->start);
}

/* Sorts, and drops what was found inside a function of known size. */
static void tidy(struct finder *finder)
{
	uint64_t given_end = 0;
	size_t kept = 0;

	array_sort(&finder->functions, compare_starts);
	array_for_each(function, &finder->functions) {
		if (function->size_was_given)
			given_end = MAX(given_end, function->end);
		else if (function->start < given_end)
			continue;
		finder->functions.items[kept++] = *function;
	}
	finder->functions.count = kept;
}

static uint64_t limit_of(const struct finder *finder, size_t index)
{
	if (index + 1 < finder->functions.count)
		return finder->functions.items[index + 1].start;
	return finder->code->elf_vaddr + finder->code->size;
}

static struct extent read_extent(struct finder *finder, enum isa isa, uint64_t start,
				 uint64_t limit)
{
	struct extent extent = {.end = start};

	if (finder->steps_left)
		extent = extent_read(finder->code, isa, start, limit, &finder->callees);
	finder->steps_left -= MIN(finder->steps_left, extent.steps + 1);
	return extent;
}

static void read_function(struct finder *finder, struct function *function, uint64_t limit)
{
	struct extent extent;

	if (function->is_read && (function->size_was_given || function->end <= limit))
		return;
	extent = read_extent(finder, function->isa, function->start,
			     function->size_was_given ? function->end : limit);
	if (!function->size_was_given)
		function->end = extent.end;
	function->has_switch = extent.has_switch;
	function->is_read = true;
	function->is_gap_searched = false;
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

/* Only a reading that behaves like a function is believed, and only then are its calls. */
static bool try_start(struct finder *finder, enum isa isa, uint64_t start, uint64_t limit,
		      struct function *found)
{
	size_t callee_count = finder->callees.count;
	struct extent extent;

	if (start >= limit)
		return false;
	extent = read_extent(finder, isa, start, limit);
	if (extent.is_unsound || extent.end == start ||
	    !(extent.returns || first_use_of_lr(finder->code, isa, start) == LR_SAVED)) {
		finder->callees.count = callee_count;
		return false;
	}
	*found = (struct function){
		.start = start, .end = extent.end, .isa = isa, .has_switch = extent.has_switch};
	return true;
}

/* A short function can be outweighed by what follows it, so that of the one before gets a try. */
static bool try_either_isa(struct finder *finder, enum isa previous, uint64_t start, uint64_t limit,
			   struct function *found)
{
	uint64_t word = align_up(start, 4);

	if (finder->is_a64)
		return try_start(finder, ISA_A64, start, limit, found);
	if ((previous == ISA_A32 || isa_fits_from(finder->code, word, ISA_A32)) &&
	    try_start(finder, ISA_A32, skip_padding(finder->code, ISA_A32, word, limit), limit,
		      found))
		return true;
	return isa_fits_from(finder->code, start, ISA_THUMB) &&
	       try_start(finder, ISA_THUMB, start, limit, found);
}

static bool try_prologue_in(struct finder *finder, enum isa isa, uint64_t save, uint64_t gap_start,
			    uint64_t limit, struct function *found)
{
	const struct code *code = finder->code;

	return saves_lr_at(code, isa, save) && (finder->is_a64 || isa_fits_from(code, save, isa)) &&
	       try_start(finder, isa, MAX(gap_start, prologue_start(code, isa, save)), limit,
			 found);
}

/* Whether a function's prologue saves lr at `save`. */
static bool try_prologue(struct finder *finder, uint64_t save, uint64_t gap_start, uint64_t limit,
			 struct function *found)
{
	if (finder->is_a64)
		return try_prologue_in(finder, ISA_A64, save, gap_start, limit, found);
	return try_prologue_in(finder, ISA_THUMB, save, gap_start, limit, found) ||
	       try_prologue_in(finder, ISA_A32, save, gap_start, limit, found);
}

/* The function that comes next after `previous`: right after it, or else at a prologue. */
static bool find_in_gap(struct finder *finder, const struct function *previous, uint64_t limit,
			struct function *found)
{
	enum isa isa = previous->isa;
	uint64_t start = skip_padding(finder->code, isa, previous->end, limit);
	bool may_be_a_case = finder->is_a64 && previous->has_switch;

	if (!may_be_a_case && try_either_isa(finder, isa, start, limit, found))
		return true;
	for (uint64_t address = start; address < limit && address - start < GAP_SEARCH_REACH;
	     address += 2) {
		if (try_prologue(finder, address, start, limit, found))
			return true;
	}
	return false;
}

static void search_gap(struct finder *finder, struct function *function, uint64_t limit)
{
	struct function previous = *function, found;

	if (function->is_gap_searched || function->end == function->start)
		return;
	function->is_gap_searched = true;
	for (; previous.end < finder->to && find_in_gap(finder, &previous, limit, &found);
	     previous = found)
		array_push(&finder->callees, (struct call_target){.elf_vaddr = found.start,
								  .mode = isa_mode(found.isa)});
}

/* Whether it found any new function. */
static bool run_round(struct finder *finder,
		      void (*work)(struct finder *, struct function *, uint64_t limit))
{
	size_t count = finder->functions.count;

	for (size_t i = 0; i < count && finder->functions.items[i].start < finder->to; i++)
		work(finder, &finder->functions.items[i], limit_of(finder, i));
	add_callees(finder);
	if (finder->functions.count == count)
		return false;
	tidy(finder);
	return true;
}

/* The index of the first target at or after `address`. */
static size_t lower_bound(const struct call_targets *targets, uint64_t address)
{
	size_t low = 0, high = targets->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (targets->items[middle].elf_vaddr < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/*
 * Moves `from` back to a function's start, or to `floor`. A prologue need not be a function's first
 * instruction, so it goes one function further.
 */
static void anchor(struct finder *finder, uint64_t floor)
{
	struct function found = {0};
	unsigned count = 0;
	uint64_t limit = finder->code->elf_vaddr + finder->code->size;

	for (uint64_t at = finder->from & ~1ULL; count < 2 && at >= floor + 2; at -= 2) {
		if (try_prologue(finder, at, floor, limit, &found)) {
			at = limit = MAX(found.start, floor + 2);
			count++;
		}
	}
	finder->from = count == 2 ? found.start : floor;
	for (uint64_t at = align_up(floor, 2); !count && at < finder->to; at += 2)
		count += try_prologue(finder, at, floor, limit, &found);
	if (count)
		add(finder,
		    &(struct call_target){.elf_vaddr = found.start, .mode = isa_mode(found.isa)});
}

static void seed(struct finder *finder, const struct call_targets *known)
{
	const struct code *code = finder->code;
	size_t next = lower_bound(known, finder->from + 1);
	uint64_t floor = finder->from - MIN(finder->from - code->elf_vaddr, LONGEST_FUNCTION);
	const struct call_target *before = next ? &known->items[next - 1] : NULL;

	if (before && before->elf_vaddr >= floor) {
		add(finder, before);
		floor = MIN(before->elf_vaddr + before->size, finder->from);
	}
	for (; next < known->count && code_holds(code, known->items[next].elf_vaddr, 1); next++) {
		add(finder, &known->items[next]);
		if (known->items[next].elf_vaddr >= finder->to)
			break;
	}
	anchor(finder, floor);
	tidy(finder);
}

void functions_find(const struct code *code, bool is_a64, const struct call_targets *known,
		    uint64_t start, uint64_t end, struct call_targets *found)
{
	struct finder finder = {
		.code = code,
		.is_a64 = is_a64,
		.from = start - MIN(start - code->elf_vaddr, MARGIN),
		.to = end + MARGIN,
		.steps_left = (end - start + LONGEST_FUNCTION) * STEPS_PER_BYTE,
	};

	if (!code_holds(code, start, 1))
		return;
	seed(&finder, known);
	for (unsigned round = 0; round < ROUND_LIMIT; round++)
		if (!run_round(&finder, read_function) && !run_round(&finder, search_gap))
			break;
	for (size_t i = 0; i < finder.functions.count; i++) {
		const struct function *function = &finder.functions.items[i];
		uint64_t last = function->size_was_given ? function->end
							 : MIN(function->end, limit_of(&finder, i));

		if (function->start < end && last > MAX(start, function->start))
			array_push(found,
				   (struct call_target){function->start, last - function->start,
							isa_mode(function->isa)});
	}
	array_free(&finder.functions);
	array_free(&finder.callees);
	map_free(&finder.starts, NULL);
}
