/* Warnings about what the recorder did not see. */
#include "model/warning_kind.h"

#define SAMPLED_USER_CODE                                                                          \
	"only user code was sampled{timed?: {share:share} of the CPU time "                        \
	"({kernel_ns:duration}) was in the kernel and went unseen}; {remedy}"

WARNING_KIND(sampled_user_code, WARNING_USER_ONLY, ROUTINE, "user code only", SAMPLED_USER_CODE);

WARNING_KIND(much_kernel_time_unseen, WARNING_USER_ONLY, SERIOUS,
	     "{share:share} of the time, in the kernel, is unseen", SAMPLED_USER_CODE);

WARNING_KIND(never_enabled, WARNING_LOW_COVERAGE, SERIOUS, "the events were never enabled",
	     "the events were never enabled; check -D and --control");

#define COVERAGE_BRIEF "samples cover {share:share} of the run"
#define COVERAGE                                                                                   \
	"samples of {event} cover {share:share} of the {in_ns?{expected:duration} of CPU time "    \
	"used|{expected:count} events counted}: "

WARNING_KIND(samples_end_at_exec, WARNING_LOW_COVERAGE, SERIOUS, COVERAGE_BRIEF,
	     COVERAGE "the kernel stops sampling a process as it begins to exit, and at an exec "
		      "that changes its user or group ID or is of an unreadable "
		      "program; as root, sample whole CPUs with -a");

WARNING_KIND(short_tasks_unseen, WARNING_LOW_COVERAGE, SERIOUS, COVERAGE_BRIEF,
	     COVERAGE "a task that ends within one sampling period goes unseen; sample whole CPUs "
		      "with -a, or more often (-F, -c)");

WARNING_KIND(pauses_unseen, WARNING_LOW_COVERAGE, SERIOUS, COVERAGE_BRIEF,
	     COVERAGE "the kernel paused the sampling; use a lower rate (-F, -c)");

WARNING_KIND(interrupts_late, WARNING_LOW_COVERAGE, SERIOUS, COVERAGE_BRIEF,
	     COVERAGE "interrupts came late or not at all, as in a busy virtual machine; use a "
		      "lower rate (-F, -c) or a quieter host");

WARNING_KIND(
	samples_lost, WARNING_LOST_SAMPLES, SERIOUS, "{share:percent} of samples lost",
	"{lost:count} samples of {event} ({share:percent}) were lost because the recorder fell "
	"behind; use a larger ring (-m), a lower rate (-F, -c) or a smaller stack copy "
	"(--call-graph)");

WARNING_KIND(samples_lost_in_queue, WARNING_LOST_SAMPLES, SERIOUS,
	     "{share:percent} of samples lost",
	     "{lost:count} samples of {event} ({share:percent}) were lost because the recorder "
	     "could not work them off; use a lower rate (-F, -c) or --call-graph fp");

#define DISCARDED(name, weight)                                                                    \
	WARNING_KIND(name, WARNING_LOST_SAMPLES, weight,                                           \
		     "the kernel dropped {lost:count} samples",                                    \
		     "the kernel dropped {lost:count} samples of {event} ({share:percent}) "       \
		     "although its rings had room, and no option prevents that")

DISCARDED(samples_discarded, SERIOUS);
DISCARDED(few_samples_discarded, ROUTINE);

WARNING_KIND(sampling_throttled, WARNING_THROTTLED, SERIOUS, "sampling paused {times:count} times",
	     "the kernel paused the sampling of {event} {times:count} times because it came too "
	     "fast, so busy moments are under-counted; use a lower rate (-F, -c)");

WARNING_KIND(mappings_lost, WARNING_LOST_SAMPLES, SERIOUS, "a ring overflowed",
	     "a ring overflowed and {certain?lost reports of mappings, so samples are [unknown] "
	     "from there|may have lost reports of mappings, so samples of a process that changed "
	     "just then are [unknown]} until /proc has been read again"
	     "{certain?|, or misnamed if it changed back, and the count of lost samples is rough}; "
	     "use a larger ring (-m)");

WARNING_KIND(no_address_came, WARNING_NO_DATA_ADDRESS, SERIOUS, "no data addresses",
	     "no sample came with a data address; page faults have them: -e page-faults -d");

WARNING_KIND(
	recorder_starved, WARNING_LOST_SAMPLES, SERIOUS, "the recorder got too little CPU",
	"so many threads were runnable that the recorder got too little CPU, and an ordinary "
	"user cannot raise its priority; run the workload under `nice -n 19`, or record as root");
