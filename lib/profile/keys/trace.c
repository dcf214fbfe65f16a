/* The key that tells tracepoints' samples apart by their fields. Its columns are one a field. */
#include "profile/trace_keys.h"

#include <string.h>

#include "format/trace_fields.h"
#include "profile/sort_key.h"

struct trace_keys {
	const struct recording *recording;
	const struct string_list *names;
	struct trace_fields *fields;
	struct intern_table values; /* a pooled string for each name */
	struct string_list scratch;
	struct string_pool strings;
	struct arena payloads;
};

struct trace_keys *trace_keys_create(const struct recording *recording,
				     const struct string_list *names)
{
	struct trace_keys *keys = NEW(struct trace_keys);
	size_t size = MAX(names->count, 1) * sizeof(const char *);

	*keys = (struct trace_keys){recording, names, trace_fields_create(recording),
				    .values = INTERN_TABLE(size, size)};
	array_extend(&keys->scratch, MAX(names->count, 1));
	intern(&keys->values, keys->scratch.items);
	return keys;
}

uint32_t trace_keys_id(struct trace_keys *keys, const struct sample *sample)
{
	if (!sample->payload.size || !keys->names->count)
		return 0;
	for (size_t i = 0; i < keys->names->count; i++)
		keys->scratch.items[i] =
			string_pool_add(&keys->strings, trace_fields_text(keys->fields, sample,
									  keys->names->items[i]));
	return intern(&keys->values, keys->scratch.items);
}

const char *trace_keys_value(const struct trace_keys *keys, uint32_t id, size_t index)
{
	return ((const char *const *)intern_item(&keys->values, id))[index];
}

struct error *trace_keys_check(struct trace_keys *keys)
{
	AUTO_ARRAY struct string_list known = {0};
	AUTO_BUFFER struct buffer list = {0};

	for (uint32_t event = 0; event < keys->recording->events.count; event++)
		trace_fields_list(keys->fields, event, &known);
	if (known.count)
		array_push(&known, WHOLE_TRACE);
	array_for_each(name, &known)
		buffer_printf(&list, "%s%s", list.size ? ", " : "", *name);
	array_for_each(name, keys->names) {
		bool is_known = false;

		array_for_each(field, &known)
			is_known |= !strcmp(*field, *name);
		if (!is_known && known.count)
			return error_new(
				"'%s' is neither a sort key nor a field; these tracepoints have %s",
				*name, buffer_text(&list));
		if (!is_known)
			return error_new("'%s' needs a tracepoint's fields, and this recording has "
					 "none; record one with -e, as in -e sched:sched_switch",
					 *name);
	}
	return NULL;
}

struct payload trace_keys_keep(struct trace_keys *keys, struct payload payload)
{
	if (payload.size)
		payload.bytes = arena_copy(&keys->payloads, payload.bytes, payload.size);
	return payload;
}

void trace_keys_destroy(struct trace_keys *keys)
{
	trace_fields_destroy(keys->fields);
	intern_free(&keys->values);
	array_free(&keys->scratch);
	string_pool_free(&keys->strings);
	arena_free(&keys->payloads);
	free(keys);
}

static struct key_part values_of(const struct key_context *context, const struct tally *tally)
{
	(void)context;
	return (struct key_part){.major = tally->trace};
}

const struct sort_key sort_key_trace = {WHOLE_TRACE, .of_tally = values_of};
