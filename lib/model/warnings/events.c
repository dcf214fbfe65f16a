/* Warnings about events and counters. */
#include "model/warning_kind.h"

WARNING_KIND(clock_for_cycles, WARNING_EVENT_FALLBACK, ROUTINE, "cpu-clock instead of cycles",
	     "sampling cpu-clock instead of cycles: {reason}");

WARNING_KIND(counted_user_code, WARNING_USER_ONLY, SERIOUS, "user code only",
	     "only user code is counted, but for the clocks: {remedy}");

WARNING_KIND(counters_shared, WARNING_MULTIPLEXED, SERIOUS, "events took turns",
	     "there were more events than counters, so they took turns and "
	     "{sampling?each was sampled for only part of the time|their counts are estimates}; "
	     "measure fewer events at a time");

WARNING_KIND(rate_lowered, WARNING_RATE_LIMITED, ROUTINE, "{limit} Hz, not {wanted}",
	     "{event} is sampled at {limit} Hz, the kernel's limit, not at {wanted} Hz; "
	     "{by_timer?its timer is no faster|"
	     "raise it with `sudo sysctl {is_locked?kernel.perf_cpu_time_max_percent=25 "
	     "}kernel.perf_event_max_sample_rate={wanted}`}");

WARNING_KIND(period_raised, WARNING_RATE_LIMITED, ROUTINE, "every {limit} ns, not {wanted}",
	     "{event} is sampled every {limit} ns, the kernel's shortest period, not every "
	     "{wanted} ns; give a longer period");

WARNING_KIND(cores_unseen, WARNING_LOW_COVERAGE, SERIOUS, "{event} misses some cores",
	     "{event} sees nothing of what runs on some cores: {reason}");

WARNING_KIND(
	event_without_addresses, WARNING_NO_DATA_ADDRESS, SERIOUS, "{event} has no data addresses",
	"{event} supplies no data addresses{arm_core?, like every event of an ARM core's PMU}; "
	"use -e page-faults");

WARNING_KIND(counts_end_early, WARNING_LOW_COVERAGE, SERIOUS,
	     "counts cover {seen:duration} of {used:duration}",
	     "the counts cover {seen:duration} of the {used:duration} of CPU time used: the kernel "
	     "stops counting a process "
	     "{at_exec?|as it begins to exit, before freeing its memory and files, and }at an exec "
	     "that changes its user or group ID{is_root?|, or of an unreadable program}; count "
	     "whole CPUs with "
	     "-a{is_root?|, as root}");

WARNING_KIND(failed_run_left_out, WARNING_LOW_COVERAGE, SERIOUS, "run {run} failed",
	     "run {run} {signal?was interrupted|failed with status {status}}, so it is left out "
	     "and the series ends there");

WARNING_KIND(metric_events_shared, WARNING_MULTIPLEXED, ROUTINE, "the metrics' events took turns",
	     "the metrics have more events than the core has counters, so {sampling?these took "
	     "turns|groups of them took turns} "
	     "and the figures are estimates; for exact ones, ask for fewer metrics at a time");

WARNING_KIND(counters_withheld, WARNING_MULTIPLEXED, SERIOUS, "{counters} of {usual} counters work",
	     "only {counters} of this core's {usual} counters can be used, as in a virtual machine "
	     "or beside the kernel's watchdog, so the events took turns in smaller groups; measure "
	     "a steady phase");

WARNING_KIND(metrics_unavailable, WARNING_EVENT_FALLBACK, SERIOUS, "no events for {metrics}",
	     "this machine cannot sample the events for {metrics}; `armprof list metrics` shows "
	     "what it has");

WARNING_KIND(fields_forbidden, WARNING_USER_ONLY, SERIOUS, "{event} has no fields",
	     "{event} is sampled without its fields: {reason}");
