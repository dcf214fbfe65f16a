#include "base/clock.h"
#include "profile/diff.h"
// host only: its simulations take a minute in emulated soft float

#include <math.h>
#include <stdio.h>

#include "support/made_profile.h"
#include "support/unit.h"

#define FUNCTIONS 100

/* Takes over `made`. */
static void add(struct diff *diff, enum side side, struct made_profile *made)
{
	assert_no_error(diff_add_profile(diff, side, made_finish(made)));
	made_profile_destroy(made);
}

static enum gate judge(struct diff *diff, double percent)
{
	diff_finish(diff);
	diff_judge(diff, percent);
	return diff->gate;
}

static struct made_profile *run_of(unsigned leaf, unsigned other)
{
	struct made_profile *made = made_profile_create();

	made_samples(made, "main>leaf", leaf);
	made_samples(made, "main>other", other);
	return made;
}

static double uniform(uint64_t *seed)
{
	return (double)(random_next(seed) >> 11 | 1) * 0x1p-53;
}

static unsigned poisson(uint64_t *seed, double mean)
{
	unsigned count = 0;

	while ((mean += log(uniform(seed))) > 0)
		count++;
	return count;
}

/* Function N has 1/N of the first one's weight, as in many real profiles. */
static struct made_profile *draw(uint64_t *seed, double first_mean, double growth_of_first)
{
	struct made_profile *made = made_profile_create();

	for (unsigned i = 1; i <= FUNCTIONS; i++) {
		char name[32];

		snprintf(name, sizeof(name), "caller%u>f%u", i, i);
		made_samples(made, name,
			     poisson(seed, first_mean / i * (i == 1 ? growth_of_first : 1)));
	}
	return made;
}

/* With a limit of 0, only the test against noise stands between a pair and a false alarm. */
static unsigned false_alarms(unsigned pairs, unsigned old_runs, unsigned new_runs, double drift)
{
	uint64_t seed = 2026;
	unsigned alarms = 0;

	while (pairs--) {
		AUTO(diff) *diff = diff_create("old", "new", true);

		for (unsigned run = 0; run < old_runs + new_runs; run++)
			add(diff, run >= old_runs,
			    draw(&seed, 100 * (1 + drift * (uniform(&seed) - uniform(&seed))), 1));
		alarms += judge(diff, 0) == GATE_FAIL;
	}
	return alarms;
}

static void one_distribution_raises_under_1_percent_false_alarms(void **state)
{
	(void)state;
	assert_in_range(false_alarms(1000, 1, 1, 0), 0, 9);
	assert_in_range(false_alarms(300, 1, 4, 0), 0, 2);
	assert_in_range(false_alarms(300, 3, 3, 0.4), 0, 2);
}

static void thirty_percent_more_work_is_caught_and_named(void **state)
{
	uint64_t seed = 30;

	(void)state;
	for (int pair = 0; pair < 20; pair++) {
		AUTO(diff) *diff = diff_create("old", "new", true);

		add(diff, SIDE_OLD, draw(&seed, 1500, 1));
		add(diff, SIDE_NEW, draw(&seed, 1500, 1.3));
		assert_int_equal(judge(diff, 3), GATE_FAIL);
		array_for_each(row, &diff->events.items[0].symbols)
			assert_int_equal(row->failed, strcmp(row->name, "f1") == 0);
	}
}

static void errors_are_those_of_counting(void **state)
{
	AUTO(diff) *diff = diff_create("old", "new", true);

	(void)state;
	add(diff, SIDE_OLD, run_of(600, 300));
	add(diff, SIDE_NEW, run_of(900, 300));
	assert_int_equal(judge(diff, 10), GATE_FAIL);
	const struct diff_event *event = &diff->events.items[0];

	assert_int_equal(lround(event->total.change.error / MADE_PERIOD), 46);
	assert_int_equal(lround(event->symbols.items[0].change.error / MADE_PERIOD), 39);
	assert_true(warnings_have(&diff->warnings, WARNING_SINGLE_RUN));
}

/* The upper 2.5% and 0.5% points of Student's t, from its published table. */
static void the_spread_is_judged_by_students_t(void **state)
{
	static const struct {
		uint32_t degrees;
		double t, tail;
	} points[] = {{1, 12.706, 0.025},
		      {2, 9.925, 0.005},
		      {5, 2.571, 0.025},
		      {8, 3.355, 0.005},
		      {29, 2.045, 0.025}};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(points); i++) {
		uint32_t runs = points[i].degrees + 1;
		struct series series[] = {{.sum_of_squares = points[i].degrees, .runs = runs},
					  {.sum = points[i].t * sqrt(1 + 1.0 / runs), .runs = 1}};

		assert_float_equal(change_between(series).p_value, points[i].tail, 2e-5);
	}
}

static enum gate gate_of(struct made_profile *old, struct made_profile *new, double percent)
{
	AUTO(diff) *diff = diff_create("old", "new", true);

	add(diff, SIDE_OLD, old);
	add(diff, SIDE_NEW, new);
	return judge(diff, percent);
}

static void the_gate_passes_only_what_it_could_see(void **state)
{
	(void)state;
	assert_int_equal(gate_of(run_of(3000, 3000), run_of(3100, 3000), 5), GATE_PASS);
	assert_int_equal(gate_of(run_of(3000, 3000), run_of(3600, 2400), 5), GATE_PASS);
	assert_int_equal(gate_of(run_of(3000, 3000), run_of(3600, 3000), 15), GATE_PASS);
	assert_int_equal(gate_of(run_of(50, 50), run_of(50, 50), 5), GATE_INCONCLUSIVE);
	assert_int_equal(gate_of(run_of(50, 50), run_of(150, 50), 5), GATE_FAIL);
	assert_int_equal(gate_of(run_of(200, 0), run_of(250, 0), 22), GATE_INCONCLUSIVE);
	assert_int_equal(gate_of(run_of(3000, 3000), run_of(0, 0), 5), GATE_INCONCLUSIVE);
}

static void unfit_runs_are_inconclusive(void **state)
{
	(void)state;
	for (int flaw = 0; flaw < 5; flaw++) {
		struct made_profile *made = run_of(3000, 3000);
		struct run *run = &made->profile->recording->runs.items[0];
		struct event *event = &made->profile->recording->events.items[0];

		run->exit_status = flaw == 0;
		run->damaged = flaw == 1;
		event->scope = flaw == 2 ? SCOPE_USER : SCOPE_ALL;
		event->name = flaw == 3 ? "cpu-clock" : event->name;
		event->totals.lost = flaw == 4 ? 1000 : 0;
		assert_int_equal(gate_of(run_of(3000, 3000), made, 5), GATE_INCONCLUSIVE);
	}
}

static struct made_profile *build_of(const char *path, uint8_t build, const char *hot)
{
	struct made_profile *made = made_profile_create();

	made->next_address *= build;
	made_module(made, path, build);
	made_samples(made, "main>start>other", 100);
	made_samples(made, hot, 6000);
	return made;
}

static void functions_are_followed_across_builds(void **state)
{
	static const struct {
		const char *path;
		uint8_t build;
		const char *old, *new;
		enum gate gate;
	} cases[] = {
		{"/moved/renamed", 2, "?hot", "?hot", GATE_PASS},
		{"/none/v1", 3, "?hot", "?hot", GATE_PASS},
		{"/none/v1", 3, "?hot", "hot", GATE_PASS},
		{"/none/v1", 2, "?hot", "hot", GATE_PASS},
		{"/moved/v2", 3, "hot", "hot", GATE_PASS},
		{"/moved/v1", 3, "hot.isra.0", "hot.constprop.1", GATE_PASS},
		{"/moved/v2", 3, "hot", "hotter", GATE_PASS},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_int_equal(gate_of(build_of("/none/v1", 2, cases[i].old),
					 build_of(cases[i].path, cases[i].build, cases[i].new), 5),
				 cases[i].gate);
}

static struct made_profile *two_stacks(const char *first, unsigned first_count, const char *second,
				       unsigned second_count)
{
	struct made_profile *made = made_profile_create();
	static uint8_t build = 1;

	made_module(made, "/none/built", ++build);
	made_samples(made, first, first_count);
	made_samples(made, second, second_count);
	return made;
}

static void work_that_only_moved_passes(void **state)
{
	static const struct {
		const char *first;
		unsigned first_count, second_count;
		enum gate gate;
	} cases[] = {
		{"main>parse>renamed", 5000, 5000, GATE_PASS},
		{"main>parse", 5000, 5000, GATE_PASS},
		{"main>renamed>too", 5000, 5000, GATE_PASS},
		{"main>parse>renamed", 5200, 4800, GATE_PASS},
		/* The total hides these. */
		{"main>parse>scan", 6500, 3500, GATE_FAIL},
		{"main>parse>renamed", 6500, 3500, GATE_FAIL},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_int_equal(gate_of(two_stacks("main>parse>scan", 5000, "main>emit", 5000),
					 two_stacks(cases[i].first, cases[i].first_count,
						    "main>emit", cases[i].second_count),
					 5),
				 cases[i].gate);
	assert_int_equal(gate_of(two_stacks(">scan", 5000, ">emit", 5000),
				 two_stacks(">scan", 6500, ">emit", 3500), 5),
			 GATE_INCONCLUSIVE);
}

static struct made_profile *lasting(struct made_profile *made, unsigned seconds, bool is_chosen)
{
	made->profile->recording->runs.items->duration_ns = seconds * NS_PER_S;
	made->profile->recording->runs.items->duration_chosen = is_chosen;
	return made;
}

static void chosen_durations_are_compared_as_rates(void **state)
{
	(void)state;
	assert_int_equal(gate_of(lasting(run_of(2000, 2000), 1, true),
				 lasting(run_of(6000, 6000), 3, true), 10),
			 GATE_PASS);
	assert_int_equal(gate_of(lasting(run_of(6000, 6000), 3, true),
				 lasting(run_of(3000, 2000), 1, true), 10),
			 GATE_FAIL);
	assert_int_equal(gate_of(lasting(run_of(2000, 2000), 1, false),
				 lasting(run_of(6000, 6000), 3, false), 10),
			 GATE_FAIL);
}

static void a_longer_wait_is_told(void **state)
{
	(void)state;
	for (unsigned seconds = 1; seconds <= 5; seconds += 4) {
		AUTO(diff) *diff = diff_create("old", "new", false);

		add(diff, SIDE_OLD, lasting(run_of(2000, 2000), 1, false));
		add(diff, SIDE_NEW, lasting(run_of(2000, 2000), seconds, false));
		assert_int_equal(judge(diff, 10), GATE_PASS);
		assert_int_equal(warnings_have(&diff->warnings, "elapsed-grew"), seconds > 1);
	}
}

static void lost_samples_are_no_change(void **state)
{
	(void)state;
	for (unsigned lost = 0; lost <= 3000; lost += 3000) {
		AUTO(diff) *diff = diff_create("old", "new", false);
		struct made_profile *new = run_of(500, 500);

		new->profile->recording->events.items->totals.lost = lost;
		add(diff, SIDE_OLD, run_of(2000, 2000));
		add(diff, SIDE_NEW, new);
		diff_finish(diff);
		assert_int_equal(diff->events.items->total.significant, !lost);
		assert_int_equal(diff->events.items->symbols.items->significant, !lost);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_distribution_raises_under_1_percent_false_alarms),
		cmocka_unit_test(thirty_percent_more_work_is_caught_and_named),
		cmocka_unit_test(errors_are_those_of_counting),
		cmocka_unit_test(the_spread_is_judged_by_students_t),
		cmocka_unit_test(the_gate_passes_only_what_it_could_see),
		cmocka_unit_test(unfit_runs_are_inconclusive),
		cmocka_unit_test(functions_are_followed_across_builds),
		cmocka_unit_test(work_that_only_moved_passes),
		cmocka_unit_test(chosen_durations_are_compared_as_rates),
		cmocka_unit_test(a_longer_wait_is_told),
		cmocka_unit_test(lost_samples_are_no_change),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
