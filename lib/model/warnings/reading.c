/* Warnings that only a report, a listing or a comparison can raise. */
#include "model/warning_kind.h"

#define SAMPLE_MORE "record for longer or with a {by_period?smaller -c|higher -F}"

WARNING_KIND(few_samples, WARNING_FEW_SAMPLES, SERIOUS, "only {samples:count} sample{samples:s}",
	     "only {samples:count} sample{samples:s} of {event}, so percentages are "
	     "rough; " SAMPLE_MORE);

WARNING_KIND(
	none_kept, WARNING_FEW_SAMPLES, SERIOUS, "no sample passes the filters",
	"none of the {samples:count} samples of {event} passes the filters; `armprof report -s "
	"comm,pid,module,symbol` shows what there is");

#define NONE(name, cause)                                                                          \
	WARNING_KIND(name, WARNING_FEW_SAMPLES, SERIOUS, "no samples of {event}",                  \
		     "no samples of {event}: " cause)

NONE(none_readable, "the readable part of the recording holds none; record again");
NONE(none_but_lost, "all were lost, as the warning lost-samples explains");
NONE(none_while_asleep, "the target slept or waited for most of {elapsed:duration}, and only "
			"running code is sampled; record it while it is busy, or with --wall");
NONE(none_in_time, "the run ended after {elapsed:duration}, before the first one; " SAMPLE_MORE);
NONE(none_occurred, "the event did not occur often enough for one; " SAMPLE_MORE);

WARNING_KIND(no_address_recorded, WARNING_NO_DATA_ADDRESS, SERIOUS, "no data addresses",
	     "no sample of {event} has a data address; record with -d and an event that has them, "
	     "such as page-faults");

WARNING_KIND(no_instructions, "no-instructions", SERIOUS, "no instructions",
	     "no instructions for {function}: {cause}");

WARNING_KIND(source_not_found, "no-source", SERIOUS, "{path:file} not found",
	     "source file {path} not found; give its tree with --source-dir or --source-map");

WARNING_KIND(sources_unchecked, WARNING_UNCHECKED_BINARIES, ROUTINE,
	     "source is checked by its date only",
	     "the debug information has no checksums of some source files, so one is quoted if it "
	     "is no newer than its binary; clang's -gdwarf-5 gives them");

WARNING_KIND(no_source_lines, "no-source", SERIOUS, "no source lines",
	     "no source lines for {function}; build with -g, or give its debug file with "
	     "--debug-dir");

#define REPEAT "{of_counts?repeat with stat -r|compare folders of several recordings}"

WARNING_KIND(single_runs, WARNING_SINGLE_RUN, SERIOUS, "one run a side",
	     "with one run a side, the spread from run to run is unknown and not in the "
	     "error; " REPEAT);

WARNING_KIND(single_run, WARNING_SINGLE_RUN, SERIOUS, "{side} is one run",
	     "{side} is one run, and is taken to vary as the other side does; " REPEAT);

WARNING_KIND(elapsed_grew, "elapsed-grew", SERIOUS, "elapsed time grew to {new:duration}",
	     "the elapsed time grew from {old:duration} to {new:duration}, which neither the "
	     "figures nor a gate take in{of_counts?|: NEW spent longer off the CPU}");
