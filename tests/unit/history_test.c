#include "base/clock.h"
#include "profile/filter.h"
#include "profile/history.h"
#include "profile/neighbours.h"
#include "support/unit.h"

#define SAMPLES_IN_PARCEL 2000

static const struct profile_options options = {.naming.no_inline = true};
static const struct filter all;

static struct parcel *create_parcel(uint64_t lost_so_far)
{
	struct parcel *parcel = NEW(struct parcel);
	uint32_t index;

	*parcel =
		(struct parcel){recording_create(), .duration_ns = NS_PER_S, .ends_interval = true};
	recording_add_run(parcel->recording, &(struct run){.source = RUN_LIVE});
	recording_add_events(parcel->recording,
			     &(struct event){.name = "cycles", .totals.lost = lost_so_far}, 1,
			     &index);
	return parcel;
}

/* A function for each letter, from the outermost caller on. Capitals have no name yet. */
static void add_sample(struct parcel *parcel, const char *path, uint32_t offset, uint32_t tid)
{
	struct recording *recording = parcel->recording;
	uint32_t module = recording_add_module(
		recording, &(struct module){.kind = MODULE_JIT, .serial = 1, .pid = 1});
	uint32_t stack = STACK_COMPLETE;

	for (; *path; path++) {
		char name[] = {(char)(*path | 0x20), '\0'};
		uint64_t start = (uint64_t)*name << 24;
		uint32_t location = recording_add_location(
			recording, module, start + (path[1] ? 0 : offset), LOCATION_PC);

		if (*path == *name)
			recording_location(recording, location)->function = recording_add_function(
				recording, &(struct function){module, false, start, 1 << 24, name});
		stack = recording_add_stack(recording, stack, location);
	}
	array_push(&parcel->samples,
		   (struct sample){.period = 10,
				   .thread = recording_add_thread(recording, 1, tid, "app"),
				   .stack = stack});
}

static void add_and_destroy(struct history *history, struct parcel *parcel)
{
	history_add(history, parcel);
	parcel_destroy(parcel);
}

static uint64_t calls(struct profile *view, const char *caller, const char *callee)
{
	AUTO(call_tree) *tree =
		call_tree_create(view, &(struct call_tree_options){.by_function = true});
	uint64_t weight = 0;

	for (uint32_t id = 0; id < source_functions_count(view->functions); id++) {
		if (strcmp(source_function(view->functions, id)->name, callee) != 0)
			continue;

		struct neighbours callers = neighbours_of(tree, id, true);

		array_for_each(neighbour, &callers.list)
			weight +=
				strcmp(neighbour->node->name, caller) == 0 ? neighbour->weight : 0;
		array_free(&callers.list);
	}
	return weight;
}

static void thinned_totals_stay_small_and_keep_their_shares(void **state)
{
	(void)state;
	AUTO(history) *history = history_create(&options);
	AUTO(profile) *totals = NULL;
	AUTO(profile) *recent = NULL;
	const uint32_t count = 60 * SAMPLES_IN_PARCEL;

	/* No two samples are alike, and callers are mixed at every address. */
	for (uint32_t number = 0; number < count;) {
		struct parcel *parcel = create_parcel(number / SAMPLES_IN_PARCEL * 7);

		for (int i = 0; i < SAMPLES_IN_PARCEL; i++, number++)
			add_sample(parcel, number % 4 ? "mhl" : "msl", number, number / 100);
		add_and_destroy(history, parcel);
	}
	assert_null(history_totals(history, &all, &totals));
	assert_true(history_is_thinned(history));
	assert_int_equal(totals->totals.items->samples, count);
	assert_int_equal(totals->totals.items->weight, 10 * count);
	assert_in_range(totals->recording->stacks.count, 1, count / 2);
	assert_in_range(calls(totals, "h", "l"), 10 * count / 100 * 73, 10 * count / 100 * 77);

	assert_null(history_recent(history, 1, 3, &all, &recent));
	assert_int_equal(calls(recent, "s", "l"), 10 * 3 * SAMPLES_IN_PARCEL / 4);
	assert_int_equal(recent->recording->events.items->totals.lost, 3 * 7);
	assert_int_equal(recent->recording->runs.items->duration_ns, 3 * NS_PER_S);
}

static void a_late_name_reaches_earlier_samples_but_not_a_frozen_copy(void **state)
{
	(void)state;
	AUTO(history) *history = history_create(&options);
	AUTO(history) *frozen = NULL;

	for (int second = 0; second < 8; second++) {
		AUTO(profile) *view = NULL;
		struct parcel *parcel = create_parcel(0);

		add_sample(parcel, second ? "ml" : "mL", 0, 1);
		add_and_destroy(history, parcel);
		frozen = frozen ?: history_freeze(history);
		assert_null(history_totals(history, &all, &view));
		assert_in_range(calls(view, "m", "l"), second == 7 ? 80 : 0, 80);
	}

	AUTO(profile) *then = NULL;

	assert_null(history_totals(frozen, &all, &then));
	assert_int_equal(then->totals.items->samples, 1);
}

static void a_call_counts_once_in_a_recursive_stack(void **state)
{
	(void)state;
	AUTO(history) *history = history_create(&options);
	AUTO(profile) *view = NULL;
	struct parcel *parcel = create_parcel(0);

	add_sample(parcel, "mababba", 0, 1);
	add_sample(parcel, "mb", 0, 1);
	add_and_destroy(history, parcel);
	assert_null(history_totals(history, &all, &view));
	assert_int_equal(calls(view, "a", "b"), 10);
	assert_int_equal(calls(view, "m", "b"), 10);
	assert_int_equal(calls(view, "b", "a"), 10);
	assert_int_equal(calls(view, "b", "b"), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(thinned_totals_stay_small_and_keep_their_shares),
		cmocka_unit_test(a_late_name_reaches_earlier_samples_but_not_a_frozen_copy),
		cmocka_unit_test(a_call_counts_once_in_a_recursive_stack),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
