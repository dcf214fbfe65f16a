/* Several runs in one profile. */
#include "profile/histogram.h"
#include "support/made_profile.h"
#include "support/unit.h"

static void spellings_of_one_event_are_one_event(void **state)
{
	static const struct {
		const char *a, *b;
		bool are_alike;
	} cases[] = {
		{"cpu-clock", "CPU_CLOCK", true},
		{"faults", "page-faults", true},
		{"cycles:u", "cpu-cycles:up", true},
		{"faults/period=4/", "page-faults", true},
		{"cycles", "cycles:G", false},
		{"minor-faults", "page-faults", false},
		{"sched:sched_switch", "sched:sched_wakeup", false},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO(recording) *recording = recording_create();
		uint32_t index;

		recording_add_events(recording, &(struct event){.name = cases[i].a}, 1, &index);
		recording_add_events(recording, &(struct event){.name = cases[i].b}, 1, &index);
		assert_int_equal(recording->events.count, cases[i].are_alike ? 1 : 2);
	}
	assert_true(events_are_alike(
		&(struct event){.name = "inst_spec", .type = 8, .config = 0x1b, .pmu = "armv8"},
		&(struct event){.name = "r1b", .type = 4, .config = 0x1b, .pmu = "armv8"}));
}

static void each_run_keeps_its_own_core_types(void **state)
{
	AUTO(made_profile) *made = made_profile_create();
	struct recording *recording = made->profile->recording;

	(void)state;
	recording_add_core_type(recording, 0, "a53");
	recording_add_core_type(recording, 1, "a72");
	made_samples(made, "leaf", 5);
	made->sample.run = recording_add_run(recording, &(struct run){.path = "other.data"});
	recording_add_core_type(recording, 0, "a72");
	made_samples(made, "leaf", 3);
	made->sample.run = recording_add_run(recording, &(struct run){.path = "plain.data"});
	made_samples(made, "leaf", 2);
	AUTO(histogram) *rows = histogram_create(
		made_finish(made), &(struct histogram_options){.keys = BIT(KEY_CORE_TYPE)});

	assert_int_equal(rows->rows.count, 3);
	assert_string_equal(row_value(rows, &rows->rows.items[0], FIELD_CORE_TYPE).text, "a53");
	assert_string_equal(row_value(rows, &rows->rows.items[1], FIELD_CORE_TYPE).text, "a72");
	assert_int_equal(rows->rows.items[1].samples, 3);
	assert_int_equal(row_value(rows, &rows->rows.items[2], FIELD_CORE_TYPE).kind,
			 VALUE_UNKNOWN);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spellings_of_one_event_are_one_event),
		cmocka_unit_test(each_run_keeps_its_own_core_types),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
