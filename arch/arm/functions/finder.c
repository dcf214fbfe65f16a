/*
 * Only the neighbourhood of the range is read, since a recorder waits for the answer.
 *
 * In rounds: each function is read up to the start of the next, and what it calls is added for the
 * following round. When calls give no more, the gaps are searched.
 */
#include "finder.h"

#include "arch/arm/unwind/landmarks.h"
#include "base/hash.h"
#include "gaps.h"

#define ROUND_LIMIT 256
#define STEPS_PER_BYTE 2
#define MARGIN (4U << 10) /* on each side of the range, for the calls that lead into it */
#define LONGEST_FUNCTION (256U << 10)

struct finder {
	struct code_reader reader;
	uint64_t from, to; /* functions that start here are read */
	ARRAY(struct found_function) functions;
	struct map starts;
	ARRAY(struct found_function) in_gaps; /* these have been read, and need not be again */
	struct map gap_numbers;		      /* by start: the index into `in_gaps`, + 1 */
};

static bool may_start_thumb(const struct code *code, uint64_t start)
{
	return isa_fits_from(code, start, ISA_THUMB) && !starts_as_a32(code, start);
}

static enum isa choose_isa(const struct finder *finder, const struct call_target *target)
{
	if (finder->reader.is_a64)
		return ISA_A64;
	if (target->mode == MODE_UNKNOWN)
		return may_start_thumb(finder->reader.code, target->elf_vaddr) ? ISA_THUMB
									       : ISA_A32;
	return target->mode == MODE_ARM ? ISA_A32 : ISA_THUMB;
}

static void add(struct finder *finder, const struct call_target *target)
{
	if (map_get(&finder->starts, target->elf_vaddr))
		return;
	map_set(&finder->starts, target->elf_vaddr, true);

	size_t number = map_get(&finder->gap_numbers, target->elf_vaddr);
	struct found_function function = {
		.start = target->elf_vaddr,
		.end = target->elf_vaddr + target->size,
		.isa = choose_isa(finder, target),
		.size_was_given = target->size,
	};

	if (number && finder->in_gaps.items[number - 1].isa == function.isa)
		function = finder->in_gaps.items[number - 1];
	array_push(&finder->functions, function);
}

/* A32 that was read as Thumb is full of branches, which lead into more A32. */
static bool is_misread(const struct finder *finder, const struct call_target *callee)
{
	const struct code *code = finder->reader.code;

	return callee->mode == MODE_THUMB && starts_as_a32(code, callee->elf_vaddr & ~3ULL) &&
	       !isa_fits_from(code, callee->elf_vaddr, ISA_THUMB);
}

static void add_callees(struct finder *finder)
{
	array_for_each(callee, &finder->reader.callees)
		if (callee->elf_vaddr >= finder->from &&
		    callee->elf_vaddr < finder->to + LONGEST_FUNCTION &&
		    !is_misread(finder, callee))
			add(finder, callee);
	finder->reader.callees.count = 0;
}

static int compare_starts(const void *a, const void *b)
{
	return COMPARE(((const struct found_function *)a)->start,
		       ((const struct found_function *)b)->start);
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
	return finder->reader.code->elf_vaddr + finder->reader.code->size;
}

static void read_function(struct finder *finder, struct found_function *function, uint64_t limit)
{
	struct extent extent;

	if (function->is_read && (function->size_was_given || function->end <= limit))
		return;
	extent = code_reader_read(&finder->reader, function->isa, function->start,
				  function->size_was_given ? function->end : limit);
	if (!function->size_was_given)
		function->end = extent.end;
	function->has_unread_switch = extent.has_unread_switch;
	function->is_read = true;
	function->is_gap_searched = false;
}

static void search_gap(struct finder *finder, struct found_function *function, uint64_t limit)
{
	struct found_function *previous = function, last, found;

	if (function->is_gap_searched || function->end == function->start)
		return;
	function->is_gap_searched = true;
	while (previous->end < MIN(limit, finder->to) &&
	       find_in_gap(&finder->reader, previous, limit, &found)) {
		array_push(&finder->reader.callees,
			   (struct call_target){.elf_vaddr = found.start,
						.mode = isa_mode(found.isa)});
		array_push(&finder->in_gaps, found);
		map_set(&finder->gap_numbers, found.start, finder->in_gaps.count);
		last = found;
		previous = &last;
	}
}

/* Whether it found any new function. */
static bool run_round(struct finder *finder,
		      void (*work)(struct finder *, struct found_function *, uint64_t limit))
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
	return COUNT_BEFORE(i, targets->count, targets->items[i].elf_vaddr < address);
}

/*
 * Moves `from` back to a function's start, or to `floor`. A prologue need not be a function's first
 * instruction, so it goes one function further.
 */
static void anchor(struct finder *finder, uint64_t floor)
{
	struct found_function found = {0};
	unsigned count = 0;
	uint64_t limit = finder->reader.code->elf_vaddr + finder->reader.code->size;

	for (uint64_t at = finder->from & ~1ULL; count < 2 && at >= floor + 2; at -= 2) {
		if (find_at_prologue(&finder->reader, at, floor, limit, &found)) {
			at = limit = MAX(found.start, floor + 2);
			count++;
		}
	}
	finder->from = count == 2 ? found.start : floor;
	for (uint64_t at = align_up(floor, 2); !count && at < finder->to; at += 2)
		count += find_at_prologue(&finder->reader, at, floor, limit, &found);
	if (count)
		add(finder,
		    &(struct call_target){.elf_vaddr = found.start, .mode = isa_mode(found.isa)});
}

static void seed(struct finder *finder, const struct call_targets *known)
{
	const struct code *code = finder->reader.code;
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
		.reader = {.code = code,
			   .is_a64 = is_a64,
			   .steps_left = (end - start + LONGEST_FUNCTION) * STEPS_PER_BYTE},
		.from = start - MIN(start - code->elf_vaddr, MARGIN),
		.to = end + MARGIN,
	};

	if (!code_holds(code, start, 1))
		return;
	seed(&finder, known);
	for (unsigned round = 0; round < ROUND_LIMIT; round++)
		if (!run_round(&finder, read_function) && !run_round(&finder, search_gap))
			break;
	for (size_t i = 0; i < finder.functions.count; i++) {
		const struct found_function *function = &finder.functions.items[i];
		uint64_t last = function->size_was_given ? function->end
							 : MIN(function->end, limit_of(&finder, i));

		if (function->start < end && last > MAX(start, function->start))
			array_push(found,
				   (struct call_target){function->start, last - function->start,
							isa_mode(function->isa)});
	}
	array_free(&finder.functions);
	array_free(&finder.reader.callees);
	array_free(&finder.in_gaps);
	map_free(&finder.starts, NULL);
	map_free(&finder.gap_numbers, NULL);
}
