#include "machine/machine.h"
#include "pipeline/hosts.h"
#include "support/unit.h"

struct fixture {
	struct search_paths paths;
	struct recording *recording;
	struct object_store *store;
	struct host *host;
	struct machine *machine;
};

static int set_up(void **state)
{
	struct fixture *fixture = *state = NEW(struct fixture);

	fixture->recording = recording_create();
	fixture->store = object_store_create(fixture->recording, &fixture->paths);
	fixture->host = recorded_host_create(fixture->recording, fixture->store);
	fixture->machine =
		machine_create(fixture->recording, fixture->store, fixture->host, ARCH_ARM);
	return 0;
}

static int tear_down(void **state)
{
	struct fixture *fixture = *state;

	machine_destroy(fixture->machine);
	host_destroy(fixture->host);
	object_store_destroy(fixture->store);
	recording_destroy(fixture->recording);
	free(fixture);
	return 0;
}

static void apply(struct fixture *fixture, uint32_t pid, uint32_t tid, struct record record)
{
	record.pid = pid;
	record.tid = tid;
	machine_apply(fixture->machine, &record);
}

static void map(struct fixture *fixture, uint32_t pid, uint64_t start, const char *path)
{
	apply(fixture, pid, pid,
	      (struct record){.type = RECORD_MAPPING,
			      .mapping = {start, 0x1000, .path = path, .executable = true}});
}

static void exec(struct fixture *fixture, uint32_t pid, const char *name)
{
	apply(fixture, pid, pid, (struct record){.type = RECORD_COMM, .comm = {name, true}});
}

static void spawn(struct fixture *fixture, uint32_t parent, uint32_t pid, uint32_t tid)
{
	apply(fixture, pid, tid, (struct record){.type = RECORD_FORK, .fork = {parent, parent}});
}

static const struct module *module_at(struct fixture *fixture, uint32_t pid, uint32_t tid,
				      uint64_t address)
{
	const struct mapping *mapping =
		address_space_find(machine_task(fixture->machine, pid, tid).space, address);

	return recording_module(fixture->recording, mapping ? mapping->module : 0);
}

static void fork_copies_and_exec_clears_the_mappings(void **state)
{
	struct fixture *fixture = *state;

	exec(fixture, 10, "shell");
	map(fixture, 10, 0x8000, "/absent/shell");
	spawn(fixture, 10, 11, 11);
	map(fixture, 10, 0x9000, "/absent/later");
	assert_string_equal(module_at(fixture, 11, 11, 0x8000)->name, "shell");
	assert_string_equal(module_at(fixture, 11, 11, 0x9000)->name, "[unknown]");
	exec(fixture, 11, "app");
	assert_string_equal(module_at(fixture, 11, 11, 0x8000)->name, "[unknown]");
	map(fixture, 11, 0xa000, "/absent/app");
	assert_string_equal(module_at(fixture, 11, 11, 0xffff0fc0)->name, "[vectors]");
	assert_string_equal(module_at(fixture, 10, 10, 0x8000)->name, "shell");
}

static void a_gap_never_leaves_a_program_its_predecessors_names(void **state)
{
	struct fixture *fixture = *state;

	exec(fixture, 10, "first");
	map(fixture, 10, 0x8000, "/absent/first");
	apply(fixture, 0, 0, (struct record){.type = RECORD_GAP, .gap_is_certain = true});

	struct task_state task = machine_task(fixture->machine, 10, 10);

	assert_true(task.is_in_doubt);
	assert_null(recording_thread(fixture->recording, task.thread)->comm);
	assert_string_equal(module_at(fixture, 10, 10, 0x8000)->name, "[unknown]");
	map(fixture, 10, 0x8000, "/absent/second");
	assert_false(machine_task(fixture->machine, 10, 10).is_in_doubt);
	apply(fixture, 0, 0, (struct record){.type = RECORD_GAP});
	assert_true(machine_task(fixture->machine, 10, 10).is_in_doubt);
	assert_string_equal(module_at(fixture, 10, 10, 0x8000)->name, "[unknown]");
}

/* Process 10 is what it was, and 11 has become another program. */
static struct process_maps read_maps(uint32_t pid)
{
	struct process_maps maps = {0};

	array_push(&maps, (struct raw_mapping){0x8000, 0x1000,
					       .path = pid == 10 ? "/absent/first (deleted)"
								 : "/absent/second"});
	return maps;
}

static void after_a_possible_gap_only_confirmed_names_stay(void **state)
{
	struct fixture *fixture = *state;

	fixture->host->read_maps = read_maps;
	for (uint32_t pid = 10; pid <= 11; pid++) {
		exec(fixture, pid, "first");
		map(fixture, pid, 0x8000, "/absent/first");
	}
	apply(fixture, 0, 0, (struct record){.type = RECORD_GAP});
	assert_string_equal(module_at(fixture, 10, 10, 0x8000)->name, "first");
	assert_string_equal(module_at(fixture, 11, 11, 0x8000)->name, "[unknown]");
	assert_null(recording_thread(fixture->recording, machine_thread(fixture->machine, 11, 11))
			    ->comm);
}

static void a_process_that_swaps_libraries_keeps_no_names_over_a_gap(void **state)
{
	struct fixture *fixture = *state;

	fixture->host->read_maps = read_maps;
	exec(fixture, 10, "first");
	map(fixture, 10, 0x8000, "/absent/second");
	map(fixture, 10, 0x8000, "/absent/first");
	apply(fixture, 0, 0, (struct record){.type = RECORD_GAP});
	assert_string_equal(module_at(fixture, 10, 10, 0x8000)->name, "[unknown]");
}

static void a_reused_pid_starts_afresh(void **state)
{
	struct fixture *fixture = *state;

	exec(fixture, 10, "shell");
	spawn(fixture, 10, 11, 11);
	exec(fixture, 11, "first");
	map(fixture, 11, 0x8000, "/absent/first");
	apply(fixture, 11, 11, (struct record){.type = RECORD_EXIT});
	assert_string_equal(module_at(fixture, 11, 11, 0x8000)->name, "first");
	spawn(fixture, 10, 11, 11);
	assert_string_equal(module_at(fixture, 11, 11, 0x8000)->name, "[unknown]");
	assert_string_equal(
		recording_thread(fixture->recording, machine_task(fixture->machine, 11, 11).thread)
			->comm,
		"shell");
}

static void a_process_outlives_its_leader_and_many_other_exits(void **state)
{
	struct fixture *fixture = *state;

	exec(fixture, 10, "server");
	map(fixture, 10, 0x8000, "/absent/server");
	spawn(fixture, 10, 10, 12);
	apply(fixture, 10, 10, (struct record){.type = RECORD_EXIT});
	for (uint32_t pid = 100; pid < 2000; pid++) {
		spawn(fixture, 1, pid, pid);
		map(fixture, pid, 0x8000, "/absent/job");
		apply(fixture, pid, pid, (struct record){.type = RECORD_EXIT});
	}
	assert_string_equal(module_at(fixture, 10, 12, 0x8000)->name, "server");
	assert_string_equal(module_at(fixture, 100, 100, 0x8000)->name, "[unknown]");
}

static void each_process_has_its_own_jit_module(void **state)
{
	struct fixture *fixture = *state;

	map(fixture, 10, 0x8000, "//anon");
	spawn(fixture, 10, 11, 11);
	assert_string_equal(module_at(fixture, 11, 11, 0x8000)->name, "[jit]");
	assert_int_equal(module_at(fixture, 10, 10, 0x8000)->pid, 10);
	assert_int_equal(module_at(fixture, 11, 11, 0x8000)->pid, 11);
}

static void the_latest_mapping_owns_each_address(void **state)
{
	enum {
		SPAN = 200
	};
	uint32_t owners[SPAN] = {0};
	struct address_space space = {0};
	uint64_t seed = 4;

	(void)state;
	for (uint32_t module = 1; module < 2000; module++) {
		uint64_t start = random_below(&seed, SPAN);
		uint64_t size = random_below(&seed, module % 20 ? 12 : SPAN);
		struct mapping added = {start, MIN(start + size, SPAN), 3ULL * module, module,
					true};

		address_space_map(&space, &added);
		for (uint64_t address = 0; address < SPAN; address++) {
			const struct mapping *found = address_space_find(&space, address);

			if (address >= added.start && address < added.end)
				owners[address] = module;
			assert_int_equal(found ? found->module : 0, owners[address]);
			assert_int_equal(found ? found->bias : 0, 3ULL * owners[address]);
		}
	}
	address_space_free(&space);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(fork_copies_and_exec_clears_the_mappings, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(a_reused_pid_starts_afresh, set_up, tear_down),
		cmocka_unit_test_setup_teardown(a_gap_never_leaves_a_program_its_predecessors_names,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(after_a_possible_gap_only_confirmed_names_stay,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(
			a_process_that_swaps_libraries_keeps_no_names_over_a_gap, set_up,
			tear_down),
		cmocka_unit_test_setup_teardown(a_process_outlives_its_leader_and_many_other_exits,
						set_up, tear_down),
		cmocka_unit_test_setup_teardown(each_process_has_its_own_jit_module, set_up,
						tear_down),
		cmocka_unit_test(the_latest_mapping_owns_each_address),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
