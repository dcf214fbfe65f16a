/* The formats of tracepoints, in the tracing data of a perf.data. */
#pragma once

#include "base/buffer.h"

/* As struct event has them; NULL if there is none of that id. The caller frees it. */
char *perf_tracing_fields(const struct buffer *tracing, uint64_t id);
