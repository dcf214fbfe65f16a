#include "wall_events.h"

#include <string.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/procfs.h"
#include "events/probe.h"
#include "events/tracefs.h"

#define WAKING "sched:sched_waking"
#define FIRST_PID_NAMESPACE "pid:[4026531836]"

/* In a tracepoint's fields: the byte of flags, and those that say it fired in an interrupt. */
#define TRACE_FLAGS_OFFSET 2
#define TRACE_IN_INTERRUPT 0x58

static struct error *add_selector(struct capture *capture, const char *text, enum wall_part part)
{
	TRY(selectors_parse(text, &capture->arena, &capture->selectors));
	array_last(&capture->selectors)->wall_part = part;
	return selector_resolve(array_last(&capture->selectors), &capture->pmus);
}

struct error *wall_ask_for_clock(struct capture *capture)
{
	if (capture->target.whole_cpus)
		return error_new("--wall follows threads, not CPUs; give a command, -p or -t in "
				 "place of -a, -C or -G");
	if (capture->sampling->call_graph == CALL_GRAPH_DWARF)
		return error_new("--wall unwinds while it records; leave out --call-graph dwarf, "
				 "as the default uses the same tables");

	struct capture_options *options =
		arena_copy(&capture->arena, capture->options, sizeof(*options));
	const char **events =
		arena_alloc(&capture->arena, (options->events.count + 1) * sizeof(*events));
	size_t count = 0;

	events[count++] = "cpu-clock";
	array_for_each(text, &options->events)
		events[count++] = *text;
	options->events = (struct string_list){events, count, count};
	capture->options = options;
	return NULL;
}

/* Whether the kernel has the event for this user. */
static bool add_helper(struct capture *capture, const struct probe *probe, const char *text,
		       enum wall_part part)
{
	size_t count = capture->selectors.count;
	struct error *error = count < LIMIT_EVENTS ? add_selector(capture, text, part)
						   : error_new("there are too many events");

	if (!error) {
		array_last(&capture->selectors)->period = 1;
		error = probe_selector(probe, array_last(&capture->selectors));
	}
	if (error || array_last(&capture->selectors)->status != COUNT_OK)
		capture->selectors.count = count;
	error_free(error);
	return capture->selectors.count > count;
}

/* A tracepoint numbers threads as the first pid namespace does. */
static bool add_wakings(struct capture *capture, const struct probe *probe)
{
	static const char field[] = " pid;\toffset:";
	char space[sizeof(FIRST_PID_NAMESPACE) + 1] = FIRST_PID_NAMESPACE;
	struct tracepoint waking;

	if ((readlink("/proc/self/ns/pid", space, sizeof(space) - 1) > 0 &&
	     strcmp(space, FIRST_PID_NAMESPACE) != 0) ||
	    !tracepoint_find(WAKING, &capture->arena, &waking) || !waking.format)
		return false;

	const char *found = strstr(waking.format, field);

	capture->info.wall.woken_tid_offset = found ? strtoul(found + strlen(field), NULL, 10) : 0;
	return found && add_helper(capture, probe, WAKING, WALL_WAKINGS);
}

static bool has_switches(const struct capture *capture)
{
	struct perf_event_attr attr = attr_for_dummy(&capture->kernel, capture->sampling);

	return (capture->kernel.features & FEATURE_CLOCK_ID) && attr_add_switches(&attr) &&
	       !kernel_try(&capture->kernel, &attr, 0, NO_CPU);
}

static bool marks_preemption(struct capture *capture)
{
	char *rest;
	unsigned long major = strtoul(kernel_release(&capture->arena) ?: "", &rest, 10);

	return major > 4 || (major == 4 && strtoul(rest + (*rest == '.'), NULL, 10) >= 17);
}

struct error *wall_adopt_clock(struct capture *capture)
{
	const struct probe *probe = &(struct probe){
		&capture->kernel,      &capture->pmus, capture->sampling,
		&capture->target.cpus, false,	       !capture->options->target.no_inherit};
	struct wall_info *wall = &capture->info.wall;
	struct selector *clock = &capture->selectors.items[0];
	bool is_privileged = capture->kernel.allows_kernel_mode;

	clock->name = WALL_CLOCK;
	clock->wall_part = WALL_SAMPLES;
	wall->is_on = true;
	wall->period_ns = clock->period ?: NS_PER_S / clock->frequency;
	wall->follows_children = !capture->options->target.no_inherit;
	wall->has_switches = clock->reports_switches = has_switches(capture);
	capture->info.wall.watch = watch_create(&capture->info, wall->period_ns);
	if (!wall->has_switches && capture->options->strict)
		return error_new(
			"--strict: --wall would have no stacks of waits, as kernels before "
			"Linux 4.3 do not report switches");
	if (!wall->has_switches) {
		WARN(capture->warnings, no_switch_records);
		return NULL;
	}
	if (!marks_preemption(capture))
		WARN(capture->warnings, preemption_unmarked);
	if (is_privileged)
		add_helper(capture, probe, "context-switches", WALL_DEPARTURES);
	if (!is_privileged || !add_wakings(capture, probe))
		WARN(capture->warnings, wakings_unmarked, FIGURE(is_privileged, is_privileged));
	return NULL;
}

void wall_note_threads(struct capture *capture)
{
	uint32_t last = 0;

	array_for_each(counter, &capture->counters) {
		if (counter->selector != 0 || counter->tid == last)
			continue;
		last = counter->tid;

		long pid = read_task_status(last, "Tgid");

		if (pid > 0)
			watch_add(capture->info.wall.watch, (uint32_t)pid, last);
	}
}

void wall_switch(struct capture *capture, bool on, bool threads_run_already)
{
	if (!capture->info.wall.watch)
		return;
	pthread_mutex_lock(&capture->counters_lock);
	watch_switch(capture->info.wall.watch, on, threads_run_already);
	pthread_mutex_unlock(&capture->counters_lock);
}

static void turn_into_waking(const struct capture *capture, struct record *record)
{
	struct cursor fields = cursor_over(record->sample.payload.bytes,
					   record->sample.payload.size, HOST_IS_BIG_ENDIAN);
	struct cursor flags = fields;

	cursor_take(&flags, TRACE_FLAGS_OFFSET);
	cursor_take(&fields, capture->info.wall.woken_tid_offset);
	record->type = RECORD_WAKING;
	record->waking.woken_tid = cursor_u32(&fields);
	/* The record's thread is then only the one that was interrupted. */
	record->waking.is_by_thread = !(cursor_u8(&flags) & TRACE_IN_INTERRUPT) && record->tid &&
				      record->tid != UINT32_MAX;
}

void wall_note_record(struct capture *capture, struct record *record)
{
	enum wall_part part = record->type == RECORD_SAMPLE
				      ? capture->selectors.items[record->event].wall_part
				      : WALL_NONE;

	if (part == WALL_DEPARTURES)
		record->type = RECORD_DEPARTURE;
	else if (part == WALL_WAKINGS)
		turn_into_waking(capture, record);
	watch_note(capture->info.wall.watch, record);
}

struct error *capture_look_at_waits(struct capture *capture, size_t room, uint64_t dropped_since,
				    const struct drain_sink *sink, uint64_t *interval_ns)
{
	pthread_mutex_lock(&capture->counters_lock);
	if (dropped_since)
		watch_note_loss(capture->info.wall.watch, dropped_since);

	struct error *error = watch_look(capture->info.wall.watch, room, sink);

	*interval_ns = watch_interval(capture->info.wall.watch);
	pthread_mutex_unlock(&capture->counters_lock);
	return error;
}
