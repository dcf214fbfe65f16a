/* Opens the chosen events on one task, or on whole CPUs. */
#include <errno.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"
#include "private.h"

/* Where a set of events is opened. */
struct slot {
	uint32_t tid, cpu;
	const char *comm;
	struct cpu_context *context;
	bool is_late; /* the measurement has begun */
};

static struct error *open_error(int code, const struct slot *slot, const char *event)
{
	if ((code != EACCES && code != EPERM) || !slot->tid)
		return error_wrap(kernel_open_error(code), "cannot open %s", event);

	AUTO_FREE char *remedy = kernel_privilege_remedy("CAP_SYS_PTRACE");
	struct error *error = error_new("not permitted to measure task %" PRIu32 ", which is "
					"another user's or has changed its privileges; %s",
					slot->tid, remedy);

	error->code = EACCES;
	return error;
}

static struct error *open_counter(struct capture *capture, const struct slot *slot,
				  const struct perf_event_attr *attr, struct counter counter,
				  int leader)
{
	const struct target *target = &capture->target;
	/* A task may map its code before it joins the cgroup, so trackers see every task. */
	bool in_cgroup = target->cgroup && counter.selector < STOPWATCH;

	counter.fd = in_cgroup ? kernel_open_in_cgroup(&capture->kernel, attr, target->cgroup_fd,
						       slot->cpu, leader)
			       : kernel_open(&capture->kernel, attr,
					     slot->tid ? (pid_t)slot->tid : -1, slot->cpu, leader);
	/* The kernel gives groups their perf_event state only once some controller is in use. */
	if (in_cgroup && counter.fd == -ENOENT)
		return error_new(
			"-G: %s cannot be measured until a controller is enabled; write one of "
			"cgroup.controllers, such as +pids, to the top cgroup.subtree_control",
			target->cgroup);
	if (in_cgroup && counter.fd == -EINVAL)
		return error_new(
			"-G: this kernel was built without CONFIG_CGROUP_PERF; use -p or -a");
	if (counter.fd < 0)
		return open_error(-counter.fd, slot,
				  counter.selector == TRACKER ? "the event that reports mappings"
				  : counter.selector == STOPWATCH
					  ? "a clock"
					  : capture->selectors.items[counter.selector].name);
	counter.tid = slot->tid;
	counter.cpu = slot->cpu;
	counter.comm = slot->comm;
	counter.is_leader = leader < 0;
	array_push(&capture->counters, counter);
	if (slot->context)
		TRY(cpu_context_join(slot->context, counter.fd));
	array_last(&capture->counters)->context = slot->context;
	return NULL;
}

static struct error *open_tracker(struct capture *capture, const struct slot *slot)
{
	struct perf_event_attr attr = attr_for_dummy(&capture->kernel, capture->sampling);

	attr_add_tracking(&attr, &capture->kernel, capture->sampling->data_addresses);
	/* Even with --no-inherit: what a later thread maps, the measured one may run. */
	attr.inherit = slot->tid != 0;
	attr.enable_on_exec = !target_is_attached(&capture->options->target);
	return open_counter(capture, slot, &attr, (struct counter){.selector = TRACKER}, -1);
}

/* Otherwise the first event does the tracking, which saves a descriptor on each slot. */
static bool needs_tracker(const struct capture *capture)
{
	const struct capture_options *options = capture->options;

	return counts_lost_reports(capture) || options->schedule.delay_ns ||
	       options->schedule.start_disabled || options->schedule.control ||
	       options->target.no_inherit || options->target.cgroup;
}

/* Each event on the `nth` of its PMUs that the slot's CPU has. */
static struct error *open_nth_events(struct capture *capture, const struct slot *slot, size_t nth,
				     bool *tracked)
{
	const struct capture_options *options = capture->options;
	size_t group = SIZE_MAX;
	int leader = -1;

	for (uint32_t i = 0; i < capture->selectors.count; i++) {
		const struct selector *selector = &capture->selectors.items[i];
		struct counter counter = {
			.selector = i, .encoding = selector_nth_encoding(selector, slot->cpu, nth)};

		/* The kernel moves an uncore event to a CPU that stays, so it is open already. */
		if (!counter.encoding || (slot->is_late && encoding_is_uncore(counter.encoding)))
			continue;

		struct perf_event_attr attr = attr_for_event(&capture->kernel, selector,
							     counter.encoding, capture->sampling);
		bool leads = selector->group != group;

		attr.disabled = leads;
		attr.enable_on_exec = leads && enables_on_exec(options) && !slot->is_late;
		attr.inherit = slot->tid && !options->target.no_inherit && !splits_command(options);
		if (capture->sampling && !*tracked && !needs_tracker(capture)) {
			attr_add_tracking(&attr, &capture->kernel,
					  capture->sampling->data_addresses);
			*tracked = true;
		}
		TRY(open_counter(capture, slot, &attr, counter, leads ? -1 : leader));
		if (leads)
			leader = array_last(&capture->counters)->fd;
		group = selector->group;
	}
	return NULL;
}

static bool needs_stopwatch(const struct capture *capture, const struct slot *slot)
{
	/* A cgroup's events stand still while it is idle, so they cannot show that their CPU is
	 * there. */
	if (capture->target.cgroup)
		return !capture->sampling && follows_hotplug(capture);
	array_for_each(selector, &capture->selectors)
		if (selector->misses_core_type && selector_encoding(selector, slot->cpu))
			return slot->tid && !capture->sampling && capture->pmus.core_count > 1;
	return false;
}

static struct error *open_stopwatch(struct capture *capture, const struct slot *slot)
{
	const struct capture_options *options = capture->options;
	struct perf_event_attr attr = attr_for_dummy(&capture->kernel, NULL);

	attr.enable_on_exec = enables_on_exec(options) && !slot->is_late;
	attr.inherit = slot->tid && !options->target.no_inherit && !splits_command(options);
	return open_counter(capture, slot, &attr, (struct counter){.selector = STOPWATCH}, -1);
}

static struct error *open_events(struct capture *capture, const struct slot *slot, bool *tracked)
{
	if (needs_stopwatch(capture, slot))
		TRY(open_stopwatch(capture, slot));
	for (size_t nth = 0, before = SIZE_MAX; capture->counters.count != before; nth++) {
		before = capture->counters.count;
		TRY(open_nth_events(capture, slot, nth, tracked));
	}
	return NULL;
}

static struct error *open_slot(struct capture *capture, const struct slot *slot, bool track_only)
{
	size_t first = capture->counters.count;
	bool tracked = false;
	struct error *error = track_only ? NULL : open_events(capture, slot, &tracked);

	if (!error && capture->sampling && !tracked)
		error = open_tracker(capture, slot);
	if (!error || error->code != ENODEV || slot->cpu == NO_CPU)
		return error;
	/* The CPU has gone offline. */
	counters_close_from(capture, first);
	error_free(error);
	return NULL;
}

static bool counts_by_cpu(const struct capture *capture)
{
	/* On a hybrid system the CPU is what picks the PMU. */
	return capture->target.whole_cpus || capture->pmus.core_count > 1 ||
	       capture->options->split == SPLIT_BY_CPU;
}

/* On every CPU, or with `only` on that one. */
static struct error *open_slots(struct capture *capture, struct slot slot, uint32_t only,
				bool track_only)
{
	const struct id_list *measured = &capture->target.wanted;

	if (capture->sampling) {
		/* A task may map its code on a CPU that is not measured. */
		array_for_each(context, &capture->contexts) {
			slot.context = *context;
			slot.cpu = slot.context->cpu;
			if (only == NO_CPU || only == slot.cpu)
				TRY(open_slot(capture, &slot,
					      track_only || !id_list_has(measured, slot.cpu)));
		}
		return NULL;
	}
	if (!counts_by_cpu(capture))
		return open_slot(capture, &slot, false);
	array_for_each(cpu, measured) {
		slot.cpu = *cpu;
		if (only == NO_CPU || only == slot.cpu)
			TRY(open_slot(capture, &slot, false));
	}
	return NULL;
}

static struct error *open_or_undo(struct capture *capture, uint32_t tid, uint32_t only,
				  bool track_only)
{
	const struct supervision *state = &capture->supervision;
	struct slot slot = {.tid = tid, .cpu = NO_CPU, .is_late = state->phase != PHASE_OPEN};
	size_t first = capture->counters.count;

	if (capture->options->split == SPLIT_BY_THREAD) {
		AUTO_FREE char *name = read_thread_name(tid, tid);

		slot.comm = name ? arena_printf(&capture->arena, "%s", name) : NULL;
	}

	struct error *error = open_slots(capture, slot, only, track_only);

	if (error)
		counters_close_from(capture, first);
	return error;
}

struct error *counters_open(struct capture *capture, uint32_t tid, bool track_only)
{
	return open_or_undo(capture, tid, NO_CPU, track_only);
}

struct error *counters_open_on_cpu(struct capture *capture, uint32_t cpu)
{
	return open_or_undo(capture, 0, cpu, false);
}

void counters_join_from(struct capture *capture, size_t first)
{
	for (size_t i = first; i < capture->counters.count; i++) {
		const struct counter *counter = &capture->counters.items[i];

		if (counter->is_leader &&
		    (counter->selector == TRACKER || capture->supervision.enabled))
			ioctl(counter->fd, PERF_EVENT_IOC_ENABLE, 0);
	}
}

void counters_close_from(struct capture *capture, size_t first)
{
	while (capture->counters.count > first) {
		const struct counter *counter = array_last(&capture->counters);

		close_at_scope_end(&counter->fd);
		cpu_context_release(counter->context);
		capture->counters.count--;
	}
}

void counters_switch(struct capture *capture, bool trackers, bool on)
{
	array_for_each(counter, &capture->counters)
		if (counter->is_leader && (counter->selector == TRACKER) == trackers)
			ioctl(counter->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}
