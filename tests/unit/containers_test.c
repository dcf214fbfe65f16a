#include <stdio.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/cursor.h"
#include "base/intern.h"
#include "base/string_pool.h"
#include "support/unit.h"

static void map_agrees_with_an_array_through_sets_and_removals(void **state)
{
	enum {
		KEYS = 500
	};
	uint64_t expected[KEYS] = {0}, seed = 1;
	struct map map = {0};

	(void)state;
	for (int step = 0; step < 20000; step++) {
		uint64_t key = random_below(&seed, KEYS), probe = random_below(&seed, KEYS);

		expected[key] = random_below(&seed, 3) ? random_next(&seed) | 1 : 0;
		map_set(&map, key << 40, expected[key]);
		assert_true(map_get(&map, probe << 40) == expected[probe]);
	}

	size_t present = 0;

	for (size_t key = 0; key < KEYS; key++)
		present += expected[key] != 0;
	assert_int_equal(map.count, present);
	map_free(&map, NULL);
}

static void interning_gives_dense_ids_and_keeps_data(void **state)
{
	struct item {
		uint32_t key[3], uses;
	};
	struct intern_table table = INTERN_TABLE(sizeof(uint32_t[3]), sizeof(struct item));

	(void)state;
	assert_int_equal(intern_find(&table, &(struct item){0}), INTERN_ABSENT);
	for (uint32_t round = 0; round < 2; round++) {
		for (uint32_t i = 0; i < 5000; i++) {
			assert_int_equal(intern(&table, &(struct item){{i % 7, 0, i}, 99}), i);
			assert_int_equal(((struct item *)intern_item(&table, i))->uses++, round);
		}
	}
	assert_int_equal(intern_find(&table, &(struct item){{1, 0, 8}, 0}), 8);
	assert_int_equal(intern_find(&table, &(struct item){{2, 0, 8}, 0}), INTERN_ABSENT);
	intern_free(&table);
}

static void equal_strings_share_one_copy(void **state)
{
	struct string_pool pool = {0};
	const char *leaf = string_pool_add(&pool, "leaf");

	(void)state;
	for (int i = 0; i < 10000; i++) {
		char name[16];

		snprintf(name, sizeof(name), "f%d", i);
		assert_string_equal(string_pool_add(&pool, name), name);
	}
	assert_ptr_equal(string_pool_add_span(&pool, "leafy", 4), leaf);
	assert_ptr_equal(string_pool_add_span(&pool, "leaf\0x", 6), leaf);
	assert_string_equal(string_pool_add(&pool, ""), "");
	assert_null(string_pool_add(&pool, NULL));
	string_pool_free(&pool);
}

/* Recordings hold these hashes as the identity of files without a build ID. */
static void the_byte_hash_never_changes(void **state)
{
	(void)state;
	assert_true(hash_bytes("", 0, 0) == 0xec156564ef7094b2ULL);
	assert_true(hash_bytes("sampling profiler", 17, 5) == 0xafb349d1e40abc5dULL);
}

static void varints_survive_a_round_trip(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < 2000; i++) {
		AUTO_BUFFER struct buffer bytes = {0};
		uint64_t value = random_next(&seed) >> (i % 64);

		buffer_put_varint(&bytes, value);
		buffer_put_zigzag(&bytes, (int64_t)(0 - value));

		struct cursor in = cursor_over(bytes.bytes, bytes.size, false);

		assert_true(cursor_varint(&in) == value);
		assert_true((uint64_t)cursor_zigzag(&in) == 0 - value);
		assert_false(in.failed || in.left);
	}
}

static void a_cursor_fails_for_good_at_the_end(void **state)
{
	static const uint8_t too_long[] = {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 2};
	struct cursor in = cursor_over("\x12\x34\x56", 3, true);

	(void)state;
	assert_int_equal(cursor_u16(&in), 0x1234);
	assert_int_equal(cursor_u16(&in), 0);
	assert_int_equal(cursor_u8(&in), 0);
	assert_true(in.failed);
	in = cursor_over(too_long, sizeof(too_long), false);
	assert_int_equal(cursor_varint(&in), 0);
	assert_true(in.failed);
	in = cursor_over("abc", 3, false);
	assert_null(cursor_string(&in));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(map_agrees_with_an_array_through_sets_and_removals),
		cmocka_unit_test(interning_gives_dense_ids_and_keeps_data),
		cmocka_unit_test(equal_strings_share_one_copy),
		cmocka_unit_test(the_byte_hash_never_changes),
		cmocka_unit_test(varints_survive_a_round_trip),
		cmocka_unit_test(a_cursor_fails_for_good_at_the_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
