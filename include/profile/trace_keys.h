/* The values of chosen tracepoint fields, by which a profile's samples are told apart. */
#pragma once

#include "model/recording.h"

#define MOST_TRACE_KEYS 16

struct trace_keys;

/* `names` are of fields, or WHOLE_TRACE, and must outlive it. */
struct trace_keys *trace_keys_create(const struct recording *recording,
				     const struct string_list *names);

/* The same for samples with equal values; 0 for one without fields. */
uint32_t trace_keys_id(struct trace_keys *keys, const struct sample *sample);

/* Of the name at `index`; NULL if those samples lack the field. */
const char *trace_keys_value(const struct trace_keys *keys, uint32_t id, size_t index);

/* Fails for a name that no tracepoint of the recording has, and says which they do. */
struct error *trace_keys_check(struct trace_keys *keys);

/* A copy that lasts as long as `keys`. */
struct payload trace_keys_keep(struct trace_keys *keys, struct payload payload);

void trace_keys_destroy(struct trace_keys *keys);
