/* The state of a capture, and the steps that work on it. */
#pragma once

#include <poll.h>
#include <pthread.h>

#include "base/clock.h"
#include "capture/counts.h"
#include "capture/witness.h"
#include "lib/capture/ring/cpu_context.h"
#include "lib/capture/ring/mapping_alarm.h"
#include "lib/capture/target/control.h"
#include "lib/capture/target/target.h"
#include "lib/capture/target/workload.h"

#define TRACKER UINT32_MAX
/* Times a task on one CPU, or a CPU itself, for events whose own times do not tell that. */
#define STOPWATCH (UINT32_MAX - 1)

/* One descriptor: an event in one task or on one CPU, or both. */
struct counter {
	int fd;		   /* -1 once its thread has exited */
	uint32_t selector; /* its index, STOPWATCH, or TRACKER for one that only reports on tasks */
	uint32_t tid;	   /* 0 for a whole CPU */
	uint32_t cpu;	   /* or NO_CPU */
	const char *comm;  /* where counts are split by thread */
	const struct encoding *encoding;
	bool is_leader;
	struct cpu_context *context; /* NULL when counting */
	struct readout last;	     /* at the last capture_read_counts() */
	struct readout final;	     /* without `fd` */
};

enum phase {
	PHASE_OPEN,
	PHASE_MEASURING,
	PHASE_ENDING, /* the events are off, and the command has been told to end */
	PHASE_ENDED
};

/* One is served at a time. */
struct dump_requests {
	bool are_accepted, is_asked, is_served;
	bool control_waits, answers_control; /* for an answer, and the one being served gives it */
};

/* Times are CLOCK_MONOTONIC, and 0 for never. */
struct supervision {
	enum phase phase;
	struct control control;
	bool enabled, saw_all; /* the events have been on since exec */
	bool is_stopped;       /* by --control, for good; the command is waited for */
	struct dump_requests dumps;
	struct witness witness;
	uint64_t enable_time, end_time, kill_time, give_up_time;
	uint64_t enabled_since;
	struct cpu_time cpu_time_then;
	struct capture_outcome outcome; /* up to `enabled_since` */
};

struct capture {
	const struct capture_options *options;
	struct warnings *warnings;
	_Atomic bool a_ring_was_full; /* set by whichever thread drains */
	struct capture_info info;
	struct arena arena;

	struct kernel kernel;
	struct pmus pmus;
	struct selectors selectors;
	struct sampling_options settled;	 /* with the stack copy's real size */
	const struct sampling_options *sampling; /* `settled`, or NULL */

	struct target target;
	struct workload workload;
	ARRAY(struct counter) counters; /* those of one task are together */
	pthread_mutex_t counters_lock;	/* the draining thread reads them while CPUs are added */
	uint64_t cpus_checked_time, cpus_state; /* for hotplug_check() */
	struct supervision supervision;
	uint64_t duration_read_ns; /* how long the events had been on at the last reading */
	struct thread_counts *thread_counts; /* for a started command that is split by thread */

	struct cpu_contexts contexts;
	struct perf_decoder *decoder;
	ARRAY(struct pollfd) polled; /* `wake_fd`, the rings, and last the alarms */
	ARRAY(struct mapping_alarm) alarms;
	bool alarms_rest;
	int wake_fd;
};

/* A started command is measured from exec on. */
static inline bool enables_on_exec(const struct capture_options *options)
{
	return !target_is_attached(&options->target) && !options->schedule.delay_ns &&
	       !options->schedule.start_disabled;
}

/*
 * Trackers of their own tell lost reports of mappings from lost samples. On running tasks that
 * would double the descriptors for every thread.
 */
static inline bool counts_lost_reports(const struct capture *capture)
{
	return (capture->kernel.features & FEATURE_LOST_COUNT) &&
	       (capture->target.whole_cpus || !target_is_attached(&capture->options->target));
}

/* events.c: from the options to selectors that are known to open. */
struct error *events_choose(struct capture *capture);

/* rings.c: maps the rings, and settles the size of the stack copy to suit them. */
struct error *rings_create(struct capture *capture);

/* rings.c: once the counters are open. */
struct error *rings_prepare_reading(struct capture *capture);
struct error *rings_expect_counters(struct capture *capture, size_t first);
struct error *rings_describe_counter(const struct capture *capture, const struct counter *counter,
				     struct perf_decoder *decoder);

/* rings.c: in nanoseconds, on a busy CPU. */
uint64_t rings_sample_interval(const struct capture *capture);
uint64_t rings_time_to_fill(const struct capture *capture);

/* waiting.c: what capture_poll() needs, once the counters are open. */
struct error *rings_prepare_waiting(struct capture *capture);

/* counters.c. A `tid` of 0 means whole CPUs. The error's code is ESRCH if the task is gone,
 * and EACCES if it may not be measured. */
struct error *counters_open(struct capture *capture, uint32_t tid, bool track_only);
/* For whole CPUs: on one that has come online. */
struct error *counters_open_on_cpu(struct capture *capture, uint32_t cpu);

/* Switches counters that were opened late to the state of the others. */
void counters_join_from(struct capture *capture, size_t first);
void counters_close_from(struct capture *capture, size_t first);
void counters_switch(struct capture *capture, bool trackers, bool on);

/* attach.c: opens counters for each thread of the target's tasks. */
struct error *attach_to_tasks(struct capture *capture);

/* hotplug.c: measures the CPUs that have come online. A task's events go there by themselves. */
static inline bool follows_hotplug(const struct capture *capture)
{
	return capture->target.whole_cpus && capture->target.present.count > 1;
}

#define HOTPLUG_INTERVAL_NS (100 * NS_PER_MS)

struct error *hotplug_check(struct capture *capture);

/* thread_counts.c: gives each of a started command's threads counters of its own. */
static inline bool splits_command(const struct capture_options *options)
{
	return options->split == SPLIT_BY_THREAD && !target_is_attached(&options->target);
}

struct error *thread_counts_create(struct capture *capture);

/* Before a reading: renews the names, and tells of any failure since the last. */
struct error *thread_counts_settle(struct thread_counts *counts);
void thread_counts_destroy(struct thread_counts *counts);
