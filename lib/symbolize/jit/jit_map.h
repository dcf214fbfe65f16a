/* /tmp/perf-PID.map: lines of "START SIZE NAME", without times. */
#pragma once

#include "code_log.h"

code_syntax jit_map_syntax;

/* Also takes a last line without an end, which may be cut short. */
code_syntax jit_map_unfinished_syntax;
