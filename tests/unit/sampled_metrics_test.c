#include "profile/sampled_metrics.h"

#include <math.h>

#include "support/made_profile.h"
#include "support/unit.h"

#define CORTEX_A55 0x412fd050
#define NEOVERSE_V2 0x410fd4f0

static void add(struct made_profile *made, const char *event, const char *function, unsigned count)
{
	struct recording *recording = made->profile->recording;
	uint32_t index = 0;

	while (index < recording->events.count &&
	       strcmp(recording->events.items[index].name, event) != 0)
		index++;
	if (index == recording->events.count)
		made_event(made, event);
	made->sample.event = index;
	made_samples(made, function, count);
}

static void set_time(struct made_profile *made, uint64_t enabled_ns, uint64_t running_ns)
{
	made->profile->recording->events.items[made->sample.event].totals =
		(struct event_totals){.enabled_ns = enabled_ns, .running_ns = running_ns};
}

static void set_cpus(struct made_profile *made, const struct core_type *cpus, size_t count)
{
	struct recording *recording = made->profile->recording;

	recording_set_cpus(recording, recording->runs.items, cpus, count);
	made->sample.cpu = 0;
}

/* Of the function's heaviest row that has one. */
static double value_of(struct profile *view, const char *group, const char *metric,
		       const char *function)
{
	AUTO(sampled_metrics) *metrics = NULL;

	assert_no_error(
		sampled_metrics_create(view, &(struct metric_choice){.text = group}, &metrics));

	AUTO(histogram) *rows = histogram_create(
		view,
		&(struct histogram_options){.keys = BIT(KEY_SYMBOL) | sampled_metrics_keys(metrics),
					    .all_events = true});

	array_for_each(row, &rows->rows) {
		double value = sampled_row_estimate(metrics, metric_kind_named(metric), row).value;

		if (!strcmp(profile_symbol(view, row->location)->name, function) && !isnan(value))
			return value;
	}
	return NAN;
}

#define assert_near(value, wanted) assert_true(fabs((value) - (wanted)) < 1e-6)

static void each_function_has_its_own_ratio_or_none(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	add(made, "cycles", "slow", 400);
	add(made, "cycles", "fast", 100);
	add(made, "cycles", "rare", 29);
	add(made, "inst_retired", "slow", 100);
	add(made, "inst_retired", "fast", 250);
	add(made, "inst_retired", "rare", 29);
	add(made, "l1d_cache_refill", "slow", 7);

	struct profile *view = made_finish(made);

	assert_near(value_of(view, "cache", "ipc", "slow"), 0.25);
	assert_near(value_of(view, "cache", "ipc", "fast"), 2.5);
	assert_near(value_of(view, "cache", "l1d-mpki", "slow"), 70);
	assert_near(value_of(view, "cache", "l1d-mpki", "fast"), 0);
	assert_true(isnan(value_of(view, "cache", "ipc", "rare")));
	assert_true(isnan(value_of(view, "cache", "l1d-mpki", "rare")));
}

static void events_that_took_turns_are_scaled(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	add(made, "cycles", "work", 400);
	set_time(made, 1000, 800);
	add(made, "instructions", "work", 100);
	set_time(made, 1000, 250);
	assert_near(value_of(made_finish(made), "ipc", "ipc", "work"), 0.8);
}

static void slots_are_shared_out_by_the_recorded_core(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	set_cpus(made, &(struct core_type){.midr = NEOVERSE_V2}, 1);
	add(made, "cycles", "work", 1000);
	add(made, "r3d", "work", 4000);
	add(made, "br_mis_pred", "work", 10);
	add(made, "cycles", "noisy", 31);
	add(made, "r3d", "noisy", 200);

	struct profile *view = made_finish(made);

	assert_near(value_of(view, "topdown", "backend-bound", "work"), 47);
	assert_true(isnan(value_of(view, "topdown", "backend-bound", "noisy")));
}

static void each_kind_of_core_has_its_own_formulas_and_events(void **state)
{
	static const struct core_type cpus[] = {{0, "armv8_little", CORTEX_A55, 0},
						{1, "armv8_big", NEOVERSE_V2, 0}};
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	set_cpus(made, cpus, COUNT_OF(cpus));
	add(made, "cycles", "work", 3000);
	add(made, "armv8_little/cycles/", "work", 1000);
	set_time(made, 500, 500);
	add(made, "armv8_little/stall_backend/", "work", 200);
	set_time(made, 250, 250);
	made->sample.cpu = 1;
	add(made, "cycles", "work", 2000);
	add(made, "armv8_big/cycles/", "work", 2000);
	add(made, "armv8_big/stall_slot_backend/", "work", 4000);

	struct profile *view = made_finish(made);

	assert_near(value_of(view, "topdown", "backend-stall-share", "work"), 40);
	assert_near(value_of(view, "topdown", "backend-bound", "work"), 25);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_function_has_its_own_ratio_or_none),
		cmocka_unit_test(events_that_took_turns_are_scaled),
		cmocka_unit_test(slots_are_shared_out_by_the_recorded_core),
		cmocka_unit_test(each_kind_of_core_has_its_own_formulas_and_events),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
