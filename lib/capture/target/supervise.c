/* Switches the events on and off, and decides when and how a measurement ends. */
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "lib/capture/wall/wall_events.h"
#include "process_state.h"

/* For a command to end after a signal, and for armprof to finish. */
#define GRACE_NS (5 * NS_PER_S)
/* Nothing wakes us when an attached task exits. */
#define CHECK_INTERVAL_NS (20 * NS_PER_MS)

static uint64_t now(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

static uint64_t later(uint64_t time, uint64_t span)
{
	return time + MIN(span, UINT64_MAX - time);
}

static bool is_attached(const struct capture *capture)
{
	return target_is_attached(&capture->options->target);
}

static bool read_cpu_time(struct capture *capture, struct cpu_time *time)
{
	const struct workload *workload = &capture->workload;

	*time = (struct cpu_time){0};
	if (!workload->has_exited || is_attached(capture))
		return target_cpu_time(&capture->target, time);
	*time = (struct cpu_time){workload->user_ns, workload->system_ns};
	return true;
}

static void note_enabled(struct capture *capture)
{
	struct supervision *state = &capture->supervision;
	uint64_t duration = capture->options->schedule.duration_ns;

	state->enabled = true;
	state->enable_time = 0;
	state->enabled_since = now();
	if (state->outcome.start_time)
		return;
	state->outcome.start_time = state->enabled_since;
	state->end_time = duration ? later(state->enabled_since, duration) : 0;
}

static void enable(struct capture *capture)
{
	if (capture->supervision.enabled)
		return;
	read_cpu_time(capture, &capture->supervision.cpu_time_then);
	note_enabled(capture);
	counters_switch(capture, false, true);
	wall_switch(capture, true, true);
}

static uint64_t growth(uint64_t before, uint64_t after)
{
	return after > before ? after - before : 0;
}

static void disable(struct capture *capture)
{
	struct supervision *state = &capture->supervision;

	if (!state->enabled)
		return;
	wall_switch(capture, false, false);
	counters_switch(capture, false, false);
	state->enabled = false;
	state->outcome.duration_ns += now() - state->enabled_since;

	struct cpu_time time;

	state->outcome.has_cpu_time = read_cpu_time(capture, &time);
	if (!state->outcome.has_cpu_time)
		return;
	state->outcome.user_ns += growth(state->cpu_time_then.user_ns, time.user_ns);
	state->outcome.system_ns += growth(state->cpu_time_then.system_ns, time.system_ns);
}

/*
 * /proc books a child's whole time when it is waited for, so a command's time is that of the
 * events only if they were on from its start and never off.
 */
static bool is_comparable(const struct capture *capture)
{
	if (capture->target.whole_cpus || capture->options->target.no_inherit)
		return false;
	array_for_each(selector, &capture->selectors)
		if (selector->misses_core_type)
			return false;
	return is_attached(capture) || capture->supervision.saw_all;
}

static void stop_measuring(struct capture *capture, enum phase next)
{
	struct supervision *state = &capture->supervision;

	disable(capture);
	counters_switch(capture, true, false);
	state->outcome.cpu_time_is_comparable =
		state->outcome.has_cpu_time && is_comparable(capture);
	state->enable_time = state->end_time = state->give_up_time = 0;
	state->phase = next;
	witness_stop(&state->witness);
}

void capture_end_early(struct capture *capture)
{
	if (capture->supervision.phase != PHASE_MEASURING)
		return;
	stop_measuring(capture, PHASE_ENDING);
	capture->supervision.outcome.ended_command = workload_is_running(&capture->workload);
	workload_signal(&capture->workload, SIGTERM);
	capture->supervision.kill_time = now() + GRACE_NS;
}

struct error *capture_start(struct capture *capture)
{
	const struct schedule_options *schedule = &capture->options->schedule;
	struct supervision *state = &capture->supervision;

	state->phase = PHASE_MEASURING;
	if (is_attached(capture)) {
		counters_switch(capture, true, true);
		target_note_start(&capture->target);
	} else {
		witness_start(&state->witness);
	}
	if (enables_on_exec(capture->options)) {
		state->saw_all = true;
		note_enabled(capture);
		wall_switch(capture, true, false);
	} else if (schedule->delay_ns) {
		state->enable_time = later(now(), schedule->delay_ns);
	} else if (!schedule->start_disabled) {
		enable(capture);
	}

	struct error *error = capture->workload.pid ? workload_release(&capture->workload) : NULL;

	if (error) {
		stop_measuring(capture, PHASE_ENDED);
		state->outcome.exit_status = capture->workload.exit_status;
	}
	return error;
}

/* Whether the command has had it: as the sender, or as one of this process group. */
static bool has_reached_command(struct capture *capture, const siginfo_t *info)
{
	pid_t command = capture->workload.pid;
	bool to_group = witness_saw(&capture->supervision.witness, info->si_signo);

	return info->si_pid == command || (to_group && getpgid(command) == getpgrp());
}

/*
 * A started command decides for itself what a signal means, as it would on its own. It has had the
 * terminal's already, but for the hang-up, which goes to a session's leader alone.
 */
static void handle_signal(struct capture *capture, const siginfo_t *info)
{
	struct supervision *state = &capture->supervision;
	int number = info->si_signo;
	bool from_terminal = info->si_code == SI_KERNEL, ignored = process_ignored_signal(number);
	bool only_wakes = number == SIGCHLD || number == SIGIO;
	bool has_reached = !only_wakes && has_reached_command(capture, info);

	if (only_wakes || (ignored && (from_terminal || number == SIGHUP)))
		return;
	if (number == SIGUSR2 && is_attached(capture) && state->dumps.are_accepted) {
		state->dumps.is_asked = true;
		return;
	}
	if (number == SIGUSR1 || number == SIGUSR2) {
		if (is_attached(capture) && !ignored)
			capture_end_early(capture);
		else if (!is_attached(capture) && !has_reached)
			workload_signal(&capture->workload, number);
		return;
	}
	state->outcome.signal = number;
	/* A shell starts background jobs with SIGINT ignored, so passing it on would do nothing. */
	if (is_attached(capture) || ignored) {
		capture_end_early(capture);
	} else if (!from_terminal || (number == SIGHUP && getsid(0) == getpid())) {
		if (!has_reached)
			workload_signal(&capture->workload, number);
		if (!state->give_up_time && state->phase == PHASE_MEASURING)
			state->give_up_time = now() + GRACE_NS;
	}
}

static void serve_signals(struct capture *capture)
{
	siginfo_t info;

	while (process_await_signal(0, &info))
		handle_signal(capture, &info);
}

static void serve_control(struct capture *capture)
{
	struct supervision *state = &capture->supervision;
	enum control_command command =
		state->dumps.control_waits ? CONTROL_NONE : control_next(&state->control);

	if (command == CONTROL_NONE)
		return;
	if (command == CONTROL_DUMP && state->dumps.are_accepted) {
		state->dumps.is_asked = state->dumps.control_waits = true;
		return;
	}
	if (command == CONTROL_STOP && is_attached(capture)) {
		capture_end_early(capture);
	} else if (command == CONTROL_ENABLE) {
		if (state->phase == PHASE_MEASURING && !state->is_stopped)
			enable(capture);
	} else if (command == CONTROL_DISABLE || command == CONTROL_STOP) {
		disable(capture);
		state->saw_all = false;
		state->enable_time = 0;
	}
	if (command == CONTROL_STOP) {
		counters_switch(capture, true, false);
		state->is_stopped = true;
	}
	control_acknowledge(&state->control, command == CONTROL_DUMP ? CONTROL_UNKNOWN : command);
}

static bool is_due(uint64_t time)
{
	return time && now() >= time;
}

static void serve_times(struct capture *capture)
{
	struct supervision *state = &capture->supervision;

	if (is_due(state->enable_time))
		enable(capture);
	if (is_due(state->end_time))
		capture_end_early(capture);
	if (is_due(state->kill_time)) {
		workload_signal(&capture->workload, SIGKILL);
		state->kill_time = 0;
	}
	if (is_due(state->give_up_time)) {
		stop_measuring(capture, PHASE_ENDED);
		state->outcome.left_running = true;
		state->outcome.exit_status = 128 + state->outcome.signal;
	}
}

static void serve_exits(struct capture *capture)
{
	struct supervision *state = &capture->supervision;

	if (state->phase == PHASE_MEASURING && capture->workload.has_exited) {
		stop_measuring(capture, PHASE_ENDED);
		state->outcome.exit_status = capture->workload.exit_status;
		state->outcome.ended_by_target =
			!is_attached(capture) && !state->outcome.signal && !state->is_stopped;
	}
	if (state->phase == PHASE_MEASURING && is_attached(capture) &&
	    !target_is_alive(&capture->target)) {
		capture_end_early(capture);
		state->outcome.ended_by_target = true;
	}
}

static void sleep_until(struct capture *capture, uint64_t deadline)
{
	const struct supervision *state = &capture->supervision;
	const uint64_t times[] = {state->enable_time, state->end_time, state->kill_time,
				  state->give_up_time};
	bool must_check = is_attached(capture) && !capture->target.whole_cpus;
	siginfo_t info;

	if (!state->dumps.control_waits && control_has_input(&state->control))
		return;
	for (size_t i = 0; i < COUNT_OF(times); i++)
		if (times[i])
			deadline = MIN(deadline, times[i]);

	uint64_t span = growth(now(), deadline);

	span = MIN(span, must_check		    ? CHECK_INTERVAL_NS
			 : follows_hotplug(capture) ? HOTPLUG_INTERVAL_NS
						    : 60 * NS_PER_S);
	if (process_await_signal(span, &info))
		handle_signal(capture, &info);
}

struct error *capture_wait(struct capture *capture, uint64_t timeout_ns, bool *ended)
{
	struct supervision *state = &capture->supervision;
	uint64_t deadline = later(now(), timeout_ns);

	while (state->phase != PHASE_ENDED) {
		/* Twice: for the SIGCHLD of an exit, and for a Ctrl-C that caused one. */
		serve_signals(capture);
		workload_check(&capture->workload);
		if (capture->workload.has_exited)
			serve_signals(capture);
		serve_exits(capture);
		serve_control(capture);
		serve_times(capture);
		if (follows_hotplug(capture) && state->phase == PHASE_MEASURING &&
		    !state->is_stopped)
			TRY(hotplug_check(capture));
		if (state->phase == PHASE_ENDING && !workload_is_running(&capture->workload))
			state->phase = PHASE_ENDED;
		if (state->phase == PHASE_ENDED || now() >= deadline ||
		    (state->dumps.is_asked && !state->dumps.is_served))
			break;
		sleep_until(capture, deadline);
	}
	*ended = state->phase == PHASE_ENDED;
	return NULL;
}

void capture_release_signals(void)
{
	process_heed_signals_after(GRACE_NS);
}

struct capture_outcome capture_outcome(const struct capture *capture)
{
	const struct supervision *state = &capture->supervision;
	struct capture_outcome outcome = state->outcome;

	outcome.command_runs = workload_is_running(&capture->workload);
	outcome.is_enabled = state->enabled;
	if (state->enabled)
		outcome.duration_ns += now() - state->enabled_since;
	return outcome;
}
