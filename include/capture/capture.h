/*
 * One measurement: its events, its rings and its target.
 *
 *	open, start, wait until it has ended, drain once more, destroy
 *
 * One thread makes all calls but those marked for the draining thread.
 */
#pragma once

#include "capture/options.h"

struct capture;

/* Of the event `wall-clock`, which is the first. */
struct wall_info {
	bool is_on;
	bool has_switches; /* the kernel reports them */
	bool follows_children;
	uint64_t period_ns; /* of its samples */

	/* The capture's own. */
	struct watch *watch;	 /* used under the lock of the counters */
	size_t woken_tid_offset; /* in the fields of the tracepoint of wakings */
};

struct capture_info {
	const struct event *events; /* their totals stay 0 */
	size_t event_count;
	const char *command;	  /* as one would type it, or a description such as "pid 12" */
	uint32_t workload_pid;	  /* the started command, or 0 */
	uint32_t stack_copy_size; /* 0 without stack copies */
	size_t ring_bytes, ring_count;
	enum arch_id arch; /* the kernel's */
	const char *kernel_release;
	const struct core_type *core_types; /* none unless there are several types */
	size_t core_type_count;
	bool monotonic_clock;	     /* records are timed by CLOCK_MONOTONIC */
	bool counts_lost;	     /* the totals' `lost` is filled in; else add up RECORD_LOST */
	bool narrowed;		     /* for lack of permission, an event sees user code alone */
	const char *narrowed_remedy; /* a clause that says why, and what to do */
	struct wall_info wall;
};

/*
 * Opens everything, with the command forked but held before exec. A failure leaves nothing behind,
 * and the command never starts if this process dies first. `options` and `warnings` must outlive
 * the capture; calls on the main thread add to `warnings`.
 *
 * Call it before creating threads, from a thread that outlives the capture. For the rest of the
 * process it blocks the signals that capture_wait() serves, ignores SIGPIPE and SIGXFSZ and raises
 * soft limits. The command gets all these as they were.
 */
struct error *capture_open(const struct capture_options *options, struct warnings *warnings,
			   struct capture **opened);

const struct capture_info *capture_info(const struct capture *capture);

/* NULL if unknown. */
const char *capture_cpu_name(struct capture *capture);

/* Enables the events and returns once the command has been executed, or has failed to be. */
struct error *capture_start(struct capture *capture);

/*
 * Serves the schedule, signals and the target's exit for up to `timeout_ns`. When it sets `*ended`,
 * the events are off and a started command has been waited for.
 */
struct error *capture_wait(struct capture *capture, uint64_t timeout_ns, bool *ended);

/* From now on `dump` on --control, and SIGUSR2 when attached, make capture_wait() return early. */
void capture_accept_dumps(struct capture *capture);

/* Whether one has been asked for, and none is under way. It then is, until capture_end_dump(). */
bool capture_begin_dump(struct capture *capture);
void capture_end_dump(struct capture *capture, bool is_written);

/* Ends as the duration does: the events go off now. Go on calling capture_wait(). */
void capture_end_early(struct capture *capture);

/*
 * After the last capture_wait(), before work that can block for good, as on a reader that has
 * stalled. A signal that comes more than a few seconds from now ends the process.
 */
void capture_release_signals(void);

struct capture_outcome {
	/*
	 * What to exit with: 0 if measuring ended as asked, else the command's status. After a
	 * failed capture_start(), 126 or 127 if exec failed, else 0.
	 */
	int exit_status;
	int signal;		     /* that was sent to this process to end it, or 0 */
	bool is_enabled;	     /* the events are on now */
	bool command_runs;	     /* one was started, and has not been seen to end */
	bool ended_by_target;	     /* by its own exit, not by the user's choice */
	bool ended_command;	     /* it was told to end, so has no status of its own */
	bool left_running;	     /* the command outlasted that signal */
	uint64_t start_time;	     /* CLOCK_MONOTONIC when the events were first enabled, or 0 */
	uint64_t duration_ns;	     /* for how long they have been enabled */
	uint64_t user_ns, system_ns; /* the target's real CPU time in that span */
	bool has_cpu_time;
	bool cpu_time_is_comparable; /* the events saw all of that time; only once it has ended */
};

/* So far. */
struct capture_outcome capture_outcome(const struct capture *capture);

/* Fills one entry for each event, but for `throttles`. At the end it warns of shared counters. */
struct error *capture_read_totals(struct capture *capture, struct event_totals *totals);

/* A command that was started and still runs carries on. */
void capture_destroy(struct capture *capture);
DEFINE_AUTO(capture)

/* For the draining thread. */

/* The record is borrowed until the call returns. An error ends the pass. */
struct drain_sink {
	struct error *(*take)(void *context, struct record *record);
	void *context;
};

/*
 * Names and mappings, at time 0, of what ran before the start; nothing for a started command. Call
 * it after capture_start(). The kernel's own mappings are not among them.
 */
struct error *capture_synthesize(struct capture *capture, const struct drain_sink *sink);

/* The same for one process as it is now, after a RECORD_GAP; nothing if it has gone. */
struct error *capture_synthesize_again(const struct capture *capture, uint32_t pid,
				       const struct drain_sink *sink);

/* Sleeps until a ring is a quarter full, capture_wake() is called or the time is over. False for
 * the last. */
bool capture_poll(struct capture *capture, uint64_t timeout_ns);

/* From any thread. If none is polling, the next poll returns at once. */
void capture_wake(struct capture *capture);

/* One pass over what each ring holds now. Records are not in time order. */
struct error *capture_drain(struct capture *capture, const struct drain_sink *sink);

/*
 * For `wall-clock`, after each pass: reads threads that have blocked, with about `room` bytes of
 * stacks at most, and says how soon to make the next. `dropped_since` is the time of the first
 * switch record that the sink has dropped since the last call, or 0.
 */
struct error *capture_look_at_waits(struct capture *capture, size_t room, uint64_t dropped_since,
				    const struct drain_sink *sink, uint64_t *interval_ns);
