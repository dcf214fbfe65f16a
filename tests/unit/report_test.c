/* Reports of what no test machine can record, and the shortening of names. */
#include "output/report.h"

#include "base/limits.h"
#include "lib/output/text/shorten.h"
#include "support/made_profile.h"
#include "support/unit.h"

enum medium {
	ON_TERMINAL,
	IN_PIPE,
	AS_JSON
};

static char *render(struct profile *profile, struct report_options options, enum medium medium)
{
	AUTO(report) *report = report_create(profile, &options);
	struct terminal terminal = {
		.width = 80, .height = 24, .is_terminal = medium == ON_TERMINAL};
	char *text = NULL;
	size_t size = 0;

	terminal.out = open_memstream(&text, &size);
	assert_non_null(terminal.out);
	if (medium == AS_JSON)
		report_write_json(report, terminal.out);
	else
		report_print_text(report, &terminal, false);
	assert_int_equal(fclose(terminal.out), 0);
	return text;
}

static void assert_holds(const char *text, const char *part)
{
	if (!strstr(text, part))
		fail_msg("no '%s' in:\n%.3000s", part, text);
}

static void a_hybrid_system_is_shown_summed_and_by_core_type(void **state)
{
	AUTO(made_profile) *made = made_profile_create();
	struct report_options options = {VIEW_OVERVIEW, .keys = BIT(KEY_SYMBOL)};

	(void)state;
	recording_add_core_type(made->profile->recording, 0, "a53");
	recording_add_core_type(made->profile->recording, 1, "a72");
	made->profile->recording->events.items[0].imprecise = true;
	made_samples(made, "leaf", 25);
	made->sample.cpu = 1;
	made_samples(made, "leaf", 75);
	AUTO_FREE char *text = render(made_finish(made), options, ON_TERMINAL);

	assert_holds(text, "by core type: a53 25.0% (25 samples), a72 75.0% (75 samples)");
	assert_holds(text, "100.0%  100.0%  25.0%  75.0%  leaf");
	assert_holds(text, "the cause may lie a little before");

	options = (struct report_options){VIEW_HISTOGRAM, .keys = BIT(KEY_CORE_TYPE)};
	AUTO_FREE char *json = render(made->profile, options, AS_JSON);

	assert_holds(json, "{\"core_type\": \"a72\", \"samples\": 75, \"self\": 750");
	assert_holds(json, "\"self_by_core_type\": {\"a53\": 250, \"a72\": 0}");
}

static void two_files_of_one_name_are_told_apart(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made_samples(made, "leaf", 60);
	made_module(made, "/other/app", 2);
	made_samples(made, "leaf", 40);
	AUTO_FREE char *text = render(
		made_finish(made), (struct report_options){VIEW_HISTOGRAM, .keys = BIT(KEY_SYMBOL)},
		ON_TERMINAL);

	assert_holds(text, "60  /none/app ");
	assert_holds(text, "40  /other/app ");
}

static void the_deepest_stack_is_written_as_a_tree(void **state)
{
	AUTO(made_profile) *made = made_profile_create();
	uint32_t stack = STACK_COMPLETE;

	(void)state;
	for (int depth = 1; depth < LIMIT_STACK_DEPTH; depth++)
		stack = made_call(made, stack, "again", LOCATION_RETURN);
	made_samples_at(made, made_call(made, stack, "leaf", LOCATION_PC), 1);
	AUTO_FREE char *text = render(made_finish(made),
				      (struct report_options){.view = VIEW_CALLERS}, ON_TERMINAL);
	AUTO_FREE char *json =
		render(made->profile, (struct report_options){.view = VIEW_CALLEES}, AS_JSON);

	assert_holds(text, " 65535: leaf\n");
	assert_holds(json, "\"depth\": 65535, ");
}

static size_t occurrences(const char *text, const char *part)
{
	size_t count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

static char *overview_with_warnings(unsigned count, enum medium medium)
{
	AUTO(made_profile) *made = made_profile_create();

	for (char name[] = "hot_a"; name[4] <= 'z'; name[4]++)
		made_samples(made, name, 10);
	for (unsigned i = 0; i < count; i++)
		WARN(&made->profile->recording->warnings, sampling_throttled,
		     FIGURE(event, "cycles"), FIGURE(times, i));
	WARN(&made->profile->recording->warnings, clock_for_cycles, FIGURE(reason, "no PMU"));
	return render(made_finish(made),
		      (struct report_options){VIEW_OVERVIEW, .keys = BIT(KEY_SYMBOL)}, medium);
}

static void warnings_leave_the_tables_on_the_screen(void **state)
{
	(void)state;
	for (unsigned count = 0; count <= 12; count++) {
		AUTO_FREE char *shown = overview_with_warnings(count, ON_TERMINAL);
		AUTO_FREE char *piped = overview_with_warnings(count, IN_PIPE);

		const char *pcs = strstr(shown, "Hottest program counters");

		assert_int_equal(occurrences(shown, "\n"), 23);
		assert_int_equal(occurrences(piped, "\n"), 24);
		assert_in_range(occurrences(pcs, "hot_"), 4, 6);
		assert_in_range(occurrences(shown, "hot_") - occurrences(pcs, "hot_"), 9, 12);
		assert_holds(
			pcs,
			"\n2 notes: cpu-clock instead of cycles; app has no lines (-v explains)\n");
		assert_holds(piped, "(-v explains) [event-fallback] [missing-symbols]\n");
		assert_int_equal(occurrences(shown, "busy moments"), MIN(count, 2));
		if (count == 12)
			assert_holds(shown, "\n10 more warnings: sampling paused 2 times; ");
	}
}

static void eighty_columns_keep_the_module_and_start_of_a_pc(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made_module(made, "/none/libwith-a-long-name.so.1", 2);
	made->next_address = 0xffffffc012345600;
	made_samples(made, "a_function_with_a_name_that_is_long", 100);
	AUTO_FREE char *text = render(
		made_finish(made), (struct report_options){VIEW_OVERVIEW, .keys = BIT(KEY_SYMBOL)},
		ON_TERMINAL);
	const char *table = strstr(text, "Hottest program counters");

	assert_non_null(table);
	assert_holds(table, " libwith-");
	assert_holds(table, "12345600 a_function_");
	for (const char *end; (end = strchr(table, '\n')); table = end + 1)
		assert_in_range(end - table, 0, 80);
}

static bool remedy_names_the_kernels_limit(enum stack_end end, uint32_t stack_copy_size)
{
	AUTO(made_profile) *made = made_profile_create();

	made->profile->recording->runs.items[0].stack_copy_size = stack_copy_size;
	made_samples_at(made, made_call(made, end, "leaf", LOCATION_PC), 100);
	const struct warnings *warnings = &made_finish(made)->recording->warnings;

	assert_int_equal(warnings->count, 1);

	AUTO_FREE char *message = warning_text(warnings->items);

	return strstr(message, "kernel.perf_event_max_stack");
}

static void the_kernels_depth_limit_is_named_where_it_can_be_the_cause(void **state)
{
	(void)state;
	assert_true(remedy_names_the_kernels_limit(STACK_COPY_ENDED, 8192));
	assert_true(remedy_names_the_kernels_limit(STACK_COPY_ENDED, LIMIT_STACK_COPY));
	assert_true(remedy_names_the_kernels_limit(STACK_DEPTH_LIMIT, 0));
	assert_false(remedy_names_the_kernels_limit(STACK_DEPTH_LIMIT, 8192));
}

static void an_offset_stands_apart_from_a_name_that_is_an_address(void **state)
{
	(void)state;
	assert_string_equal(format_offset("leaf", 0xe9).text, "+0xe9");
	assert_string_equal(format_offset("libfoo.so+0x1230", 0xe9).text, " (+0xe9)");
}

static void names_lose_their_least_telling_parts_first(void **state)
{
	static const char method[] = "ns::Tree<int, std::less<int> >::erase(Node*, int)";
	static const struct {
		const char *text;
		size_t width;
		enum shortening how;
		const char *expected;
	} cases[] = {
		{method, 49, SHORTEN_NAME, method},
		{method, 45, SHORTEN_NAME, "ns::Tree<int, std::less<int> >::erase(..)"},
		{method, 30, SHORTEN_NAME, "ns::Tree<..>::erase(..)"},
		{method, 20, SHORTEN_NAME, "ns::Tree::erase(..)"},
		{method, 12, SHORTEN_NAME, "..erase(..)"},
		{"Set<long, long>::operator<(Set const&)", 24, SHORTEN_NAME,
		 "Set<..>::operator<(..)"},
		{"Set<long, long>::operator()(int, int)", 24, SHORTEN_NAME,
		 "Set<..>::operator()(..)"},
		{"ns::sort<int>(int*) [clone .isra.0]", 20, SHORTEN_NAME, "ns::sort(..)"},
		{"liblong-name.so.1+0x1230", 14, SHORTEN_NAME, "libl..1+0x1230"},
		{"/usr/src/app/main.c:12", 12, SHORTEN_START, "../main.c:12"},
		{"漢字漢字漢字", 7, SHORTEN_END, "漢字.."},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO_FREE char *text = shorten(cases[i].text, cases[i].width, cases[i].how);

		assert_string_equal(text, cases[i].expected);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_hybrid_system_is_shown_summed_and_by_core_type),
		cmocka_unit_test(two_files_of_one_name_are_told_apart),
		cmocka_unit_test(the_deepest_stack_is_written_as_a_tree),
		cmocka_unit_test(warnings_leave_the_tables_on_the_screen),
		cmocka_unit_test(eighty_columns_keep_the_module_and_start_of_a_pc),
		cmocka_unit_test(the_kernels_depth_limit_is_named_where_it_can_be_the_cause),
		cmocka_unit_test(an_offset_stands_apart_from_a_name_that_is_an_address),
		cmocka_unit_test(names_lose_their_least_telling_parts_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
