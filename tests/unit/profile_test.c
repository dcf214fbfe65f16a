/* Filters, and the warnings that reading adds. */
#include "base/clock.h"
#include "profile/quality.h"
#include "support/made_profile.h"
#include "support/unit.h"

/* The counts are powers of two, so that a sum says which stacks were kept. */
static uint64_t kept(struct made_profile *made)
{
	made_samples(made, "main>parse>copy", 1);
	made_thread(made, 100, 101, "Web Content");
	made_samples(made, "main>draw>copy", 2);
	made_thread(made, 200, 200, "Web");
	made_samples(made, "main>_Z3addii", 4);
	made_module(made, "/none/libz.so", 2);
	made_samples(made, ">run", 8);
	return made_finish(made)->totals.items[0].kept_samples;
}

static uint64_t kept_by_name(size_t list_offset, const char *value)
{
	AUTO(made_profile) *made = made_profile_create();

	array_push((struct string_list *)(void *)((char *)&made->filter + list_offset), value);
	return kept(made);
}

#define KEPT_BY(list, value) kept_by_name(offsetof(struct filter, list), value)

static void a_value_is_a_list_only_if_it_names_nothing_whole(void **state)
{
	(void)state;
	assert_int_equal(KEPT_BY(comms, "Web Content"), 2);
	assert_int_equal(KEPT_BY(comms, "app Web"), 13);
	assert_int_equal(KEPT_BY(comms, "app, Web Content"), 3);
	assert_int_equal(KEPT_BY(symbols, "add(int, int),run"), 12);
	assert_int_equal(KEPT_BY(symbols, "add"), 4);
	assert_int_equal(KEPT_BY(symbols, "_Z3addii"), 4);
	assert_int_equal(KEPT_BY(symbols, "main"), 0);
	assert_int_equal(KEPT_BY(modules, "libz.so"), 8);
	assert_int_equal(KEPT_BY(modules, "/none/app"), 7);
}

static uint64_t kept_by_patterns(const char *focus, const char *ignore)
{
	AUTO(made_profile) *made = made_profile_create();

	if (focus)
		filter_add_pattern(&made->filter, focus, false);
	if (ignore)
		filter_add_pattern(&made->filter, ignore, true);
	return kept(made);
}

static void patterns_match_any_frame(void **state)
{
	(void)state;
	assert_int_equal(kept_by_patterns("ars|^draw$", NULL), 3);
	assert_int_equal(kept_by_patterns("main", "draw"), 5);
	assert_int_equal(kept_by_patterns("^add$", NULL), 4);
	assert_int_equal(kept_by_patterns(NULL, "truncated"), 7);
	assert_int_equal(kept_by_patterns(NULL, "cat"), 15);
}

static uint64_t kept_in(const char *span)
{
	AUTO(made_profile) *made = made_profile_create();

	made->sample.time += 999;
	assert_no_error(filter_set_time(&made->filter, span));
	return kept(made);
}

static void times_are_stamps_or_offsets(void **state)
{
	(void)state;
	assert_int_equal(kept_in(","), 15);
	assert_int_equal(kept_in("+10ms,"), 5);
	assert_int_equal(kept_in(",+0.003"), 3);
	assert_int_equal(kept_in("1.002000,1.004000"), 3);
	assert_int_equal(kept_in("1.002000,+5ms"), 3);
}

static void events_are_chosen_by_their_closest_name(void **state)
{
	const char *recorded[] = {"cycles:u", "r11/period=5/", "r11/period=7/", "page-faults"};
	struct string_list names = {recorded, COUNT_OF(recorded), 0};
	struct filter filter = {0};
	bool selected[COUNT_OF(recorded)];

	(void)state;
	array_push(&filter.events, "PAGE_FAULTS,cycles r11/period=7/");
	assert_no_error(filter_select_events(&filter, &names, selected));
	assert_memory_equal(selected, ((bool[]){true, false, true, true}), sizeof(selected));
	array_push(&filter.events, "branches");
	assert_error_says(filter_select_events(&filter, &names, selected),
			  "choose from: cycles:u, ");
	filter_free(&filter);
}

static void assert_only_warning(struct made_profile *made, const char *code, const char *part)
{
	const struct warnings *warnings = &made_finish(made)->recording->warnings;

	assert_int_equal(warnings->count, 1);
	assert_string_equal(warnings->items[0].code, code);

	AUTO_FREE char *message = warning_text(warnings->items);

	if (!strstr(message, part))
		fail_msg("no '%s' in: %s", part, message);
}

static void truncation_is_blamed_on_the_module_that_cut_most(void **state)
{
	static const struct {
		enum stack_end end;
		const char *remedy;
	} cases[] = {
		{STACK_COPY_ENDED, "--call-graph auto,65528"},
		{STACK_DEPTH_LIMIT, "--max-stack"},
		{STACK_NO_RULE, "-fasynchronous-unwind-tables"},
		{STACK_NO_FILE, "--sysroot"},
		{STACK_DROPPED, "-F"},
		{STACK_BAD_FRAME, "80.0% of stacks are complete; most others end in libz.so"},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO(made_profile) *made = made_profile_create();

		made_samples(made, "main>leaf", 160);
		made_samples(made, ">leaf", 15);
		made_module(made, "/none/libz.so", 2);
		uint32_t root = made_call(made, cases[i].end, "inflate", LOCATION_RETURN);

		made_module(made, "/none/app", 1);
		made_samples_at(made, made_call(made, root, "leaf", LOCATION_PC), 25);
		assert_only_warning(made, WARNING_TRUNCATED_STACKS, cases[i].remedy);
	}
}

static void a_larger_copy_is_not_advised_where_it_would_end_the_reads(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made->profile->recording->runs.items[0].reads_past_copy = 1;
	made_samples(made, "main>leaf", 160);
	made_samples_at(made, made_call(made, STACK_COPY_ENDED, "leaf", LOCATION_PC), 40);
	assert_only_warning(made, WARNING_TRUNCATED_STACKS, "no read gave it");
}

static void a_sound_profile_raises_nothing(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made_samples(made, "main>leaf", 2999);
	made_samples(made, ">leaf", 1);
	assert_int_equal(made_finish(made)->recording->warnings.count, 0);
	struct stack_quality quality = quality_of_stacks(made->profile, 0);

	assert_float_equal(quality_complete_percent(&quality), 99.9, 1e-4);
}

static void assert_empty_because(uint64_t duration_ns, uint64_t busy_ns, uint64_t lost,
				 const char *cause)
{
	AUTO(made_profile) *made = made_profile_create();
	struct recording *recording = made->profile->recording;

	recording->runs.items[0].duration_ns = duration_ns;
	recording->runs.items[0].user_ns = busy_ns;
	recording->events.items[0].totals.lost = lost;
	assert_only_warning(made, WARNING_FEW_SAMPLES, cause);
}

static void an_empty_profile_says_why(void **state)
{
	(void)state;
	assert_empty_because(NS_PER_S, NS_PER_MS, 0, "slept");
	assert_empty_because(NS_PER_MS, NS_PER_MS, 0, "before the first");
	assert_empty_because(NS_PER_S, NS_PER_S, 0, "did not occur often enough");
	assert_empty_because(NS_PER_S, NS_PER_S, 9, "lost");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_value_is_a_list_only_if_it_names_nothing_whole),
		cmocka_unit_test(patterns_match_any_frame),
		cmocka_unit_test(times_are_stamps_or_offsets),
		cmocka_unit_test(events_are_chosen_by_their_closest_name),
		cmocka_unit_test(truncation_is_blamed_on_the_module_that_cut_most),
		cmocka_unit_test(a_larger_copy_is_not_advised_where_it_would_end_the_reads),
		cmocka_unit_test(a_sound_profile_raises_nothing),
		cmocka_unit_test(an_empty_profile_says_why),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
