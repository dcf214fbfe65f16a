#include "run.h"

enum {
	EVENT_COUNTS_NS = 1,
	EVENT_IMPRECISE = 2,
};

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
}

void data_get_run(struct cursor *in, struct recording *recording, struct run *run)
{
	run->arch = data_get_arch(in);
	run->big_endian = data_get_up_to(in, 1);
	run->call_graph = data_get_up_to(in, CALL_GRAPH_DWARF);
	run->stack_copy_size = data_get_up_to(in, LIMIT_STACK_COPY);
	run->max_stack = data_get_up_to(in, LIMIT_STACK_DEPTH);
	run->command = data_get_string(in, recording);
	run->kernel_release = data_get_string(in, recording);
	run->cpu_name = data_get_string(in, recording);
}

static void put_event(struct buffer *out, const struct event *event)
{
	data_put_string(out, event->name);
	buffer_put_varint(out, event->scope);
	buffer_put_varint(out, (event->counts_ns ? EVENT_COUNTS_NS : 0) |
				       (event->imprecise ? EVENT_IMPRECISE : 0));
	buffer_put_varint(out, event->type);
	buffer_put_varint(out, event->config);
	buffer_put_varint(out, event->period);
	buffer_put_varint(out, event->frequency);
}

static struct event get_event(struct cursor *in, struct recording *recording)
{
	struct event event = {.name = data_get_string(in, recording)};

	event.scope = data_get_up_to(in, SCOPE_KERNEL);

	uint64_t flags = cursor_varint(in);

	event.counts_ns = flags & EVENT_COUNTS_NS;
	event.imprecise = flags & EVENT_IMPRECISE;
	event.type = data_get_u32(in);
	event.config = cursor_varint(in);
	event.period = cursor_varint(in);
	event.frequency = cursor_varint(in);
	if (!event.name)
		cursor_fail(in);
	return event;
}

void data_get_events(struct cursor *in, struct recording *recording, struct stored_events *stored)
{
	size_t count = data_get_up_to(in, LIMIT_EVENTS);

	if (stored->count)
		cursor_fail(in);
	for (size_t i = 0; i < count && !in->failed; i++) {
		struct cursor entry = data_get_block(in);

		stored->events[i] = get_event(&entry, recording);
		data_check_part(in, &entry);
	}
	if (in->failed)
		return;
	stored->count = count;
	recording_add_events(recording, stored->events, count, stored->indexes);
}

void data_get_core_types(struct cursor *in, struct recording *recording)
{
	for (size_t count = data_get_up_to(in, LIMIT_CPUS); count && !in->failed; count--) {
		uint32_t cpu = data_get_up_to(in, LIMIT_CPUS);
		const char *name = data_get_string(in, recording);

		if (name)
			recording_add_core_type(recording, cpu, name);
	}
}

void data_put_description(struct buffer *out, const struct recording *recording)
{
	AUTO_BUFFER struct buffer section = {0};
	AUTO_BUFFER struct buffer entry = {0};

	put_run(&section, &recording->runs.items[0]);
	data_put_section(out, SECTION_RUN, &section);

	buffer_put_varint(&section, recording->events.count);
	array_for_each(event, &recording->events) {
		put_event(&entry, event);
		data_put_block(&section, &entry);
	}
	data_put_section(out, SECTION_EVENTS, &section);

	buffer_put_varint(&section, recording->core_types.count);
	array_for_each(type, &recording->core_types) {
		buffer_put_varint(&section, type->cpu);
		data_put_string(&section, type->name);
	}
	data_put_section(out, SECTION_CORE_TYPES, &section);
}

void data_put_totals(struct buffer *out, const struct recording *recording,
		     const uint64_t *samples_written)
{
	const struct run *run = &recording->runs.items[0];
	AUTO_BUFFER struct buffer section = {0};

	buffer_put_varint(&section, run->start_time);
	buffer_put_varint(&section, run->wall_time);
	buffer_put_varint(&section, run->duration_ns);
	buffer_put_varint(&section, run->user_ns);
	buffer_put_varint(&section, run->system_ns);
	buffer_put_varint(&section, run->exit_status - NO_EXIT_STATUS);
	array_for_each(event, &recording->events) {
		buffer_put_varint(&section, *samples_written++);
		buffer_put_varint(&section, event->totals.count);
		buffer_put_varint(&section, event->totals.enabled_ns);
		buffer_put_varint(&section, event->totals.running_ns);
		buffer_put_varint(&section, event->totals.lost);
		buffer_put_varint(&section, event->totals.throttles);
	}
	data_put_section(out, SECTION_TOTALS, &section);
}

void data_get_totals(struct cursor *in, struct run *run, struct stored_events *stored)
{
	run->start_time = cursor_varint(in);
	run->wall_time = cursor_varint(in);
	run->duration_ns = cursor_varint(in);
	run->user_ns = cursor_varint(in);
	run->system_ns = cursor_varint(in);
	run->exit_status = (int)data_get_up_to(in, UINT8_MAX - NO_EXIT_STATUS) + NO_EXIT_STATUS;
	for (size_t i = 0; i < stored->count; i++) {
		struct event_totals *totals = &stored->events[i].totals;

		stored->samples_written[i] = cursor_varint(in);
		totals->count = cursor_varint(in);
		totals->enabled_ns = cursor_varint(in);
		totals->running_ns = cursor_varint(in);
		totals->lost = cursor_varint(in);
		totals->throttles = cursor_varint(in);
	}
}

void data_put_warnings(struct buffer *out, const struct warnings *warnings, size_t first)
{
	AUTO_BUFFER struct buffer section = {0};
	size_t end = MIN(warnings->count, LIMIT_WARNINGS);

	if (first >= end)
		return;
	buffer_put_varint(&section, end - first);
	for (size_t i = first; i < end; i++) {
		AUTO_FREE char *message = warning_text(&warnings->items[i]);

		data_put_string(&section, warnings->items[i].code);
		data_put_string(&section, message);
	}
	data_put_section(out, SECTION_WARNINGS, &section);
}

void data_get_warnings(struct cursor *in, struct recording *recording, size_t *count)
{
	for (size_t left = data_get_up_to(in, LIMIT_WARNINGS - *count); left; left--) {
		const char *code = data_get_string(in, recording);
		const char *message = data_get_string(in, recording);

		if (!code || !message) {
			cursor_fail(in);
			return;
		}
		warnings_add_prose(&recording->warnings, code, message);
		++*count;
	}
}
