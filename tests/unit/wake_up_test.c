/* The kernels that the suites cannot boot: with lazy preemption, and with no account of waits. */
#include <unistd.h>

#include "base/clock.h"
#include "lib/capture/read/wake_up.h"
#include "support/unit.h"

#define SAMPLE_TIME NS_PER_S
#define PROMPT (10 * NS_PER_US)
#define LATE (300 * NS_PER_US)

enum {
	ANY_FILE = 0,
	NO_FILE = -1,
	MANY = 100
};

static enum evidence judge(struct wake_up *wake_up, bool has_waited, uint64_t gap)
{
	wake_up->slept_time = SAMPLE_TIME - NS_PER_MS;
	wake_up->woken_time = SAMPLE_TIME + gap + NS_PER_US;
	wake_up->has_waited = has_waited;
	return wake_up_judge(wake_up, (uint32_t)getpid(), SAMPLE_TIME, SAMPLE_TIME + gap);
}

static void a_prompt_switch_counts_for_nothing_where_others_are_proved(void **state)
{
	struct wake_up wake_up = {.schedstat = ANY_FILE};

	(void)state;
	for (int i = 0; i < MANY; i++) {
		assert_int_equal(judge(&wake_up, false, i % 2 ? PROMPT : LATE), EVIDENCE_PROOF);
		assert_int_equal(judge(&wake_up, true, PROMPT), EVIDENCE_NONE);
	}
}

static void nor_where_most_are_late(void **state)
{
	struct wake_up wake_up = {.schedstat = ANY_FILE};

	(void)state;
	for (int i = 0; i < MANY; i++)
		assert_int_equal(judge(&wake_up, true, i % 3 ? LATE : PROMPT), EVIDENCE_NONE);
}

static void a_kernel_that_proves_none_gives_timing_alone(void **state)
{
	(void)state;
	for (int file = NO_FILE; file <= ANY_FILE; file++) {
		struct wake_up wake_up = {.schedstat = file};

		for (int i = 0; i < MANY; i++)
			assert_int_not_equal(judge(&wake_up, true, PROMPT), EVIDENCE_PROOF);
		assert_int_equal(judge(&wake_up, true, LATE), EVIDENCE_NONE);
		assert_int_equal(judge(&wake_up, true, PROMPT), EVIDENCE_TIMING);
	}
}

static void a_real_time_reader_needs_no_account_of_waits(void **state)
{
	(void)state;
	assert_int_equal(
		judge(&(struct wake_up){.schedstat = NO_FILE, .is_real_time = true}, true, PROMPT),
		EVIDENCE_PROOF);
	assert_int_equal(
		judge(&(struct wake_up){.schedstat = ANY_FILE, .is_real_time = true}, true, PROMPT),
		EVIDENCE_NONE);
}

static void a_sample_outside_the_sleep_has_no_evidence(void **state)
{
	struct wake_up wake_up = {.schedstat = ANY_FILE, .slept_time = 100, .woken_time = 200};

	(void)state;
	assert_int_equal(wake_up_judge(&wake_up, 1, 150, 160), EVIDENCE_PROOF);
	assert_int_equal(wake_up_judge(&wake_up, 1, 90, 160), EVIDENCE_NONE);
	assert_int_equal(wake_up_judge(&wake_up, 1, 210, 220), EVIDENCE_NONE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_prompt_switch_counts_for_nothing_where_others_are_proved),
		cmocka_unit_test(nor_where_most_are_late),
		cmocka_unit_test(a_kernel_that_proves_none_gives_timing_alone),
		cmocka_unit_test(a_real_time_reader_needs_no_account_of_waits),
		cmocka_unit_test(a_sample_outside_the_sleep_has_no_evidence),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
