#include "stream.h"

/* Version 1.0 has the columns of these first tags in order, without the tags. */
#define UNTAGGED_COLUMNS 8

static bool has_row(const struct stream_column *column, const struct stream_row *row)
{
	return column->rows & (row->kind == ROW_OF_SAMPLE ? OF_SAMPLES : OF_TASKS);
}

void data_batch_add(struct stream_batch *batch, const struct stream_row *row)
{
	batch->count++;
	batch->size = 0;
	for (size_t i = 0; data_stream_columns[i].tag; i++) {
		if (has_row(&data_stream_columns[i], row))
			data_stream_columns[i].put(&batch->columns[i], row, &batch->rows);
		batch->size += batch->columns[i].size;
	}
}

size_t data_batch_size(const struct stream_batch *batch)
{
	return batch->size + batch->rows.spaces.section.size;
}

void data_put_batch(struct buffer *out, struct stream_batch *batch)
{
	AUTO_BUFFER struct buffer section = {0};

	if (!batch->count)
		return;
	data_put_spaces(out, &batch->rows.spaces);
	buffer_put_varint(&section, batch->count);
	for (size_t i = 0; data_stream_columns[i].tag; i++) {
		if (data_stream_columns[i].is_required)
			data_put_tagged(&section, data_stream_columns[i].tag, &batch->columns[i]);
		else
			data_put_column(&section, data_stream_columns[i].tag, &batch->columns[i]);
	}
	data_put_tagged(out, SECTION_STREAM, &section);
	batch->count = batch->size = 0;
	batch->rows.previous = (struct previous_row){0};
	map_free(&batch->rows.waits, NULL);
}

void data_batch_free(struct stream_batch *batch)
{
	for (size_t i = 0; i < MOST_STREAM_COLUMNS; i++)
		buffer_free(&batch->columns[i]);
	buffer_free(&batch->rows.spaces.section);
	map_free(&batch->rows.spaces.by_hash, NULL);
	map_free(&batch->rows.waits, NULL);
}

/* The columns that a section has and this version knows. */
struct present_columns {
	size_t count;
	struct present_column {
		const struct stream_column *column;
		struct cursor in;
	} items[MOST_STREAM_COLUMNS];
};

static void find_columns(struct cursor *in, bool is_tagged, struct present_columns *present)
{
	struct cursor found[MOST_STREAM_COLUMNS] = {0};

	for (uint64_t place = 1; is_tagged ? in->left : place <= UNTAGGED_COLUMNS; place++) {
		uint64_t tag = is_tagged ? cursor_varint(in) : place;
		struct cursor block = data_get_block(in);

		for (size_t i = 0; data_stream_columns[i].tag; i++)
			if (data_stream_columns[i].tag == tag)
				found[i] = block;
	}
	present->count = 0;
	for (size_t i = 0; data_stream_columns[i].tag; i++)
		if (found[i].left || data_stream_columns[i].is_required)
			present->items[present->count++] =
				(struct present_column){&data_stream_columns[i], found[i]};
}

static struct error *pass_row(struct stream_reader *reader, struct stream_row *row)
{
	struct stored_events *events = reader->rows.events;
	struct sample *sample = &row->sample;

	if (row->kind == ROW_OF_SAMPLE) {
		events->samples_read[sample->event]++;
		sample->event = events->indexes[sample->event];
		return reader->sink.take(reader->sink.context, sample);
	}
	if (row->kind >= TASK_CHANGE_COUNT)
		return NULL;
	return sink_take_task(&reader->sink, &(struct task_event){.change = row->kind,
								  .time = sample->time,
								  .run = sample->run,
								  .thread = sample->thread,
								  .cpu = sample->cpu,
								  .parent_pid = row->parent_pid,
								  .parent_tid = row->parent_tid});
}

static struct error *get_rows(struct cursor *in, bool is_tagged, struct stream_reader *reader)
{
	size_t count = data_get_up_to(in, reader->rows.events->count ? LIMIT_SECTION_ENTRIES : 0);
	struct present_columns present;

	find_columns(in, is_tagged, &present);
	reader->rows.previous = (struct previous_row){0};
	for (; count && !in->failed; count--) {
		struct stream_row row = {.sample = {.run = reader->run, .cpu = NO_CPU}};

		for (struct present_column *next = present.items;
		     next < present.items + present.count; next++) {
			if (has_row(next->column, &row))
				next->column->get(&next->in, &row, &reader->rows);
			data_check_part(in, &next->in);
		}
		if (!in->failed)
			TRY(pass_row(reader, &row));
	}
	return NULL;
}

struct error *data_get_stream(struct cursor *in, bool is_tagged, struct stream_reader *reader)
{
	struct error *error = get_rows(in, is_tagged, reader);

	array_free(&reader->rows.waits);
	return error;
}
