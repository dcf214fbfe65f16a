/* Warnings about what --wall could not see. */
#include "model/warning_kind.h"

WARNING_KIND(no_switch_records, WARNING_UNSEEN_WAITS, SERIOUS, "waits have no stacks",
	     "this kernel does not report switches, so all time without a sample is shown as "
	     "blocked, with no stack; Linux 4.3 and later report them");

WARNING_KIND(preemption_unmarked, WARNING_UNSEEN_WAITS, ROUTINE,
	     "short preemptions count as blocked",
	     "before Linux 4.17 a switch does not say whether the thread is still runnable, so the "
	     "first milliseconds of each wait for a CPU count as blocked");

WARNING_KIND(wakings_unmarked, WARNING_UNSEEN_WAITS, ROUTINE, "wake-ups are not marked",
	     "wake-ups are not marked, so blocked time includes the wait for a CPU after each, and "
	     "no waker is known; record {is_privileged?|as root, }outside a pid namespace, with "
	     "tracefs mounted (`mount -t tracefs none /sys/kernel/tracing`)");

WARNING_KIND(
	waits_unreadable, WARNING_UNSEEN_WAITS, SERIOUS, "{waits:count} waits could not be read",
	"{waits:count} wait{waits:s} could not be read from /proc; {yama?kernel.yama.ptrace_scope "
	"is {yama}, so start the program under armprof with that at 1, or set it to 0, or |}"
	"record as root, on a kernel that has /proc/PID/syscall");

WARNING_KIND(waits_too_short, WARNING_UNSEEN_WAITS, ROUTINE,
	     "{unseen:duration} of waits have no stack",
	     "{waits:count} wait{waits:s}, {unseen:duration} in all, ended before a stack could be "
	     "read; record as root to have one at every switch");

WARNING_KIND(switches_lost, WARNING_LOST_SAMPLES, SERIOUS, "states are guessed for {span:duration}",
	     "switches were lost for {span:duration}, where states are uncertain and waits have no "
	     "stacks; raise -m, or record fewer threads with -t");

WARNING_KIND(
	cut_in_short_wait, WARNING_TRUNCATED_STACKS, ROUTINE, "short waits' stacks are cut",
	"{complete:percent} of the stacks are whole: a wait for a CPU, or one that ends before "
	"its stack can be read, has only its innermost frames; see them with --tree callee");

WARNING_KIND(cut_without_register, WARNING_TRUNCATED_STACKS, SERIOUS,
	     "stacks of waits end in {module}",
	     "{complete:percent} of the stacks are whole: those of waits end in {module}, as an "
	     "ordinary user gets only a blocked thread's sp and pc; record as root to have all its "
	     "registers");
