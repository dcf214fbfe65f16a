#include "model/recording.h"
#include "support/unit.h"

static void equal_stacks_get_one_id_and_others_their_own(void **state)
{
	AUTO(recording) *recording = recording_create();
	struct map ids = {0};
	uint64_t seed = 5;

	(void)state;
	for (int chain = 0; chain < 3000; chain++) {
		uint32_t stack = random_below(&seed, STACK_END_COUNT);

		for (uint64_t depth = random_below(&seed, 9); depth; depth--) {
			uint32_t location = random_below(&seed, 3);
			uint64_t key = key_pair(stack, location), known = map_get(&ids, key);
			size_t count = recording->stacks.count;

			stack = recording_add_stack(recording, stack, location);
			assert_int_equal(stack, known ? known : count);
			map_set(&ids, key, stack);
		}
	}
	map_free(&ids, NULL);
}

static uint32_t add_build(struct recording *recording, const char *path, uint64_t code_hash)
{
	return recording_add_module(recording, &(struct module){MODULE_FILE, .path = path,
								.identity.code_hash = code_hash});
}

static void modules_join_across_runs_by_identity_alone(void **state)
{
	AUTO(recording) *recording = recording_create();

	(void)state;
	recording_add_run(recording, &(struct run){0});

	uint32_t first = add_build(recording, "/opt/app", 1);

	assert_int_not_equal(add_build(recording, "/opt/copy", 1), first);
	recording_add_run(recording, &(struct run){0});
	assert_int_equal(add_build(recording, "/srv/moved", 1), first);
	assert_int_not_equal(add_build(recording, "/opt/app", 2), first);
}

static void only_the_latest_warnings_of_each_kind_are_kept(void **state)
{
	struct warnings warnings = {0};

	(void)state;
	WARN(&warnings, never_enabled);
	for (unsigned dropped = 1; dropped <= 5; dropped++)
		WARN(&warnings, stacks_dropped, FIGURE(dropped, dropped));
	warnings_keep_latest(&warnings, 2);
	assert_int_equal(warnings.count, 3);
	assert_ptr_equal(warnings.items[0].kind, KIND_OF_WARNING(never_enabled));
	assert_int_equal(warning_figure(&warnings.items[1], "dropped").number, 4);
	warnings_free(&warnings);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(equal_stacks_get_one_id_and_others_their_own),
		cmocka_unit_test(modules_join_across_runs_by_identity_alone),
		cmocka_unit_test(only_the_latest_warnings_of_each_kind_are_kept),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
