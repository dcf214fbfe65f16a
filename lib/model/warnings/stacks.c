/* Warnings about call chains that end early. */
#include "model/warning_kind.h"

WARNING_KIND(
	stack_copy_shrunk, WARNING_TRUNCATED_STACKS, ROUTINE, "stack copies of {size:size}",
	"stack copies are {size:size}, not {wanted:size}, to suit rings of {ring:size}, so deep "
	"stacks may be cut short; {remedy}");

WARNING_KIND(
	no_stack_copies, WARNING_TRUNCATED_STACKS, SERIOUS, "stacks by frame pointers only",
	"this kernel cannot copy stacks, so call chains are its own walk of frame pointers; on "
	"32-bit ARM build with -marm -mapcs-frame, or use Linux 3.13 or later");

WARNING_KIND(stacks_dropped, WARNING_TRUNCATED_STACKS, SERIOUS,
	     "{dropped:count} samples lost their stack",
	     "the recorder fell behind, and {dropped:count} of {samples:count} samples kept their "
	     "pc but lost their stack; use a lower rate (-F, -c) or --call-graph fp");

WARNING_KIND(
	reads_thinned, WARNING_RATE_LIMITED, ROUTINE, "fewer samples of deep or scripted stacks",
	"reading past the stack copy for all of {needed:count} samples would have slowed the "
	"target, so {kept:count} were kept, and carry the weight of the rest; shares are right, "
	"and a longer run makes them finer");

WARNING_KIND(
	reads_unproved, WARNING_TRUNCATED_STACKS, SERIOUS,
	"{missed:count} reads past the stack copy failed",
	"{missed:count} of {tried:count} samples needed a read past the stack copy and got none "
	"that could be proved, so their stacks are marked; record on an idler machine"
	"{is_root?| or as root}, with the target at ordinary priority");

WARNING_KIND(reads_late, WARNING_TRUNCATED_STACKS, SERIOUS,
	     "{missed:count} samples came too early to be read",
	     "{missed:count} of {tried:count} samples needed a read past the stack copy before the "
	     "recorder had seen that their thread does, so their stacks are marked; threads that "
	     "run for longer have fewer of those");

/* One kind for each reason in `enum stack_end`. */
#define CUT(name, cause)                                                                           \
	WARNING_KIND(                                                                              \
		name, WARNING_TRUNCATED_STACKS, SERIOUS, "stacks end early in {module}",           \
		"{complete:percent} of stacks are complete; most others end in {module}: " cause)

#define PAST_THE_COPY                                                                              \
	"frame pointers (-fno-omit-frame-pointer) lead past the copy, for as many frames as "      \
	"kernel.perf_event_max_stack allows"

#define READ_THE_REST                                                                              \
	"armprof's default --call-graph reads the rest from the live thread; " PAST_THE_COPY

CUT(cut_by_copy,
    "the stack is deeper than its copy; record with --call-graph {mode},{largest}; " READ_THE_REST);
CUT(cut_by_largest_copy, "the stack is deeper than the largest copy; " READ_THE_REST);
CUT(cut_unread,
    "the copy lacks the rest of the stack, and no read gave it, as none does at a thread's first "
    "such samples or past 3 MiB; record for longer, as a user who may trace the "
    "process; " PAST_THE_COPY);
CUT(cut_by_kernel_depth, "they reach the depth limit; raise kernel.perf_event_max_stack, and any "
			 "--max-stack that was given");
CUT(cut_by_depth, "they reach the depth limit; record with a higher --max-stack");
CUT(cut_in_generated_code, "its instructions were not at hand, or show no way out; record with "
			   "armprof's default --call-graph, as a user who may trace the process");
CUT(cut_without_frame_pointers, "it keeps no frame pointers; record with --call-graph auto, or "
				"build it with -fno-omit-frame-pointer");
CUT(cut_without_rule,
    "nothing sound leads to the caller there; install its debug file, or build "
    "it with -fasynchronous-unwind-tables; assembly needs .cfi directives instead");
CUT(cut_by_go_runtime,
    "Go's runtime had left the goroutine's stack, to collect garbage, grow that stack or take a "
    "signal, and that stack was not read; record for longer, with the default --call-graph and no "
    "--native-only, as a user who may trace the process");
CUT(cut_by_exception,
    "the delivery of a C++ exception had overwritten a return address, and the code does not show "
    "which it was; the samples of the search before that, under __cxa_throw, show who throws");
CUT(cut_in_kernel, "a 32-bit ARM kernel loses its own callers in prologues and assembly; the user "
		   "frames above the [unknown] one are right, and an event with :u has only those");
CUT(cut_when_behind, "the recorder fell behind and kept only the pc; record with a lower -F");
CUT(cut_without_registers, "the kernel gave no user registers or stack, as while a process starts "
			   "or exits; only a longer run makes them fewer");
CUT(cut_without_file, "its file is not at hand; give it with --sysroot or --debug-dir");
CUT(cut_at_absent_page,
    "a page of the stack was not in memory, as in a fault on a new one; " READ_THE_REST);
CUT(cut_at_other_stack,
    "a signal handler ran on another stack than the code that it interrupted; armprof's default "
    "--call-graph reads that one too; frame pointers (-fno-omit-frame-pointer) lead back to it, "
    "with [unknown] for callers that have none");
CUT(cut_at_skipped_caller, "the kernel's frame-pointer chain may miss a caller there; record with "
			   "armprof, or with perf's --call-graph dwarf");
CUT(cut_by_damage, "their callers were in a damaged part of the recording; record again");
CUT(cut_for_unknown_reason, "a newer armprof gave a reason that this one does not know; upgrade");
