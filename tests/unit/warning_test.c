/* Warnings: their words, and how they are stored. */
#include <string.h>

#include "model/event.h"
#include "support/unit.h"

WARNING_KIND(example, WARNING_THROTTLED, ROUTINE, "{path:file} has {n:count} part{n:s}",
	     "{path} {n?has {n}{share? at {share:percent}| alone}|is empty}; wait {ns:duration}");

static void assert_words(const struct warning *warning, const char *brief, const char *text)
{
	AUTO_FREE char *short_form = warning_brief(warning), *long_form = warning_text(warning);

	assert_string_equal(short_form, brief);
	assert_string_equal(long_form, text);
}

static void figures_fill_the_words_and_stay_text(void **state)
{
	struct warnings list = {0};

	(void)state;
	WARN(&list, example, FIGURE(path, "/a/{n}"), FIGURE(n, 1234),
	     FIGURE(share, per_mille(1, 8)), FIGURE(ns, 35000000));
	WARN(&list, example, FIGURE(path, "b"), FIGURE(n, 1), FIGURE(ns, 35000000));
	WARN(&list, example, FIGURE(path, "b"), FIGURE(n, 1), FIGURE(ns, 35000000));
	WARN(&list, example, FIGURE(path, "c"), FIGURE(ns, 35000000));
	assert_int_equal(list.count, 3);
	assert_words(&list.items[0], "{n} has 1,234 parts", "/a/{n} has 1234 at 12.5%; wait 35 ms");
	assert_words(&list.items[1], "b has 1 part", "b has 1 alone; wait 35 ms");
	assert_words(&list.items[2], "c has 0 parts", "c is empty; wait 35 ms");
	warnings_free(&list);
}

static void stored_warnings_come_back_and_unknown_kinds_keep_their_code(void **state)
{
	struct warnings list = {0}, read = {0};
	AUTO_BUFFER struct buffer bytes = {0};

	(void)state;
	WARN(&list, example, FIGURE(path, "b"), FIGURE(n, 7));
	warning_encode(list.items, &bytes);
	warning_decode(&(struct cursor){.at = bytes.bytes, .left = bytes.size - 1}, &read);
	assert_int_equal(read.count, 0);
	warning_decode(&(struct cursor){.at = bytes.bytes, .left = bytes.size}, &read);
	assert_true(warnings_contain(&read, list.items));
	bytes.bytes[0] = 'E';
	warning_decode(&(struct cursor){.at = bytes.bytes, .left = bytes.size}, &read);
	assert_string_equal(read.items[1].code, WARNING_THROTTLED);
	assert_words(&read.items[1], "Example, path b, n 7",
		     "Example, path b, n 7; a newer armprof can explain this");
	warnings_free(&list);
	warnings_free(&read);
}

static void each_loss_gets_its_own_cause(void **state)
{
	struct event event = {.name = "cycles",
			      .totals = {.lost = 10, .lost_in_kernel = 3, .lost_in_queue = 7}};
	struct warnings list = {0};

	(void)state;
	event_warn_of_losses(&event, 990, &list);
	assert_null(warnings_find(&list, KIND_OF_WARNING(samples_lost)));
	assert_int_equal(
		warning_figure(warnings_find(&list, KIND_OF_WARNING(few_samples_discarded)), "lost")
			.number,
		3);
	assert_int_equal(
		warning_figure(warnings_find(&list, KIND_OF_WARNING(samples_lost_in_queue)), "lost")
			.number,
		7);
	event.totals.lost = 15;
	event_warn_of_losses(&event, 990, &list);
	assert_int_equal(
		warning_figure(warnings_find(&list, KIND_OF_WARNING(samples_lost)), "lost").number,
		5);
	warnings_free(&list);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_loss_gets_its_own_cause),
		cmocka_unit_test(figures_fill_the_words_and_stay_text),
		cmocka_unit_test(stored_warnings_come_back_and_unknown_kinds_keep_their_code),

	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
