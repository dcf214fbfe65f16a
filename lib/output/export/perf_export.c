/* A recording keeps no mappings or renames, so each is made up just before it is needed. */
#include "output/perf_export.h"

#include <sys/stat.h>

#include "base/limits.h"
#include "machine/address_space.h"
#include "model/script_code.h"
#include "perf_placement.h"
#include "perf_tasks.h"

#define KERNEL_PID UINT32_MAX

struct exporter {
	const struct profile *profile;
	struct perf_placement *placement;
	struct perf_summary summary;
	bool has_dropped_scripts, has_jit_names;
	ARRAY(uint32_t) event_numbers; /* in the export, of each of the recording's events */
	struct task_events tasks;
	ARRAY(uint64_t) kernel_chain, user_chain;
	/* What a reader has been told so far. */
	struct perf_writer *writer;
	struct address_space kernel_space;
	struct map spaces_by_pid, threads_by_tid;
};

static void free_space(void *space)
{
	address_space_free(space);
	free(space);
}

static struct address_space *process_space(struct exporter *exporter, uint32_t pid)
{
	struct address_space *space = map_get_pointer(&exporter->spaces_by_pid, pid);

	if (!space) {
		space = NEW(struct address_space);
		map_set_pointer(&exporter->spaces_by_pid, pid, space);
	}
	return space;
}

static struct record record_before(const struct record *sample, enum record_type type)
{
	return (struct record){
		.type = type,
		.time = sample->time,
		.pid = sample->pid,
		.tid = sample->tid,
		.cpu = sample->cpu,
	};
}

static void announce_name(struct exporter *exporter, const struct record *next, uint32_t id,
			  bool is_exec)
{
	struct record comm = record_before(next, RECORD_COMM);

	comm.comm.name = recording_thread(exporter->profile->recording, id)->comm;
	comm.comm.is_exec = is_exec;
	if (comm.comm.name)
		perf_writer_put(exporter->writer, &comm);
	map_set(&exporter->threads_by_tid, next->tid, id);
}

/* A new process or program has its mappings announced anew, as does one that a reader forgot. */
static void put_task_event(struct exporter *exporter, const struct task_event *event)
{
	const struct thread *thread = recording_thread(exporter->profile->recording, event->thread);
	struct record record = {
		.type = event->change == TASK_STARTED ? RECORD_FORK : RECORD_EXIT,
		.time = event->time,
		.pid = thread->pid,
		.tid = thread->tid,
		.cpu = event->cpu,
		.fork = {event->parent_pid, event->parent_tid},
	};

	if (event->change != TASK_EXECUTED)
		perf_writer_put(exporter->writer, &record);
	if (event->change == TASK_ENDED)
		map_set(&exporter->threads_by_tid, thread->tid, 0);
	else
		announce_name(exporter, &record, event->thread, event->change == TASK_EXECUTED);
	if (thread->tid == thread->pid || event->change == TASK_EXECUTED)
		process_space(exporter, thread->pid)->count = 0;
}

static void announce_thread(struct exporter *exporter, const struct record *sample, uint32_t id)
{
	const struct recording *recording = exporter->profile->recording;
	uint32_t known = map_get(&exporter->threads_by_tid, sample->tid);

	/* Merged runs can share a thread's id, and only a fork makes a reader forget its process.
	 */
	if (known && recording_thread(recording, known)->pid != sample->pid) {
		uint32_t parent = sample->tid == sample->pid ? 0 : sample->pid;

		put_task_event(exporter, &(struct task_event){.change = TASK_STARTED,
							      .time = sample->time,
							      .thread = id,
							      .cpu = sample->cpu,
							      .parent_pid = parent,
							      .parent_tid = parent});
	} else if (known != id) {
		announce_name(exporter, sample, id, false);
	}
}

static void announce_mapping(struct exporter *exporter, const struct record *sample,
			     const struct location *location, struct address_space *space)
{
	struct record record = record_before(sample, RECORD_MAPPING);
	const struct raw_mapping *mapping = &record.mapping;

	if (!perf_placement_mapping(exporter->placement, location, &record.mapping))
		return;
	if (mapping->in_kernel) {
		record.pid = KERNEL_PID;
		record.tid = 0;
	}
	perf_writer_put(exporter->writer, &record);
	address_space_map(space, &(struct mapping){.start = mapping->start,
						   .end = mapping->start + mapping->size,
						   .module = location->module});
}

static void fill_chains(struct exporter *exporter, struct record *record, uint32_t stack)
{
	const struct recording *recording = exporter->profile->recording;
	struct address_space *user_space = process_space(exporter, record->pid);
	struct raw_sample *sample = &record->sample;

	exporter->kernel_chain.count = exporter->user_chain.count = 0;
	for (; !stack_is_empty(stack); stack = recording_stack(recording, stack)->caller) {
		/* perf knows a frame only as an address of machine code. */
		if (location_is_script(recording, recording_stack(recording, stack)->location)) {
			exporter->has_dropped_scripts = true;
			continue;
		}

		const struct location *location =
			recording_location(recording, recording_stack(recording, stack)->location);
		uint64_t address = perf_placement_address(exporter->placement, location);
		bool in_kernel = module_is_kernel(recording_module(recording, location->module));
		struct address_space *space = in_kernel ? &exporter->kernel_space : user_space;
		const struct mapping *mapped =
			address_space_find(space, address - (location->kind == LOCATION_RETURN));

		if (!mapped || mapped->module != location->module)
			announce_mapping(exporter, record, location, space);
		exporter->has_jit_names |=
			location->function &&
			recording_module(recording, location->module)->kind == MODULE_JIT;
		if (!exporter->kernel_chain.count && !exporter->user_chain.count) {
			sample->ip = address;
			sample->in_kernel = in_kernel;
		}
		if (in_kernel)
			array_push(&exporter->kernel_chain, address);
		else
			array_push(&exporter->user_chain, address);
	}
	sample->has_chain_end = stack_end_is_truncated(stack);
	sample->chain_end = stack;
	sample->kernel_chain =
		(struct chain){exporter->kernel_chain.items, exporter->kernel_chain.count};
	sample->user_chain = (struct chain){exporter->user_chain.items, exporter->user_chain.count};
}

static void put_sample(struct exporter *exporter, const struct sample *sample)
{
	const struct thread *thread =
		recording_thread(exporter->profile->recording, sample->thread);
	struct record record = {
		.type = RECORD_SAMPLE,
		.time = sample->time,
		.pid = thread->pid,
		.tid = thread->tid,
		.cpu = sample->cpu,
		.event = exporter->event_numbers.items[sample->event],
		.sample = {.period = sample->period, .data_address = sample->data_address},
	};

	announce_thread(exporter, &record, sample->thread);
	fill_chains(exporter, &record, sample->stack);
	perf_writer_put(exporter->writer, &record);
}

static void put_losses(struct exporter *exporter)
{
	for (uint32_t event = 0; event < exporter->summary.events.count; event++) {
		const struct event_totals *totals = &exporter->summary.events.items[event].totals;
		struct record record = {
			.type = RECORD_LOST,
			.time = exporter->summary.end_time,
			.event = event,
			.lost = totals->lost,
		};

		if (record.lost)
			perf_writer_put(exporter->writer, &record);
		record.type = RECORD_THROTTLE;
		/* A record for each, but never more than there are samples. */
		for (size_t i = 0; i < MIN(totals->throttles, exporter->profile->samples.count);
		     i++)
			perf_writer_put(exporter->writer, &record);
	}
}

static void produce(void *context, struct perf_writer *writer)
{
	struct exporter *exporter = context;
	const struct task_events *tasks = &exporter->tasks;
	size_t next = 0;

	exporter->writer = writer;
	array_for_each(sample, &exporter->profile->samples) {
		for (; next < tasks->count && tasks->items[next]->time <= sample->time; next++)
			put_task_event(exporter, tasks->items[next]);
		put_sample(exporter, sample);
	}
	for (; next < tasks->count; next++)
		put_task_event(exporter, tasks->items[next]);
	put_losses(exporter);
	address_space_free(&exporter->kernel_space);
	map_free(&exporter->spaces_by_pid, free_space);
	map_free(&exporter->threads_by_tid, NULL);
}

static void summarize(struct exporter *exporter)
{
	const struct profile *profile = exporter->profile;
	const struct recording *recording = profile->recording;
	struct perf_summary *summary = &exporter->summary;

	summary->run = recording->runs.items;
	summary->is_damaged = recording_is_damaged(recording);
	array_for_each(run, &recording->runs)
		summary->has_chains |= run->call_graph != CALL_GRAPH_NONE;
	for (size_t i = 0; i < recording->events.count; i++) {
		array_push(&exporter->event_numbers, summary->events.count);
		if (profile->totals.items[i].selected)
			array_push(&summary->events, recording->events.items[i]);
	}
	array_for_each(sample, &profile->samples) {
		if (sample->cpu < LIMIT_CPUS)
			summary->cpu_count = MAX(summary->cpu_count, sample->cpu + 1);
		summary->has_data_addresses |= sample->data_address != 0;
	}
	if (profile->samples.count) {
		summary->first_time = profile->samples.items[0].time;
		summary->last_time = array_last(&profile->samples)->time;
	}
	summary->end_time = MAX(summary->last_time,
				exporter->tasks.count ? (*array_last(&exporter->tasks))->time : 0);
	array_for_each(task, &exporter->tasks) {
		if (summary->cpu_count && (*task)->cpu < LIMIT_CPUS)
			summary->cpu_count = MAX(summary->cpu_count, (*task)->cpu + 1);
	}
	perf_placement_list_files(exporter->placement, summary);
}

static bool is_pipe(FILE *stream)
{
	struct stat status;

	return fstat(fileno(stream), &status) == 0 &&
	       (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

struct error *export_perf(struct profile *profile, FILE *out)
{
	if (!profile->recording->events.count)
		return error_new("the recording has no event, and a perf.data needs one");

	AUTO(perf_placement) *placement = perf_placement_create(profile->recording, profile->store);
	struct exporter exporter = {.profile = profile, .placement = placement};

	perf_tasks_select(profile, &exporter.tasks);
	summarize(&exporter);
	perf_data_write(&exporter.summary, (struct perf_source){produce, &exporter}, is_pipe(out),
			out);
	if (exporter.has_dropped_scripts)
		WARN(&profile->recording->warnings, export_lacks_scripts);
	if (exporter.has_jit_names)
		WARN(&profile->recording->warnings, export_lacks_jit_names);
	array_free(&exporter.summary.events);
	array_free(&exporter.summary.files);
	array_free(&exporter.event_numbers);
	array_free(&exporter.tasks);
	array_free(&exporter.kernel_chain);
	array_free(&exporter.user_chain);
	return NULL;
}
