#include "format/data.h"
#include "stream.h"
#include "totals.h"

struct data_writer {
	const struct recording *recording;
	uint64_t segments; /* begun so far */
	uint32_t sequence;
	struct written_tables tables;
	struct stream_batch batch;
	size_t warnings_written;
	uint64_t samples[LIMIT_EVENTS];
};

struct error *data_start_file(struct buffer *out, uint32_t part)
{
	AUTO_BUFFER struct buffer number = {0};
	AUTO_BUFFER struct buffer contents = {0};

	data_put_file_header(out);
	if (!part)
		return NULL;
	buffer_put_varint(&number, part);
	data_put_tagged(&contents, SECTION_PART, &number);
	return data_put_chunk(out, &(struct chunk){CHUNK_PART, .contents = contents});
}

struct error *data_writer_create(const struct recording *recording, struct data_writer **writer)
{
	if (recording->events.count > LIMIT_EVENTS)
		return error_new("a recording holds at most %d events", LIMIT_EVENTS);
	*writer = NEW(struct data_writer);
	(*writer)->recording = (*writer)->tables.recording = recording;
	(*writer)->batch.rows.tables = &(*writer)->tables;
	return NULL;
}

static void put_label(const struct data_writer *writer, struct buffer *contents)
{
	data_put_label(contents, &(struct segment_label){.number = writer->segments - 1});
}

static void put_status(const struct data_writer *writer, struct buffer *contents)
{
	data_put_totals(contents, writer->recording, writer->samples);
	data_put_warnings(contents, &writer->recording->warnings, writer->warnings_written);
}

/* Empties `contents`. */
static struct error *put_chunk(struct data_writer *writer, enum chunk_kind kind,
			       struct buffer *contents, struct buffer *out)
{
	TRY(data_put_chunk(out, &(struct chunk){kind, false, writer->sequence++, *contents}));
	writer->warnings_written = writer->recording->warnings.count;
	contents->size = 0;
	return NULL;
}

struct error *data_writer_start_segment(struct data_writer *writer, uint64_t time,
					struct buffer *out)
{
	AUTO_BUFFER struct buffer contents = {0};

	data_tables_restart(&writer->tables);
	writer->warnings_written = 0;
	data_put_label(&contents,
		       &(struct segment_label){writer->segments++,
					       writer->recording->runs.items[0].id, time});
	data_put_description(&contents, writer->recording);
	put_status(writer, &contents);
	return put_chunk(writer, CHUNK_HEAD, &contents, out);
}

void data_writer_add_sample(struct data_writer *writer, const struct sample *sample)
{
	data_batch_add(&writer->batch, &(struct stream_row){ROW_OF_SAMPLE, .sample = *sample});
	writer->samples[sample->event]++;
}

void data_writer_add_task(struct data_writer *writer, const struct task_event *event)
{
	struct stream_row row = {
		.kind = event->change,
		.sample = {.time = event->time, .thread = event->thread, .cpu = event->cpu},
		.parent_pid = event->parent_pid,
		.parent_tid = event->parent_tid,
	};

	data_batch_add(&writer->batch, &row);
}

void data_writer_add_name(struct data_writer *writer, uint32_t location)
{
	data_list_naming(&writer->tables, location);
}

size_t data_writer_pending(const struct data_writer *writer)
{
	return data_batch_size(&writer->batch) + data_tables_pending(&writer->tables) +
	       128 * (writer->recording->warnings.count - writer->warnings_written);
}

struct error *data_writer_flush(struct data_writer *writer, struct buffer *out)
{
	AUTO_BUFFER struct buffer contents = {0};

	put_label(writer, &contents);
	put_status(writer, &contents);
	while (!data_put_tables(&contents, &writer->tables)) {
		TRY(put_chunk(writer, CHUNK_DATA, &contents, out));
		put_label(writer, &contents);
	}
	data_put_batch(&contents, &writer->batch);
	return put_chunk(writer, CHUNK_DATA, &contents, out);
}

struct error *data_writer_end_file(const struct data_writer *writer, struct buffer *out)
{
	AUTO_BUFFER struct buffer contents = {0};

	put_label(writer, &contents);
	put_status(writer, &contents);
	return data_put_chunk(out, &(struct chunk){CHUNK_END, false, writer->sequence, contents});
}

uint64_t data_writer_samples(const struct data_writer *writer, uint32_t event)
{
	return writer->samples[event];
}

void data_writer_destroy(struct data_writer *writer)
{
	data_tables_restart(&writer->tables);
	data_batch_free(&writer->batch);
	free(writer);
}
