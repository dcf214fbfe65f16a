/* The fields of tracepoints' samples, as the kernel would print them. */
#pragma once

#include "model/recording.h"

#define WHOLE_TRACE "trace" /* stands for all fields, in the tracepoint's own words */

struct trace_fields;

/* For the recording's events, also those that it gains later. */
struct trace_fields *trace_fields_create(const struct recording *recording);

/* Appends the names of the event's own fields, which last as long as `fields`. */
void trace_fields_list(struct trace_fields *fields, uint32_t event, struct string_list *names);

/* One field or WHOLE_TRACE, until the next call. NULL if the sample lacks it. Not escaped. */
const char *trace_fields_text(struct trace_fields *fields, const struct sample *sample,
			      const char *name);

void trace_fields_destroy(struct trace_fields *fields);
DEFINE_AUTO(trace_fields)
