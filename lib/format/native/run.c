#include "run.h"

#include "fields.h"

enum {
	EVENT_COUNTS_NS = 1,
	EVENT_IMPRECISE = 2,
	EVENT_HAS_STATES = 4,
};

static const struct stored_field label_fields[] = {
	STORED_FIELD(1, struct segment_label, number),
	STORED_FIELD(2, struct segment_label, run_id),
	STORED_FIELD(3, struct segment_label, start_time),
	{0},
};

static const struct stored_field run_fields[] = {
	STORED_FIELD(1, struct run, reads_past_copy),
	{0},
};

static const struct stored_field event_fields[] = {
	STORED_FIELD(1, struct event, pmu),	STORED_FIELD(2, struct event, unit),
	STORED_FIELD(3, struct event, scale),	STORED_FIELD(4, struct event, fields),
	STORED_FIELD(5, struct event, metrics), {0},
};

static const struct stored_field cpu_fields[] = {
	STORED_FIELD(1, struct core_type, cpu),
	STORED_FIELD(2, struct core_type, name),
	STORED_FIELD(3, struct core_type, midr),
	STORED_FIELD(4, struct core_type, slots),
	{0},
};

void data_put_label(struct buffer *out, const struct segment_label *label)
{
	buffer_put_varint(out, SECTION_SEGMENT);
	data_put_field_block(out, label_fields, label);
}

struct segment_label data_get_label(struct cursor *in)
{
	struct segment_label label = {0};

	data_get_fields(in, label_fields, &label, NULL);
	return label;
}

static void put_run(struct buffer *out, const struct run *run)
{
	buffer_put_varint(out, run->arch);
	buffer_put_varint(out, run->big_endian);
	buffer_put_varint(out, run->call_graph);
	buffer_put_varint(out, run->stack_copy_size);
	buffer_put_varint(out, run->max_stack);
	data_put_string(out, run->command);
	data_put_string(out, run->kernel_release);
	data_put_string(out, run->cpu_name);
	data_put_fields(out, run_fields, run);
}

void data_get_run(struct cursor *in, struct recording *recording, struct run *run)
{
	run->arch = data_get_arch(in);
	run->big_endian = data_get_up_to(in, 1);
	run->call_graph = data_get_kind(in, CALL_GRAPH_DWARF, CALL_GRAPH_AUTO);
	run->stack_copy_size = data_get_up_to(in, LIMIT_STACK_COPY);
	run->max_stack = data_get_up_to(in, LIMIT_STACK_DEPTH);
	run->command = data_get_string(in, recording);
	run->kernel_release = data_get_string(in, recording);
	run->cpu_name = data_get_string(in, recording);
	data_get_fields(in, run_fields, run, recording);
}

static void put_event(struct buffer *out, const struct event *event)
{
	data_put_string(out, event->name);
	buffer_put_varint(out, event->scope);
	buffer_put_varint(out, (event->counts_ns ? EVENT_COUNTS_NS : 0) |
				       (event->imprecise ? EVENT_IMPRECISE : 0) |
				       (event->has_states ? EVENT_HAS_STATES : 0));
	buffer_put_varint(out, event->type);
	buffer_put_varint(out, event->config);
	buffer_put_varint(out, event->period);
	buffer_put_varint(out, event->frequency);
	data_put_fields(out, event_fields, event);
}

static struct event get_event(struct cursor *in, struct recording *recording)
{
	struct event event = {.name = data_get_string(in, recording)};

	event.scope = data_get_kind(in, SCOPE_KERNEL, SCOPE_ALL);

	uint64_t flags = cursor_varint(in);

	event.counts_ns = flags & EVENT_COUNTS_NS;
	event.imprecise = flags & EVENT_IMPRECISE;
	event.has_states = flags & EVENT_HAS_STATES;
	event.type = data_get_u32(in);
	event.config = cursor_varint(in);
	event.period = cursor_varint(in);
	event.frequency = cursor_varint(in);
	data_get_fields(in, event_fields, &event, recording);
	if (!event.name)
		cursor_fail(in);
	return event;
}

void data_get_events(struct cursor *in, struct recording *recording, struct stored_events *stored)
{
	size_t count = data_get_up_to(in, LIMIT_EVENTS);
	AUTO_FREE struct event *events = must_calloc(count + 1, sizeof(*events));

	for (size_t i = 0; i < count && !in->failed; i++) {
		struct cursor entry = data_get_block(in);

		events[i] = get_event(&entry, recording);
		data_check_part(in, &entry);
	}
	if (in->failed)
		return;
	stored->count = count;
	recording_add_events(recording, events, count, stored->indexes);
}

void data_get_cpus(struct cursor *in, bool is_tagged, struct recording *recording, struct run *run)
{
	size_t count = data_get_up_to(in, LIMIT_CPUS);
	AUTO_FREE struct core_type *cpus = must_calloc(count + 1, sizeof(*cpus));

	for (size_t i = 0; i < count; i++) {
		if (is_tagged) {
			data_get_field_block(in, cpu_fields, &cpus[i], recording);
		} else {
			cpus[i].cpu = data_get_u32(in);
			cpus[i].name = data_get_string(in, recording);
		}
		if (cpus[i].cpu > LIMIT_CPUS)
			cursor_fail(in);
	}
	if (!in->failed)
		recording_set_cpus(recording, run, cpus, count);
}

void data_put_description(struct buffer *out, const struct recording *recording)
{
	const struct run *run = &recording->runs.items[0];
	AUTO_BUFFER struct buffer section = {0};
	AUTO_BUFFER struct buffer entry = {0};

	put_run(&section, run);
	data_put_tagged(out, SECTION_RUN, &section);

	buffer_put_varint(&section, recording->events.count);
	array_for_each(event, &recording->events) {
		put_event(&entry, event);
		data_put_block(&section, &entry);
	}
	data_put_tagged(out, SECTION_EVENTS, &section);

	buffer_put_varint(&section, run->cpu_count);
	for (size_t i = 0; i < run->cpu_count; i++)
		data_put_field_block(&section, cpu_fields, &run->cpus[i]);
	data_put_tagged(out, SECTION_CPUS, &section);
}

void data_put_warnings(struct buffer *out, const struct warnings *warnings, size_t first)
{
	AUTO_BUFFER struct buffer section = {0};
	size_t end = MIN(warnings->count, LIMIT_WARNINGS);

	if (first >= end)
		return;
	buffer_put_varint(&section, end - first);
	for (size_t i = first; i < end; i++)
		warning_encode(&warnings->items[i], &section);
	data_put_tagged(out, SECTION_WARNINGS, &section);
}

static void get_prose(struct cursor *in, struct recording *recording)
{
	const char *code = data_get_string(in, recording);
	const char *message = data_get_string(in, recording);

	if (code && message)
		warnings_add_prose(&recording->warnings, code, message);
	else
		cursor_fail(in);
}

void data_get_warnings(struct cursor *in, bool are_prose, struct recording *recording, size_t most)
{
	for (size_t left = data_get_up_to(in, LIMIT_WARNINGS);
	     left && !in->failed && recording->warnings.count < most; left--) {
		if (are_prose)
			get_prose(in, recording);
		else
			warning_decode(in, &recording->warnings);
	}
}
