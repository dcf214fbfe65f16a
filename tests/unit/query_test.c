/* Views of a profile that is still growing. */
#include "base/clock.h"
#include "profile/histogram.h"
#include "support/made_profile.h"
#include "support/unit.h"

static struct profile *view_of(const struct profile *profile, const struct filter *filter)
{
	struct profile *view = NULL;

	assert_no_error(profile_query(profile, &(struct query){.filter = filter}, &view));
	return view;
}

static void a_view_stays_as_it_was_while_the_profile_grows(void **state)
{
	AUTO(made_profile) *made = made_profile_create();
	struct filter all = {0};

	(void)state;
	array_push(&made->filter.symbols, "b");
	made_samples(made, "main>a", 3);
	AUTO(profile) *early = view_of(made->profile, &all);
	AUTO(profile) *none = view_of(made->profile, &made->filter);

	made_samples(made, "main>b", 4);
	made_samples(made, "main>a", 1);
	AUTO(profile) *late = view_of(made->profile, &all);
	AUTO(profile) *narrowed = view_of(late, &made->filter);

	assert_int_equal(early->totals.items[0].samples, 3);
	assert_int_equal(early->tallies.items[0].samples, 3);
	assert_int_equal(none->totals.items[0].kept_samples, 0);
	assert_int_equal(late->totals.items[0].kept_samples, 8);
	assert_int_equal(narrowed->totals.items[0].kept_samples, 4);
	assert_int_equal(narrowed->totals.items[0].samples, 8);
}

static void a_span_of_time_is_whole_quanta_without_samples(void **state)
{
	AUTO(made_profile) *made =
		made_profile_with((struct profile_options){.time_quantum = 10 * NS_PER_MS});

	(void)state;
	made_samples(made, "main>a", 15); /* one each millisecond */
	made_samples(made, "main>b", 12);
	assert_no_error(filter_set_time(&made->filter, "+12ms,"));
	AUTO(histogram) *rows = histogram_create(
		made_finish(made),
		&(struct histogram_options){.keys = BIT(KEY_TIME) | BIT(KEY_SYMBOL)});
	static const uint64_t expected[][2] = {{10, 5}, {10, 5}, {20, 7}};

	histogram_sort_by_leading_key(rows);
	assert_int_equal(rows->rows.count, COUNT_OF(expected));
	for (size_t i = 0; i < COUNT_OF(expected); i++) {
		assert_int_equal(rows->rows.items[i].tally->slice, expected[i][0] * NS_PER_MS);
		assert_int_equal(rows->rows.items[i].samples, expected[i][1]);
	}
}

static void rows_can_hold_every_event(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made_samples(made, "main>a", 3);
	made_event(made, "instructions");
	made_samples(made, "main>a", 5);
	made_samples(made, "main>b", 7);
	AUTO(histogram) *rows = histogram_create(
		made_finish(made),
		&(struct histogram_options){.keys = BIT(KEY_SYMBOL), .all_events = true});

	assert_int_equal(rows->rows.count, 2);
	assert_int_equal(rows->rows.items[0].samples, 3);
	assert_int_equal(rows->rows.items[0].by_event[1].samples, 5);
	assert_int_equal(rows->rows.items[1].samples, 0);
	assert_int_equal(rows->rows.items[1].by_event[1].weight, 7 * MADE_PERIOD);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_view_stays_as_it_was_while_the_profile_grows),
		cmocka_unit_test(a_span_of_time_is_whole_quanta_without_samples),
		cmocka_unit_test(rows_can_hold_every_event),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
