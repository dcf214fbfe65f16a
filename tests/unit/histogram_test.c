#include "profile/histogram.h"

#include "base/buffer.h"
#include "base/limits.h"
#include "profile/call_tree.h"
#include "support/made_profile.h"
#include "support/unit.h"

static struct histogram *by(struct profile *profile, unsigned keys, bool inclusive)
{
	return histogram_create(profile,
				&(struct histogram_options){.keys = keys, .inclusive = inclusive});
}

static struct value at(const struct histogram *histogram, size_t index, enum field field)
{
	assert_true(index < histogram->rows.count);
	return row_value(histogram, &histogram->rows.items[index], field);
}

static void ties_sort_by_name_then_address(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made_samples(made, "b", 2);
	made_samples(made, "a", 2);
	made_samples(made, "Z", 2);
	made_samples(made, "hot", 3);
	made->next_address = 0x500;
	made_module(made, "/none/lib.so", 2);
	made_samples(made, "a", 2);
	AUTO(histogram) *histogram = by(made_finish(made), BIT(KEY_SYMBOL), false);
	const char *const expected[] = {"hot", "Z", "a", "a", "b"};

	for (size_t i = 0; i < COUNT_OF(expected); i++)
		assert_string_equal(at(histogram, i, FIELD_SYMBOL).text, expected[i]);
	assert_int_equal(at(histogram, 2, FIELD_SYMBOL_ADDRESS).number, 0x500);
}

enum {
	FUNCTIONS = 6,
	THREADS = 3
};

static void inclusive_weights_equal_a_count_of_each_stack(void **state)
{
	AUTO(made_profile) *made = made_profile_create();
	uint64_t seed = 7, expected[THREADS][FUNCTIONS] = {0};

	(void)state;
	for (int i = 0; i < 2000; i++) {
		uint32_t stack = i % 5 ? STACK_COMPLETE : STACK_NO_RULE, seen = 0;
		uint32_t thread = random_below(&seed, THREADS);

		for (unsigned depth = 1 + random_below(&seed, 7); depth--;) {
			unsigned function = random_below(&seed, FUNCTIONS);

			stack = made_call(made, stack, (char[]){'a' + function, 0},
					  depth ? LOCATION_RETURN : LOCATION_PC);
			seen |= BIT(function);
		}
		made->sample.period = 1 + random_below(&seed, UINT64_C(1) << 40);
		made_thread(made, 100, thread, "app");
		made_samples_at(made, stack, 1);
		for (unsigned function = 0; function < FUNCTIONS; function++)
			expected[thread][function] +=
				seen & BIT(function) ? made->sample.period : 0;
	}
	AUTO(histogram) *histogram = by(made_finish(made), BIT(KEY_SYMBOL) | BIT(KEY_TID), true);

	assert_int_equal(histogram->rows.count, THREADS * FUNCTIONS);
	for (size_t i = 0; i < histogram->rows.count; i++)
		assert_int_equal(histogram->rows.items[i].inclusive,
				 expected[at(histogram, i, FIELD_TID).number]
					 [at(histogram, i, FIELD_SYMBOL).text[0] - 'a']);
}

static void a_process_goes_by_its_main_threads_latest_name(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made_samples(made, "f", 1);
	made_thread(made, 100, 100, "renamed");
	made_samples(made, "f", 1);
	made_thread(made, 100, 101, "worker");
	made_samples(made, "f", 5);
	AUTO(histogram) *processes = by(made_finish(made), BIT(KEY_PID), false);
	AUTO(histogram) *threads = by(made->profile, BIT(KEY_TID), false);
	AUTO(histogram) *names = by(made->profile, BIT(KEY_COMM), false);

	assert_int_equal(processes->rows.count, 1);
	assert_string_equal(at(processes, 0, FIELD_COMM).text, "renamed");
	assert_int_equal(threads->rows.count, 2);
	assert_int_equal(names->rows.count, 3);
}

static void a_process_goes_by_the_heaviest_program_that_it_ran(void **state)
{
	static const struct {
		struct thread thread;
		unsigned samples;
	} parts[] = {{{"shim", 7, 7, "shim python"}, 2},
		     {{"python", 7, 8, "python app.py"}, 50},
		     {{"true", 7, 7, "true"}, 1}};
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		made->sample.thread =
			recording_add_thread_copy(made->profile->recording, &parts[i].thread);
		made_samples(made, "f", parts[i].samples);
	}
	AUTO(histogram) *processes = by(made_finish(made), BIT(KEY_PID), false);

	assert_string_equal(at(processes, 0, FIELD_COMM).text, "python");
}

static void cards_list_their_functions_and_give_the_working_set(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made_samples(made, "a", 4);
	made_samples(made, "b", 5);
	made_samples(made, "c", 10);
	made_samples(made, "d", 40);
	made_samples(made, "e", 40);
	made->next_address = 0x9000;
	made_samples(made, "f", 1);
	AUTO(histogram) *cards = by(made_finish(made), BIT(KEY_CARD), false);

	assert_int_equal(at(cards, 0, FIELD_CARD).number, 0x1200);
	assert_int_equal(cards->rows.items[0].symbols.count, 2);
	assert_string_equal(cards->rows.items[0].symbols.items[0], "d");
	histogram_sort_by_address(cards);
	assert_int_equal(at(cards, 0, FIELD_CARD).number, 0x1000);
	assert_int_equal(histogram_rows_holding(cards, 50), 1);
	assert_int_equal(histogram_rows_holding(cards, 90), 2);
	assert_int_equal(histogram_rows_holding(cards, 99), 3);
	assert_int_equal(histogram_rows_holding(cards, 100), 4);
}

/* Each node as "depth name samples/self". */
static void assert_tree(struct profile *profile, struct call_tree_options options,
			const char *expected)
{
	AUTO(call_tree) *tree = call_tree_create(profile, &options);
	AUTO_BUFFER struct buffer text = {0};

	for (uint32_t index = 0; (index = call_tree_next(tree, index, true));) {
		const struct call_node *node = call_tree_node(tree, index);

		buffer_printf(&text, "%u %s %u/%u, ", node->depth, node->name,
			      (unsigned)node->samples, (unsigned)node->self_samples);
	}
	assert_string_equal(buffer_text(&text), expected);
}

static void trees_merge_stacks_from_either_end(void **state)
{
	AUTO(made_profile) *made = made_profile_create();

	(void)state;
	made_samples(made, "main>light>leaf", 2);
	made_samples(made, "main>heavy>leaf", 6);
	made_samples(made, "main", 1);
	made_samples(made, ">leaf", 3);
	struct profile *profile = made_finish(made);

	assert_tree(profile, (struct call_tree_options){0},
		    "1 main 9/1, 2 heavy 6/0, 3 leaf 6/6, 2 light 2/0, 3 leaf 2/2, 1 [truncated] "
		    "3/0, 2 leaf 3/3, ");
	assert_tree(profile, (struct call_tree_options){.bottom_up = true},
		    "1 leaf 11/0, 2 heavy 6/0, 3 main 6/6, 2 [truncated] 3/3, 2 light 2/0, 3 main "
		    "2/2, 1 main 1/1, ");
	assert_tree(profile,
		    (struct call_tree_options){.bottom_up = true, .min_weight = 6 * MADE_PERIOD},
		    "1 leaf 11/0, 2 heavy 6/0, 3 main 6/6, ");
	assert_tree(profile,
		    (struct call_tree_options){.by_comm = true, .min_weight = 7 * MADE_PERIOD},
		    "1 app 12/0, 2 main 9/1, ");
}

static void the_deepest_recursion_counts_once(void **state)
{
	AUTO(made_profile) *made = made_profile_create();
	uint32_t stack = STACK_COMPLETE;

	(void)state;
	for (int depth = 1; depth <= LIMIT_STACK_DEPTH; depth++) {
		made_samples_at(made, made_call(made, stack, "again", LOCATION_PC), 1);
		stack = made_call(made, stack, "again", LOCATION_RETURN);
	}
	AUTO(histogram) *histogram = by(made_finish(made), BIT(KEY_SYMBOL), true);
	AUTO(call_tree) *tree = call_tree_create(made->profile, &(struct call_tree_options){0});

	assert_int_equal(histogram->rows.count, 1);
	assert_int_equal(histogram->rows.items[0].inclusive, LIMIT_STACK_DEPTH * MADE_PERIOD);
	assert_int_equal(call_tree_node(tree, tree->nodes.count - 1)->depth, LIMIT_STACK_DEPTH);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ties_sort_by_name_then_address),
		cmocka_unit_test(inclusive_weights_equal_a_count_of_each_stack),
		cmocka_unit_test(a_process_goes_by_its_main_threads_latest_name),
		cmocka_unit_test(a_process_goes_by_the_heaviest_program_that_it_ran),
		cmocka_unit_test(cards_list_their_functions_and_give_the_working_set),
		cmocka_unit_test(trees_merge_stacks_from_either_end),
		cmocka_unit_test(the_deepest_recursion_counts_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
