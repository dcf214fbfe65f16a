#include "stages.h"

#include "capture/live_thread.h"
#include "following.h"
#include "jit_returns.h"
#include "kernel_frames.h"
#include "live_reads.h"
#include "pipeline/order.h"
#include "stack_builder.h"
#include "stack_holes.h"
#include "wall/wall_clock.h"

struct stages {
	struct recording *recording;
	struct object_store *store;
	struct stages_options options;
	struct order order;
	struct machine *machine;
	struct stack_builder *builder;
	struct runtimes *runtimes; /* or NULL */
	struct watch *watch;	   /* of waits; or NULL */
	struct id_list kernel_frames;
	ARRAY(struct event_tally) tallies;
	uint64_t exits;
	struct gaps gaps;
	struct wall_clock *wall; /* or NULL */
};

static struct stack_builder *create_builder(const struct stages *stages)
{
	struct run run = stages->recording->runs.items[stages->options.run];

	if (stages->options.defers_unwinding)
		run.call_graph = CALL_GRAPH_NONE;
	return stack_builder_create(stages->recording, stages->store, &run, stages->runtimes);
}

struct stages *stages_create(struct recording *recording, struct object_store *store,
			     const struct stages_options *options)
{
	struct stages *stages = NEW(struct stages);

	stages->recording = recording;
	stages->store = store;
	stages->options = *options;
	stages->machine = machine_create(recording, store, options->host,
					 recording->runs.items[options->run].arch);
	if (options->reads && !options->native_only &&
	    recording->runs.items[options->run].call_graph == CALL_GRAPH_AUTO)
		stages->runtimes = runtimes_create(recording, store);
	stages->builder = create_builder(stages);
	return stages;
}

static struct event_tally *tally_of(struct stages *stages, uint32_t event)
{
	array_extend(&stages->tallies, (size_t)event + 1);
	return &stages->tallies.items[event];
}

static void locate_kernel_frames(struct stages *stages, const struct raw_sample *sample)
{
	stages->kernel_frames.count = 0;
	if (!sample->in_kernel)
		return;

	struct kernel_view kernel = {
		stages->options.host, machine_kernel_space(stages->machine),
		arch_get(stages->recording->runs.items[stages->options.run].arch)};

	kernel_frames_locate(&kernel, sample, &stages->kernel_frames);
}

static struct following following_of(const struct stages *stages)
{
	return (struct following){stages->runtimes, stages->store, stages->options.reads,
				  stages->watch};
}

static uint32_t build_stack(struct stages *stages, const struct task_state *task,
			    const struct record *record, const struct raw_sample *raw)
{
	if (task->is_in_doubt)
		array_push(&stages->gaps.doubted_pids, record->pid);
	locate_kernel_frames(stages, raw);

	uint32_t stack =
		stack_builder_build(stages->builder, task->space, raw, &stages->kernel_frames);

	if (stages->runtimes)
		follow_from_sample(following_of(stages), record, task->space);
	return stack;
}

static uint32_t build_stack_of_wait(void *context, const struct record *record,
				    const struct raw_sample *raw)
{
	struct stages *stages = context;
	struct task_state task = machine_task(stages->machine, record->pid, record->tid);
	uint32_t stack = build_stack(stages, &task, record, raw);
	const struct stack_wish *wish =
		stages->options.reads && record->type == RECORD_LOOK
			? live_reads_wish_for_wait(stages->options.reads, record->tid,
						   stack_builder_outcome(stages->builder))
			: NULL;

	if (wish)
		watch_deepen(stages->watch, record->tid, *wish);
	return stack;
}

struct wall_clock *stages_add_wall_clock(struct stages *stages, const struct capture_info *info)
{
	stages->watch = info->wall.watch;
	return stages->wall = wall_clock_create(stages->recording, stages->machine, info,
						(struct stack_source){build_stack_of_wait, stages},
						stages->options.sink);
}

static struct error *pass_sample(struct stages *stages, const struct record *record)
{
	struct live_reads *reads = stages->options.reads;
	const struct raw_sample *raw =
		reads ? live_reads_begin_sample(reads, record) : &record->sample;
	struct task_state task = machine_task(stages->machine, record->pid, record->tid);
	struct event_tally *tally = tally_of(stages, record->event);
	struct deferred_stack deferred = {task.space, raw};
	struct sample sample = {.time = record->time,
				.period = raw->period,
				.run = stages->options.run,
				.event = record->event,
				.thread = task.thread,
				.cpu = record->cpu,
				.data_address = raw->data_address,
				.payload = raw->payload,
				.deferred = stages->options.defers_unwinding ? &deferred : NULL};

	sample.stack = build_stack(stages, &task, record, raw);

	struct walk_outcome outcome = stack_builder_outcome(stages->builder);

	if (reads && outcome.end == STACK_PAGE_ABSENT)
		stack_hole_fill(record->tid, outcome.hole);
	if (reads && !live_reads_end_sample(reads, record, outcome, &sample.period))
		return NULL;
	if (sample.deferred && task.jit_module)
		jit_returns_add(stages->recording, task.space, task.jit_module, raw);
	if (raw->data_address)
		sample.data = machine_locate_data(stages->machine, task.space, raw->data_address);

	tally->samples++;
	tally->weight += sample.period;
	tally->with_data_address += raw->data_address != 0;
	tally->stacks_dropped += raw->stack_dropped;
	if (stages->wall && !record->event)
		return wall_clock_take(stages->wall, record, &sample);
	return stages->options.sink.take(stages->options.sink.context, &sample);
}

/* 0 if the record tells of none. */
static enum task_change change_of(const struct record *record)
{
	switch (record->type) {
	case RECORD_FORK:
		return TASK_STARTED;
	case RECORD_COMM:
		return record->comm.is_exec ? TASK_EXECUTED : 0;
	case RECORD_EXIT:
		return TASK_ENDED;
	case RECORD_SWITCH:
		if (!record->switched.is_out)
			return TASK_SWITCHED_IN;
		return record->switched.is_runnable ? TASK_PREEMPTED : TASK_BLOCKED;
	default:
		return 0;
	}
}

static struct error *pass_task_event(struct stages *stages, const struct record *record)
{
	struct task_event event = {.change = change_of(record),
				   .time = record->time,
				   .run = stages->options.run,
				   .cpu = record->cpu};

	/* Without a time, the record only describes what was there before the run. */
	if (!event.change || !record->time || !stages->options.sink.take_task)
		return NULL;
	event.thread = machine_thread(stages->machine, record->pid, record->tid);
	if (event.change == TASK_STARTED) {
		event.parent_pid = record->fork.parent_pid;
		event.parent_tid = record->fork.parent_tid;
	}
	return sink_take_task(&stages->options.sink, &event);
}

static struct error *pass(struct stages *stages, const struct record *record)
{
	bool has_event = record->event < stages->recording->events.count;

	if (stages->wall)
		TRY(wall_clock_note(stages->wall, record));
	/* Its samples tell all that the switches would. */
	if (stages->wall && record->type == RECORD_SWITCH)
		return NULL;
	if (record->type == RECORD_SAMPLE && has_event)
		return pass_sample(stages, record);
	if (record->type == RECORD_LOST) {
		struct event_tally *tally = tally_of(stages, has_event ? record->event : 0);

		tally->lost += record->lost;
		tally->lost_in_kernel += record->is_lost_in_kernel ? record->lost : 0;
	} else if (record->type == RECORD_THROTTLE && has_event) {
		tally_of(stages, record->event)->throttles++;
	}
	stages->gaps.are_possible |= record->type == RECORD_GAP && !record->gap_is_new_cpu;
	stages->gaps.are_certain |= record->type == RECORD_GAP && record->gap_is_certain;
	stages->exits += record->type == RECORD_EXIT;
	if (stages->options.reads)
		live_reads_note(stages->options.reads, record);
	machine_apply(stages->machine, record);
	return pass_task_event(stages, record);
}

void stages_add(struct stages *stages, struct record *record)
{
	struct host *host = stages->options.host;

	if (host->receive)
		host->receive(host, stages->machine, record);
	if (stages->runtimes && record->type == RECORD_MAPPING)
		follow_from_mapping(following_of(stages), record);
	order_add(&stages->order, record);
}

struct error *stages_settle(struct stages *stages, uint64_t time, size_t most_held)
{
	struct order *order = &stages->order;

	for (;;) {
		AUTO_FREE struct record *record =
			order_next(order, order->footprint > most_held ? UINT64_MAX : time);

		if (!record)
			return NULL;
		TRY(pass(stages, record));
	}
}

size_t stages_footprint(const struct stages *stages)
{
	return stages->order.footprint;
}

struct event_tally stages_tally(const struct stages *stages, uint32_t event)
{
	return event < stages->tallies.count ? stages->tallies.items[event]
					     : (struct event_tally){0};
}

uint64_t stages_exits(const struct stages *stages)
{
	return stages->exits;
}

struct gaps *stages_gaps(struct stages *stages)
{
	return &stages->gaps;
}

void stages_mark_modules(struct stages *stages, uint64_t time, bool *keep)
{
	machine_mark_modules(stages->machine, time, keep);
	if (stages->wall)
		wall_clock_mark_modules(stages->wall, keep);
	array_for_each(waiting, &stages->order.heap)
		if (waiting->record->type == RECORD_MAPPING)
			keep[waiting->record->mapping.module] = true;
}

void stages_forget_stacks(struct stages *stages)
{
	machine_forget_threads(stages->machine);
	stack_builder_forget(stages->builder);
	if (stages->wall)
		wall_clock_forget_stacks(stages->wall);
}

void stages_forget(struct stages *stages, const bool *keep)
{
	machine_forget_modules(stages->machine, keep);
	if (stages->wall)
		wall_clock_forget_stacks(stages->wall);
	if (stages->runtimes)
		runtimes_forget(stages->runtimes);
	/* The unwinder's caches go by module. */
	stack_builder_destroy(stages->builder);
	stages->builder = create_builder(stages);
}

void stages_destroy(struct stages *stages)
{
	if (stages->wall)
		wall_clock_destroy(stages->wall);
	order_free(&stages->order);
	stack_builder_destroy(stages->builder);
	runtimes_destroy(stages->runtimes);
	machine_destroy(stages->machine);
	array_free(&stages->kernel_frames);
	array_free(&stages->tallies);
	array_free(&stages->gaps.doubted_pids);
	free(stages);
}
