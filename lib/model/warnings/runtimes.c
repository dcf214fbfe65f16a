/* Warnings about the frames of interpreted code. */
#include "model/warning_kind.h"

WARNING_KIND(runtime_unknown, WARNING_MISSING_SYMBOLS, ROUTINE, "no frames of {runtime} {version}",
	     "{path} is {runtime} {version}, so stacks show the interpreter and not the functions "
	     "that it runs; this armprof reads {runtime} {known}");
