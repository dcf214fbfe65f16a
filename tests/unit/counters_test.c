#include "lib/format/perf/counter_values.h"
#include "lib/format/perf/next_period.h"
#include "support/unit.h"

#define MANY 100000

static void ended_threads_are_forgotten_and_living_ones_are_not(void **state)
{
	struct counter_values known = {0};

	(void)state;
	assert_int_equal(counter_values_gain(&known, 7, 1, 100), 100);
	counter_values_note_end(&known, 1);
	counter_values_note_start(&known, 1);
	for (uint32_t tid = 2; tid < MANY; tid++) {
		counter_values_gain(&known, 7, tid, 10);
		counter_values_note_end(&known, tid);
		assert_int_equal(counter_values_gain(&known, 7, tid, 15), 5);
	}
	assert_true(known.values.count < MANY / 20);
	assert_int_equal(counter_values_gain(&known, 7, 1, 130), 30);
	counter_values_free(&known);
}

static void a_sample_has_the_period_that_its_counter_told_before(void **state)
{
	struct next_periods periods = {0};

	(void)state;
	assert_int_equal(next_periods_exchange(&periods, 1, 3), 3);
	for (uint64_t id = 2; id < MANY; id++) {
		assert_int_equal(next_periods_exchange(&periods, id, 500), 500);
		assert_int_equal(next_periods_exchange(&periods, 1, id + 2), id + 1);
	}
	assert_true(periods.recent.count + periods.earlier.count < MANY / 5);
	next_periods_free(&periods);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ended_threads_are_forgotten_and_living_ones_are_not),
		cmocka_unit_test(a_sample_has_the_period_that_its_counter_told_before),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
