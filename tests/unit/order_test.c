#include "pipeline/order.h"
#include "support/unit.h"

enum {
	ROUNDS = 200,
	ROUND_TIME = 50
};

/* Each round's records are scattered over two rounds' time, as several rings deliver them. */
static void records_come_out_by_time_then_by_arrival(void **state)
{
	struct order order = {0};
	uint64_t seed = 3, last_time = 0;
	uint32_t added = 0, taken = 0, last_arrival = 0;

	(void)state;
	for (uint64_t round = 0; round <= ROUNDS; round++) {
		uint64_t settled = round < ROUNDS ? (round + 1) * ROUND_TIME - 1 : UINT64_MAX;
		struct record *record;

		for (uint64_t left = random_below(&seed, 100); left; left--) {
			uint64_t time = round * ROUND_TIME + random_below(&seed, 2ULL * ROUND_TIME);

			order_add(&order,
				  record_clone(&(struct record){
					  .type = RECORD_EXIT, .time = time, .tid = ++added}));
		}
		for (; (record = order_next(&order, settled)); taken++) {
			assert_true(record->time <= settled);
			assert_true(record->time > last_time ||
				    (record->time == last_time && record->tid > last_arrival));
			last_time = record->time;
			last_arrival = record->tid;
			free(record);
		}
	}
	assert_int_equal(taken, added);
	assert_int_equal(order.footprint, 0);
	order_free(&order);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_come_out_by_time_then_by_arrival),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
