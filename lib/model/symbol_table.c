/*
 * Symbols may nest and overlap, so the index first flattens them into spans: stretches with one
 * owner or none. Spans that lie close together form a region, and a region has a card table.
 */
#include "model/symbol_table.h"

#include "base/array.h"
#include "model/address_sort.h"

#define NO_OWNER UINT32_MAX

/* A longer span ends its region, which bounds the cards at 128 a span. */
#define LONGEST_CARDED_SPAN (128 * CARD_SIZE)

/* A card with more spans than this is halved before it is scanned. */
#define LONGEST_SCAN 8

struct region {
	uint64_t start;
	uint64_t length; /* up to the start of its last span */
	size_t first_card;
	uint32_t last_span;
};

struct symbol_table {
	struct symbol *symbols;
	size_t count;
	bool indexed;
	ARRAY(uint64_t) starts; /* of each span, then padding for a scan */
	ARRAY(uint32_t) owners; /* likewise */
	ARRAY(struct region) regions;
	ARRAY(uint32_t) cards; /* the span that holds each card's first byte */
};

static uint64_t end_of(const struct symbol *symbol)
{
	return symbol->address + MIN(symbol->size, UINT64_MAX - symbol->address);
}

static int compare_outer_first(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address != b->address)
		return COMPARE(a->address, b->address);
	return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->tag, b->tag);
}

static bool is_sorted(const struct symbol *symbols, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (compare_outer_first(&symbols[i - 1], &symbols[i]) > 0)
			return false;
	return true;
}

struct symbol_table *symbol_table_create(struct symbol *symbols, size_t count)
{
	struct symbol_table *table = NEW(struct symbol_table);

	if (!is_sorted(symbols, count))
		address_sort(symbols, count, sizeof(*symbols), compare_outer_first);
	table->symbols = symbols;
	table->count = count;
	return table;
}

static inline void begin_span(struct symbol_table *table, uint64_t start, uint32_t owner)
{
	if (table->starts.count && *array_last(&table->starts) == start) {
		*array_last(&table->owners) = owner;
	} else {
		array_push(&table->starts, start);
		array_push(&table->owners, owner);
	}
}

/* Sweeps upwards with a stack of the symbols that have begun; its top owns the address. */
static void flatten(struct symbol_table *table)
{
	AUTO_ARRAY ARRAY(uint32_t) begun = {0};
	const struct symbol *symbols = table->symbols;

	/* Each symbol starts and ends at most one span. */
	array_reserve(&table->starts, 2 * table->count + LONGEST_SCAN);
	array_reserve(&table->owners, 2 * table->count);
	for (size_t i = 0; i <= table->count; i++) {
		uint64_t next = i < table->count ? symbols[i].address : UINT64_MAX;

		while (begun.count && end_of(&symbols[*array_last(&begun)]) <= next) {
			uint64_t end = end_of(&symbols[*array_last(&begun)]);

			while (begun.count && end_of(&symbols[*array_last(&begun)]) <= end)
				begun.count--;
			begin_span(table, end, begun.count ? *array_last(&begun) : NO_OWNER);
		}
		if (i < table->count && end_of(&symbols[i]) > next) {
			array_push(&begun, (uint32_t)i);
			begin_span(table, next, (uint32_t)i);
		}
	}
}

static void add_region(struct symbol_table *table, uint32_t first_span, uint32_t last_span)
{
	const uint64_t *starts = table->starts.items;
	struct region region = {
		.start = starts[first_span],
		.length = starts[last_span] - starts[first_span],
		.first_card = table->cards.count,
		.last_span = last_span,
	};
	uint32_t span = first_span;

	for (uint64_t offset = 0; offset < region.length; offset += CARD_SIZE) {
		while (starts[span + 1] <= region.start + offset)
			span++;
		array_push(&table->cards, span);
	}
	/* So that every card has a next one, which bounds its scan. */
	array_push(&table->cards, last_span);
	array_push(&table->regions, region);
}

/* Kept out of line, so that a look-up saves no registers. */
static __attribute__((noinline)) void build_index(struct symbol_table *table)
{
	uint32_t first = 0;

	flatten(table);
	for (uint32_t span = 0; span < table->starts.count; span++) {
		const uint64_t *start = &table->starts.items[span];

		if (span + 1 == table->starts.count || start[1] - start[0] > LONGEST_CARDED_SPAN) {
			add_region(table, first, span);
			first = span + 1;
		}
	}
	for (unsigned i = 0; i < LONGEST_SCAN; i++)
		array_push(&table->starts, UINT64_MAX);
	table->indexed = true;
}

/* The last region that starts at or before the address, else the first. Most tables have one. */
static const struct region *find_region(const struct symbol_table *table, uint64_t address)
{
	const struct region *region = table->regions.items;

	for (size_t count = table->regions.count; count > 1; count -= count / 2)
		if (region[count / 2].start <= address)
			region += count / 2;
	return region;
}

static uint32_t scan_card(const uint64_t *starts, const uint32_t *card, uint64_t address)
{
	uint32_t span = card[0], last = card[1];

	while (last - span > LONGEST_SCAN) {
		uint32_t middle = span + (last - span) / 2;

		if (starts[middle] <= address)
			span = middle;
		else
			last = middle;
	}
	/* Counting has no branch to mispredict, which a scan that stops early would. */
	uint32_t passed = 0;

#pragma GCC unroll 8
	for (unsigned i = 1; i <= LONGEST_SCAN; i++)
		passed += starts[span + i] <= address;
	return span + passed;
}

const struct symbol *symbol_table_find(struct symbol_table *table, uint64_t address)
{
	if (__builtin_expect(!table->indexed, false))
		build_index(table);
	if (!table->regions.count || address < table->regions.items[0].start)
		return NULL;

	const struct region *region = find_region(table, address);
	uint64_t offset = address - region->start;
	uint32_t span = region->last_span;

	if (offset < region->length)
		span = scan_card(table->starts.items,
				 &table->cards.items[region->first_card + offset / CARD_SIZE],
				 address);

	uint32_t owner = table->owners.items[span];

	return owner == NO_OWNER ? NULL : &table->symbols[owner];
}

const struct symbol *symbol_table_items(const struct symbol_table *table, size_t *count)
{
	*count = table->count;
	return table->symbols;
}

void symbol_table_destroy(struct symbol_table *table)
{
	if (!table)
		return;
	free(table->symbols);
	array_free(&table->starts);
	array_free(&table->owners);
	array_free(&table->regions);
	array_free(&table->cards);
	free(table);
}
