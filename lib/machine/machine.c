#include "machine/machine.h"

#include <fnmatch.h>

#include "data_address.h"
#include "moved_text.h"

/* A task is still sampled for a moment after its exit, so the last few are kept. */
#define LINGERING_EXITS 256

struct process {
	struct address_space space;
	enum arch_id arch;
	uint32_t pid, program_module, jit_module;
	char *arguments; /* or NULL */
	size_t task_count;
	uint64_t gaps_seen, forgotten_at; /* the latter is the gap after which it started afresh */
	bool swaps_code;		  /* it has put one file's code where another's was */
	bool is_in_doubt;		  /* since a gap, and nobody has been told */
};

struct task {
	struct process *process;
	char *comm;
	uint32_t thread; /* 0 until it is asked for under this name */
	uint64_t thread_epoch;
	uint64_t exit_number, exit_time; /* 0 while it lives */
	uint64_t gaps_seen;
};

struct machine {
	struct recording *recording;
	struct host *host;
	struct mapped_modules modules;
	struct map processes, tasks; /* by pid and by tid */
	struct address_space kernel;
	uint32_t exited_tids[LINGERING_EXITS];
	uint64_t exit_count, thread_epoch;
	uint64_t gap_count, last_certain_gap; /* gaps are numbered from 1 */
};

struct machine *machine_create(struct recording *recording, struct object_store *store,
			       struct host *host, enum arch_id arch)
{
	struct machine *machine = NEW(struct machine);

	machine->recording = recording;
	machine->host = host;
	machine->modules = (struct mapped_modules){
		.recording = recording, .store = store, .host = host, .arch = arch};
	return machine;
}

static void start_jit(struct machine *machine, struct process *process)
{
	struct module jit = {.kind = MODULE_JIT, .arch = process->arch, .pid = process->pid};

	process->jit_module = recording_add_module(machine->recording, &jit);
	if (machine->host->notice_jit)
		machine->host->notice_jit(machine->host, process->jit_module, NULL);
}

/* A runtime tells of its jitdump file by mapping it. */
static void notice_jit_dump(struct machine *machine, struct process *process,
			    const struct raw_mapping *mapping)
{
	if (!machine->host->notice_jit || fnmatch("*/jit-[0-9]*.dump", mapping->path, 0))
		return;
	if (!process->jit_module)
		start_jit(machine, process);
	machine->host->notice_jit(machine->host, process->jit_module, mapping);
}

static void add_mapping(struct machine *machine, struct process *process, struct mapping mapping)
{
	if (!mapping.module && !process->jit_module)
		start_jit(machine, process);
	if (!mapping.module)
		mapping.module = process->jit_module;
	address_space_map(&process->space, &mapping);
}

static void start_image(struct process *process)
{
	address_space_free(&process->space);
	process->arch = ARCH_UNKNOWN;
	process->program_module = process->jit_module = 0;
	free(TAKE(process->arguments));
}

/* A 32-bit ARM kernel gives every user process this page, and tells of it in no record. */
static void add_vectors(struct machine *machine, struct process *process)
{
	struct record vectors = {.type = RECORD_MAPPING,
				 .pid = process->pid,
				 .mapping = {.start = VECTORS_ADDRESS,
					     .size = VECTORS_SIZE,
					     .path = "[vectors]",
					     .executable = true}};

	add_mapping(machine, process, mapped_module(&machine->modules, &vectors, ARCH_ARM));
}

/* An earlier process of this pid lives on, nameless, until its last task is forgotten. */
static struct process *new_process(struct machine *machine, uint32_t pid)
{
	struct process *process = NEW(struct process);

	process->pid = pid;
	process->gaps_seen = machine->gap_count;
	process->is_in_doubt = machine->gap_count;
	map_set_pointer(&machine->processes, pid, process);
	return process;
}

static void release_process(struct process *process)
{
	if (--process->task_count)
		return;
	address_space_free(&process->space);
	free(process->arguments);
	free(process);
}

static void destroy_task(void *task)
{
	release_process(((struct task *)task)->process);
	free(((struct task *)task)->comm);
	free(task);
}

static void forget_task(struct machine *machine, uint32_t tid)
{
	struct task *task = map_get_pointer(&machine->tasks, tid);

	if (!task)
		return;

	struct process *process = task->process;

	if (process->task_count == 1 &&
	    map_get_pointer(&machine->processes, process->pid) == process)
		map_set(&machine->processes, process->pid, 0);
	map_set(&machine->tasks, tid, 0);
	destroy_task(task);
}

static char *copy_of(const char *text)
{
	return text ? must_strdup(text) : NULL;
}

static struct task *new_task(struct machine *machine, struct process *process, uint32_t tid,
			     const char *comm)
{
	struct task *task = NEW(struct task);

	*task = (struct task){
		.process = process, .comm = copy_of(comm), .gaps_seen = machine->gap_count};
	process->task_count++;
	forget_task(machine, tid);
	map_set_pointer(&machine->tasks, tid, task);
	return task;
}

/* Whether the host shows the code of each of the process's files where it was. */
static bool has_same_files(const struct machine *machine, const struct process *process)
{
	/* One that swaps its libraries may have swapped them back. */
	if (!machine->host->read_maps || process->swaps_code)
		return false;

	AUTO_MAPS struct process_maps maps = machine->host->read_maps(process->pid);

	array_for_each(mapping, &process->space) {
		const struct module *module = recording_module(machine->recording, mapping->module);
		const struct raw_mapping *now = process_maps_find(&maps, mapping->start);

		if (module->kind == MODULE_FILE && mapping->executable &&
		    !(now && mapped_paths_match(now->path, module->path)))
			return false;
	}
	return maps.count;
}

/* The task may have become another program in a gap, and no name is better than a wrong one. */
static struct task *catch_up(const struct machine *machine, struct task *task)
{
	struct process *process = task->process;

	if (!process->pid)
		return task;
	if (process->gaps_seen < machine->last_certain_gap ||
	    (process->gaps_seen < machine->gap_count && !has_same_files(machine, process))) {
		start_image(process);
		process->forgotten_at = machine->gap_count;
	}
	if (task->gaps_seen < process->forgotten_at) {
		free(TAKE(task->comm));
		task->thread = 0;
	}
	process->is_in_doubt |= process->gaps_seen < machine->gap_count;
	task->gaps_seen = process->gaps_seen = machine->gap_count;
	return task;
}

static struct task *find_task(struct machine *machine, uint32_t pid, uint32_t tid)
{
	struct task *task = map_get_pointer(&machine->tasks, tid);
	struct process *process = map_get_pointer(&machine->processes, pid);

	if (!task || task->process != process)
		task = new_task(machine, process ? process : new_process(machine, pid), tid,
				pid ? NULL : "swapper");
	return catch_up(machine, task);
}

/* The child writes a JIT map of its own, so the parent's must not name what it compiles. */
static void inherit_mappings(struct machine *machine, const struct process *parent,
			     struct process *child)
{
	child->arch = parent->arch;
	child->swaps_code = parent->swaps_code;
	child->program_module = parent->program_module;
	child->arguments = copy_of(parent->arguments);
	child->is_in_doubt = parent->is_in_doubt || (machine->gap_count && !parent->space.count);
	array_for_each(mapping, &parent->space) {
		struct mapping copy = *mapping;

		if (copy.module == parent->jit_module)
			copy.module = 0;
		add_mapping(machine, child, copy);
	}
}

static void apply_fork(struct machine *machine, const struct record *record)
{
	const struct task *parent =
		find_task(machine, record->fork.parent_pid, record->fork.parent_tid);
	struct process *process = parent->process;

	if (record->pid != record->fork.parent_pid) {
		process = new_process(machine, record->pid);
		inherit_mappings(machine, parent->process, process);
	}
	new_task(machine, process, record->tid, parent->comm);
}

static void apply_comm(struct machine *machine, const struct record *record)
{
	struct task *task = find_task(machine, record->pid, record->tid);

	free(task->comm);
	/* A thread that calls exec takes the place of the leader, which has just exited. */
	*task = (struct task){.process = task->process,
			      .comm = must_strdup(record->comm.name),
			      .gaps_seen = task->gaps_seen};
	if (!record->comm.is_exec)
		return;
	start_image(task->process);
	task->process->is_in_doubt = task->process->swaps_code = false;
	if (machine->host->read_arguments)
		task->process->arguments = machine->host->read_arguments(machine->host, record);
}

static void apply_exit(struct machine *machine, const struct record *record)
{
	uint32_t *slot = &machine->exited_tids[machine->exit_count % LINGERING_EXITS];
	struct task *oldest = map_get_pointer(&machine->tasks, *slot);

	machine->exit_count++;
	if (oldest && oldest->exit_number &&
	    oldest->exit_number + LINGERING_EXITS == machine->exit_count)
		forget_task(machine, *slot);
	*slot = record->tid;

	struct task *task = find_task(machine, record->pid, record->tid);

	task->exit_number = machine->exit_count;
	task->exit_time = record->time;
}

static bool replaces_code(const struct machine *machine, const struct process *process,
			  const struct mapping *mapping)
{
	const struct mapping *old = address_space_find(&process->space, mapping->start);

	return old && old->executable && old->module != mapping->module &&
	       recording_module(machine->recording, old->module)->kind == MODULE_FILE;
}

static void apply_mapping(struct machine *machine, const struct record *record)
{
	if (record->mapping.in_kernel) {
		struct mapping mapping = mapped_module(&machine->modules, record, ARCH_UNKNOWN);

		address_space_map(&machine->kernel, &mapping);
		return;
	}

	struct process *process = find_task(machine, record->pid, record->tid)->process;
	struct mapping mapping = mapped_module(
		&machine->modules, record, process->arch ? process->arch : machine->modules.arch);
	const struct module *module = recording_module(machine->recording, mapping.module);

	if (!process->space.count && machine->modules.arch == ARCH_ARM)
		add_vectors(machine, process);
	if (module->kind == MODULE_FILE && mapping.executable) {
		process->arch = process->arch ?: module->arch;
		process->program_module = process->program_module ?: mapping.module;
		process->swaps_code |= replaces_code(machine, process, &mapping);
	}

	struct mapping text = {0};

	if (mapping.executable && (!mapping.module || module->has_file_offsets))
		text = moved_text_find(&machine->modules, &process->space, process->program_module,
				       record);
	if (text.start != mapping.start || text.end != mapping.end)
		add_mapping(machine, process, mapping);
	address_space_map(&process->space, &text);
	notice_jit_dump(machine, process, &record->mapping);
}

static void apply_gap(struct machine *machine, const struct record *record)
{
	machine->gap_count++;
	if (record->gap_is_certain)
		machine->last_certain_gap = machine->gap_count;
}

void machine_prepare(struct machine *machine, struct record *record)
{
	if (record->type == RECORD_MAPPING && mapping_kind(&record->mapping) == MODULE_FILE)
		record->mapping.module = mapped_file(&machine->modules, record);
}

void machine_apply(struct machine *machine, const struct record *record)
{
	if (record->type == RECORD_MAPPING)
		apply_mapping(machine, record);
	else if (record->type == RECORD_COMM)
		apply_comm(machine, record);
	else if (record->type == RECORD_FORK)
		apply_fork(machine, record);
	else if (record->type == RECORD_EXIT)
		apply_exit(machine, record);
	else if (record->type == RECORD_GAP)
		apply_gap(machine, record);
}

static uint32_t thread_of(struct machine *machine, struct task *task, uint32_t tid)
{
	const struct process *process = task->process;

	if (!task->thread || task->thread_epoch != machine->thread_epoch)
		task->thread = recording_add_thread_copy(
			machine->recording,
			&(struct thread){task->comm, process->pid, tid, process->arguments});
	task->thread_epoch = machine->thread_epoch;
	return task->thread;
}

uint32_t machine_thread(struct machine *machine, uint32_t pid, uint32_t tid)
{
	return thread_of(machine, find_task(machine, pid, tid), tid);
}

struct task_state machine_task(struct machine *machine, uint32_t pid, uint32_t tid)
{
	struct task *task = find_task(machine, pid, tid);
	bool is_in_doubt = task->process->is_in_doubt;

	task->process->is_in_doubt = false;
	return (struct task_state){thread_of(machine, task, tid), &task->process->space,
				   task->process->jit_module, is_in_doubt};
}

const struct address_space *machine_kernel_space(const struct machine *machine)
{
	return &machine->kernel;
}

uint32_t machine_locate_data(struct machine *machine, const struct address_space *space,
			     uint64_t runtime_addr)
{
	return data_address_locate(&machine->modules, space, runtime_addr);
}

void machine_forget_threads(struct machine *machine)
{
	machine->thread_epoch++;
}

static void mark_space(const struct address_space *space, bool *keep)
{
	array_for_each(mapping, space)
		keep[mapping->module] = true;
}

void machine_mark_modules(struct machine *machine, uint64_t time, bool *keep)
{
	for (size_t i = 0; i < LINGERING_EXITS; i++) {
		const struct task *task = map_get_pointer(&machine->tasks, machine->exited_tids[i]);

		if (task && task->exit_number && task->exit_time < time)
			forget_task(machine, machine->exited_tids[i]);
	}
	for (size_t i = 0; i < machine->tasks.capacity; i++) {
		const struct map_slot *slot = &machine->tasks.slots[i];
		const struct task *task =
			slot->value ? map_get_pointer(&machine->tasks, slot->key) : NULL;

		if (!task)
			continue;
		mark_space(&task->process->space, keep);
		keep[task->process->jit_module] = true;
	}
	mark_space(&machine->kernel, keep);
	mapped_modules_mark(&machine->modules, keep);
}

void machine_forget_modules(struct machine *machine, const bool *keep)
{
	mapped_modules_forget(&machine->modules, keep);
	machine_forget_threads(machine);
}

void machine_destroy(struct machine *machine)
{
	map_free(&machine->tasks, destroy_task);
	map_free(&machine->processes, NULL);
	address_space_free(&machine->kernel);
	mapped_modules_free(&machine->modules);
	free(machine);
}
