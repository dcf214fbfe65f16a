#include "model/symbol_table.h"

#include "base/array.h"
#include "model/address_sort.h"
#include "support/unit.h"

struct shape {
	size_t count;
	uint64_t base, spread, largest;
	uint64_t island_distance; /* between four groups of symbols, or 0 */
};

static bool covers(const struct symbol *symbol, uint64_t address)
{
	return address >= symbol->address && address - symbol->address < symbol->size &&
	       address != UINT64_MAX;
}

static bool is_inside(const struct symbol *a, const struct symbol *b)
{
	if (a->address != b->address)
		return a->address > b->address;
	return a->size != b->size ? a->size < b->size : a->tag > b->tag;
}

static void assert_agrees_at(struct symbol_table *table, const struct symbol *symbols, size_t count,
			     uint64_t address)
{
	const struct symbol *found = symbol_table_find(table, address), *expected = NULL;

	for (size_t i = 0; i < count; i++)
		if (covers(&symbols[i], address) && (!expected || is_inside(&symbols[i], expected)))
			expected = &symbols[i];
	assert_int_equal(found ? found->tag : 0, expected ? expected->tag : 0);
}

/* At every address where symbols can start, and around the ends of those that reach further. */
static void compare_with_linear_search(struct shape shape, unsigned tables)
{
	for (uint64_t round = 1; round <= tables; round++) {
		AUTO_FREE struct symbol *symbols = must_calloc(shape.count + 1, sizeof(*symbols));
		uint64_t seed = round, islands = shape.island_distance ? 4 : 1;

		for (size_t i = 0; i < shape.count; i++) {
			symbols[i].address = shape.base + random_below(&seed, shape.spread);
			symbols[i].address += random_below(&seed, islands) * shape.island_distance;
			symbols[i].size = random_next(&seed) % shape.largest;
			symbols[i].tag = (uint32_t)i + 1;
		}

		AUTO(symbol_table) *table = symbol_table_create(
			must_memdup(symbols, (shape.count + 1) * sizeof(*symbols)), shape.count);

		for (uint64_t island = 0; island < islands; island++)
			for (uint64_t i = 0; i < shape.spread + 2 * CARD_SIZE; i++)
				assert_agrees_at(table, symbols, shape.count,
						 shape.base + island * shape.island_distance + i -
							 CARD_SIZE);
		for (size_t i = 0; i < shape.count; i++)
			for (uint64_t near = 0; near < 3; near++)
				assert_agrees_at(table, symbols, shape.count,
						 symbols[i].address + symbols[i].size + near - 1);
	}
}

#define SHAPE_TEST(name, tables, ...)                                                              \
	static void name(void **state)                                                             \
	{                                                                                          \
		(void)state;                                                                       \
		compare_with_linear_search((struct shape){__VA_ARGS__}, tables);                   \
	}

SHAPE_TEST(no_symbols, 1, 0, 0, 100, 1, 0)
SHAPE_TEST(only_empty_symbols, 3, 20, 0x1000, 2000, 1, 0)
SHAPE_TEST(gaps_between_symbols, 10, 40, 0x1234, 20000, 300, 0)
SHAPE_TEST(nested_and_overlapping, 10, 60, 0, 6000, 3000, 0)
SHAPE_TEST(many_in_one_card, 10, 300, 0x400000, 600, 6, 0)
SHAPE_TEST(equal_extents, 10, 50, 7, 6, 4, 0)
SHAPE_TEST(gaps_that_end_regions, 4, 5, 0x10000, 400000, 90000, 0)
SHAPE_TEST(far_apart, 10, 40, 0x1000, 3000, 500, UINT64_C(1) << 61)
SHAPE_TEST(huge, 10, 20, 0x1000, 3000, UINT64_MAX, UINT64_C(1) << 40)
SHAPE_TEST(at_the_top_of_the_address_space, 10, 20, UINT64_MAX - 1999, 2000, 700, 0)

static int compare_address_and_tag(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(b->tag, a->tag);
}

/* The masks give none, an odd and an even number of digits, with and without equal addresses. */
static void sorting_by_address_agrees_with_qsort(void **state)
{
	static const uint64_t masks[] = {0, 0xf0, 0x3ffff0, 0xf00000000000000f, UINT64_MAX};
	struct symbol ours[1000], theirs[COUNT_OF(ours)];
	uint64_t seed = 1;

	(void)state;
	for (size_t round = 0; round < COUNT_OF(masks); round++) {
		for (uint32_t i = 0; i < COUNT_OF(ours); i++)
			ours[i] = theirs[i] = (struct symbol){
				.address = random_next(&seed) & masks[round], .tag = i};
		address_sort(ours, COUNT_OF(ours), sizeof(*ours), compare_address_and_tag);
		qsort(theirs, COUNT_OF(theirs), sizeof(*theirs), compare_address_and_tag);
		for (size_t i = 0; i < COUNT_OF(ours); i++)
			assert_int_equal(ours[i].tag, theirs[i].tag);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sorting_by_address_agrees_with_qsort),
		cmocka_unit_test(no_symbols),
		cmocka_unit_test(only_empty_symbols),
		cmocka_unit_test(gaps_between_symbols),
		cmocka_unit_test(nested_and_overlapping),
		cmocka_unit_test(many_in_one_card),
		cmocka_unit_test(equal_extents),
		cmocka_unit_test(gaps_that_end_regions),
		cmocka_unit_test(far_apart),
		cmocka_unit_test(huge),
		cmocka_unit_test(at_the_top_of_the_address_space),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
