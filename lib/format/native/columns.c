#include "columns.h"

#define UNUSED __attribute__((unused))
#define PUT(name)                                                                                  \
	static void put_##name(struct buffer *out, const struct stream_row *row,                   \
			       UNUSED struct row_writer *writer)
#define GET(name)                                                                                  \
	static void get_##name(struct cursor *in, struct stream_row *row,                          \
			       UNUSED struct row_reader *reader)

PUT(kind)
{
	buffer_put_varint(out, row->kind);
}

GET(kind)
{
	row->kind = data_get_kind(in, TASK_CHANGE_COUNT - 1, TASK_CHANGE_COUNT);
}

PUT(event)
{
	buffer_put_varint(out, row->sample.event);
}

/* Still the file's number, which the periods need. */
GET(event)
{
	row->sample.event = data_get_up_to(in, reader->events->count - 1);
}

PUT(thread)
{
	buffer_put_varint(out, data_list_thread(writer->tables, row->sample.thread));
}

GET(thread)
{
	row->sample.thread =
		data_map_id(reader->tables, &reader->tables->threads, cursor_varint(in));
}

PUT(cpu)
{
	buffer_put_varint(out, (uint32_t)(row->sample.cpu - NO_CPU));
}

GET(cpu)
{
	row->sample.cpu = (uint32_t)data_get_up_to(in, LIMIT_CPUS) + NO_CPU;
}

PUT(time)
{
	data_put_delta(out, row->sample.time, &writer->previous.time);
}

GET(time)
{
	row->sample.time = data_get_delta(in, &reader->previous.time);
}

PUT(period)
{
	data_put_delta(out, row->sample.period, &writer->previous.period[row->sample.event]);
}

GET(period)
{
	row->sample.period = data_get_delta(in, &reader->previous.period[row->sample.event]);
}

PUT(stack)
{
	data_put_delta(out, data_list_stack(writer->tables, row->sample.stack),
		       &writer->previous.stack);
}

GET(stack)
{
	row->sample.stack =
		data_map_stack(reader->tables, data_get_delta(in, &reader->previous.stack));
}

PUT(data)
{
	buffer_put_u8(out, row->sample.data != 0);
	if (!row->sample.data)
		return;
	data_put_delta(out, data_list_location(writer->tables, row->sample.data),
		       &writer->previous.data);
	data_put_delta(out, row->sample.data_address, &writer->previous.data_address);
}

GET(data)
{
	if (!data_get_up_to(in, 1))
		return;
	row->sample.data = data_map_id(reader->tables, &reader->tables->locations,
				       data_get_delta(in, &reader->previous.data));
	row->sample.data_address = data_get_delta(in, &reader->previous.data_address);
}

PUT(copy)
{
	data_put_copy(out, row->sample.deferred, &writer->spaces, writer->tables);
}

GET(copy)
{
	row->sample.deferred = data_get_copy(in, &reader->copies);
}

PUT(payload)
{
	buffer_put_varint(out, row->sample.payload.size);
	buffer_put(out, row->sample.payload.bytes, row->sample.payload.size);
}

GET(payload)
{
	size_t size = data_get_up_to(in, UINT16_MAX);

	row->sample.payload.bytes = cursor_take(in, size);
	row->sample.payload.size = in->failed ? 0 : size;
}

PUT(state)
{
	buffer_put_varint(out, row->sample.state * 2U + row->sample.goes_on);
}

GET(state)
{
	uint64_t value = cursor_varint(in);

	row->sample.state = value / 2 < STATE_COUNT ? value / 2 : STATE_BLOCKED;
	row->sample.goes_on = value % 2;
}

PUT(wait)
{
	uint32_t id = row->sample.wait;
	uint64_t number = id ? map_get(&writer->waits, id) : 0;

	if (number || !id) {
		buffer_put_varint(out, number);
		return;
	}

	const struct wait *wait = recording_wait(writer->tables->recording, id);

	map_set(&writer->waits, id, writer->waits.count + 1);
	buffer_put_varint(out, writer->waits.count);
	data_put_string(out, wait->what);
	buffer_put_varint(out, data_list_thread(writer->tables, wait->holder));
	buffer_put_varint(out, data_list_thread(writer->tables, wait->waker));
}

GET(wait)
{
	struct read_tables *tables = reader->tables;
	size_t number = data_get_up_to(in, reader->waits.count + 1);

	if (number > reader->waits.count) {
		struct wait wait = {.what = data_get_string(in, tables->recording)};

		wait.holder = data_map_id(tables, &tables->threads, cursor_varint(in));
		wait.waker = data_map_id(tables, &tables->threads, cursor_varint(in));
		array_push(&reader->waits, recording_add_wait(tables->recording, &wait));
	}
	row->sample.wait = number ? reader->waits.items[number - 1] : 0;
}

PUT(parent)
{
	buffer_put_u8(out, row->kind == TASK_STARTED);
	if (row->kind != TASK_STARTED)
		return;
	data_put_delta(out, row->parent_pid, &writer->previous.parent);
	data_put_delta(out, row->parent_tid, &writer->previous.parent);
}

GET(parent)
{
	if (!data_get_up_to(in, 1))
		return;
	row->parent_pid = data_get_delta(in, &reader->previous.parent);
	row->parent_tid = data_get_delta(in, &reader->previous.parent);
}

#define COLUMN(number, name, of) .tag = (number), .rows = (of), .put = put_##name, .get = get_##name

const struct stream_column data_stream_columns[MOST_STREAM_COLUMNS] = {
	{COLUMN(9, kind, OF_ALL)},
	{COLUMN(1, event, OF_SAMPLES)},
	{COLUMN(2, thread, OF_ALL)},
	{COLUMN(3, cpu, OF_ALL)},
	{COLUMN(4, time, OF_ALL), .is_required = true},
	{COLUMN(5, period, OF_SAMPLES)},
	{COLUMN(6, stack, OF_SAMPLES), .is_required = true},
	{COLUMN(7, data, OF_SAMPLES)},
	{COLUMN(8, copy, OF_SAMPLES)},
	{COLUMN(20, payload, OF_SAMPLES)},
	{COLUMN(11, state, OF_SAMPLES)},
	{COLUMN(12, wait, OF_SAMPLES)},
	{COLUMN(10, parent, OF_TASKS)},
};
