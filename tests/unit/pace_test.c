#include "base/clock.h"
#include "lib/capture/read/pace.h"
#include "support/unit.h"

enum {
	BURSTS = 200000,
	BURST_SAMPLES = 3
};

struct simulation {
	double weights[BURST_SAMPLES]; /* by a sample's place in its burst */
	uint64_t cost_ns;
};

/* A thread runs for three periods in every `burst_ns`, and each of its reads holds it up. */
static struct simulation simulate(uint64_t burst_ns, uint64_t read_ns)
{
	struct pace pace = {.period_ns = NS_PER_MS};
	struct simulation result = {0};

	for (uint64_t i = 0; i < (uint64_t)BURSTS * BURST_SAMPLES; i++) {
		uint64_t time = (1 + i / BURST_SAMPLES) * burst_ns + i % BURST_SAMPLES * NS_PER_MS +
				result.cost_ns;
		uint64_t cycle_end = pace.cycle.start + pace.cycle.length;

		/* A timer ends a rest, whether there are samples or not. */
		while (cycle_end <= time && duty_cycle_rest_end(&pace.cycle, cycle_end - 1) &&
		       pace_begin_cycle(&pace, cycle_end))
			cycle_end += pace.cycle.length;

		double weight = duty_cycle_weight(&pace.cycle, time);

		result.weights[i % BURST_SAMPLES] += weight;
		if (weight <= 0)
			continue;
		result.cost_ns += read_ns;
		pace_note_wake(&pace, NS_PER_MS, read_ns);
		pace_leave_out(&pace, time, time + read_ns);
		pace_begin_cycle(&pace, time + read_ns);
	}
	return result;
}

static void every_part_of_a_burst_keeps_its_weight(void **state)
{
	(void)state;
	for (uint64_t burst_ms = BURST_SAMPLES; burst_ms < 200; burst_ms = burst_ms * 2 + 2) {
		struct simulation result = simulate(burst_ms * NS_PER_MS, 200 * NS_PER_US);

		for (size_t i = 0; i < BURST_SAMPLES; i++)
			assert_in_range((uint64_t)result.weights[i], BURSTS * 98 / 100,
					BURSTS * 102 / 100);
	}
}

static void dear_reads_cost_a_busy_thread_under_two_percent(void **state)
{
	uint64_t target_ns = (uint64_t)BURSTS * BURST_SAMPLES * NS_PER_MS;

	(void)state;
	for (uint64_t read_us = 20; read_us < 700; read_us *= 2)
		assert_in_range(simulate(BURST_SAMPLES * NS_PER_MS, read_us * NS_PER_US).cost_ns,
				target_ns / 100, target_ns / 50);
}

static void cheap_reads_are_all_made(void **state)
{
	(void)state;
	assert_int_equal(simulate(BURST_SAMPLES * NS_PER_MS, 15 * NS_PER_US).cost_ns,
			 15 * NS_PER_US * BURSTS * BURST_SAMPLES);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_part_of_a_burst_keeps_its_weight),
		cmocka_unit_test(dear_reads_cost_a_busy_thread_under_two_percent),
		cmocka_unit_test(cheap_reads_are_all_made),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
