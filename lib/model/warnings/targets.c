/* Warnings about the processes that were to be measured. */
#include "model/warning_kind.h"

WARNING_KIND(threads_missed_at_attach, WARNING_LOW_COVERAGE, SERIOUS, "new threads may be missing",
	     "threads that started while armprof was attaching may be missing; start the "
	     "program under armprof, or attach as root after raising `ulimit -n`");

WARNING_KIND(
	later_threads_share_rows, "shared-rows", ROUTINE, "rows include later threads",
	"a thread that starts after attaching is counted in the row of the one that started it; "
	"give -i to leave those out, or start the program under armprof");

WARNING_KIND(tasks_gone, WARNING_LOW_COVERAGE, SERIOUS, "{tasks}",
	     "{tasks}; the others are measured");

WARNING_KIND(processes_refused, WARNING_LOW_COVERAGE, SERIOUS, "some processes are left out",
	     "not permitted to measure {count} of the processes, such as pid {pid}, which is "
	     "another user's or has changed its privileges; run as root to have them all");
