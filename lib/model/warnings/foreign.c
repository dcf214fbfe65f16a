/* Warnings about other tools' files, read or written. */
#include "model/warning_kind.h"

#define WARNING_FOREIGN_FORMAT "foreign-format"

WARNING_KIND(perf_sampled_user_code, WARNING_USER_ONLY, ROUTINE, "user code only",
	     "perf sampled {event} in user code only; record as root, or with "
	     "kernel.perf_event_paranoid at 1, to see time in the kernel");

WARNING_KIND(perf_trace_left_out, WARNING_LOST_SAMPLES, SERIOUS, "a hardware trace is left out",
	     "{path} holds {size:size} of hardware trace (AUX data), which is left out; {remedy}");

WARNING_KIND(perf_data_damaged, WARNING_DAMAGED_RECORDING, SERIOUS, "{path:file} is damaged",
	     "{path}: {damage}; {samples:count} samples were read; copy or record it again");

WARNING_KIND(perf_data_lacks_build_ids, WARNING_UNCHECKED_BINARIES, ROUTINE,
	     "binaries are matched by path",
	     "{path} lists no build IDs, so binaries are matched by path, and one that was rebuilt "
	     "since would give wrong names; "
	     "record with perf's --buildid-mmap, or pipe it through `perf inject -b`");

WARNING_KIND(
	perf_pipe_has_no_end, WARNING_FOREIGN_FORMAT, ROUTINE, "pipe mode has no end mark",
	"{path} is in perf's pipe mode, which has no end mark, so it looks whole even if it was "
	"cut between two batches; record to a file to be sure");

WARNING_KIND(perf_pipe_fields_left_out, WARNING_FOREIGN_FORMAT, ROUTINE,
	     "tracepoint fields are left out",
	     "{path} is in perf's pipe mode, where tracepoints' fields are not read; record to a "
	     "file");

WARNING_KIND(perf_branches_left_out, WARNING_FOREIGN_FORMAT, ROUTINE, "branch stacks are left out",
	     "{path} holds branch stacks, which are left out; `perf report` shows them");

WARNING_KIND(perf_periods_are_early, WARNING_FOREIGN_FORMAT, SERIOUS, "bursts are booked early",
	     "{path} has a software event or tracepoint at a frequency, so a sample weighs the "
	     "events that came after it; record with -c");

WARNING_KIND(perf_arch_guessed, WARNING_FOREIGN_FORMAT, ROUTINE, "taken to be from ARM",
	     "{path} does not name its architecture, and its 32-bit kernel is taken for ARM's; "
	     "record to a file, and let perf finish");

WARNING_KIND(simpleperf_joins_chains, WARNING_FOREIGN_FORMAT, ROUTINE,
	     "simpleperf may have joined chains",
	     "{path} does not mark where simpleperf extended a cut chain with an earlier one's "
	     "frames, so outer callers may be wrong; record with --no-callchain-joiner");

WARNING_KIND(export_of_damaged_recording, WARNING_DAMAGED_RECORDING, SERIOUS,
	     "{path:file} is from a damaged recording",
	     "{path} was exported from a recording that was unfinished or damaged, so it lacks "
	     "samples; record again");

WARNING_KIND(export_lacks_file, WARNING_MISSING_SYMBOLS, SERIOUS, "{path:file} is not at hand",
	     "{path} is not at hand, so readers of the export cannot name its functions; give "
	     "--sysroot or --debug-dir");

WARNING_KIND(export_lacks_scripts, WARNING_FOREIGN_FORMAT, SERIOUS, "Python's frames are left out",
	     "a perf.data holds only machine code's frames, so Python's are left out; the formats "
	     "pprof, firefox and folded have them");

WARNING_KIND(export_lacks_jit_names, WARNING_FOREIGN_FORMAT, ROUTINE, "JIT names are left out",
	     "a perf.data holds no names, so its readers have those of JIT code only while "
	     "/tmp/perf-PID.map is there; the formats pprof, firefox and folded have them");
