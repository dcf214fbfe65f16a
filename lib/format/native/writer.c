#include "base/file.h"
#include "samples.h"

struct data_writer {
	int fd;
	const struct recording *recording;
	struct chunk chunk; /* being filled */
	struct buffer out;
	struct written_tables tables;
	struct sample_batch batch;
	size_t warnings_written;
	uint64_t size, samples[LIMIT_EVENTS];
};

/* One write for a whole chunk, so that a killed recorder seldom leaves half of one. */
static struct error *write_chunk(struct data_writer *writer, enum chunk_kind kind)
{
	writer->chunk.kind = kind;
	TRY(data_put_chunk(&writer->out, &writer->chunk));
	TRY(file_write_all(writer->fd, writer->out.bytes, writer->out.size));
	writer->size += writer->out.size;
	writer->out.size = writer->chunk.contents.size = 0;
	writer->chunk.sequence++;
	return NULL;
}

static void put_status(struct data_writer *writer)
{
	const struct recording *recording = writer->recording;

	data_put_totals(&writer->chunk.contents, recording, writer->samples);
	data_put_warnings(&writer->chunk.contents, &recording->warnings, writer->warnings_written);
	writer->warnings_written = recording->warnings.count;
}

struct error *data_writer_create(int fd, const struct recording *recording,
				 struct data_writer **writer)
{
	AUTO(data_writer) *created = NEW(struct data_writer);

	if (recording->events.count > LIMIT_EVENTS)
		return error_new("a recording holds at most %d events", LIMIT_EVENTS);
	created->fd = fd;
	created->recording = recording;
	created->tables = data_tables_at_start();
	data_put_file_header(&created->out);
	data_put_description(&created->chunk.contents, recording);
	put_status(created);
	TRY(write_chunk(created, CHUNK_RUN));
	*writer = TAKE(created);
	return NULL;
}

void data_writer_add_sample(struct data_writer *writer, const struct sample *sample,
			    const struct deferred_stack *deferred)
{
	data_batch_add(&writer->batch, sample, deferred);
	writer->samples[sample->event]++;
}

void data_writer_add_name(struct data_writer *writer, uint32_t location)
{
	array_push(&writer->tables.named, location);
}

size_t data_writer_pending(const struct data_writer *writer)
{
	return data_batch_size(&writer->batch) +
	       data_tables_pending(&writer->tables, writer->recording) +
	       128 * (writer->recording->warnings.count - writer->warnings_written);
}

struct error *data_writer_flush(struct data_writer *writer)
{
	put_status(writer);
	while (!data_put_tables(&writer->chunk.contents, writer->recording, &writer->tables))
		TRY(write_chunk(writer, CHUNK_DATA));
	data_put_batch(&writer->chunk.contents, &writer->batch);
	return write_chunk(writer, CHUNK_DATA);
}

struct error *data_writer_finish(struct data_writer *writer)
{
	put_status(writer);
	return write_chunk(writer, CHUNK_END);
}

uint64_t data_writer_size(const struct data_writer *writer)
{
	return writer->size;
}

uint64_t data_writer_samples(const struct data_writer *writer, uint32_t event)
{
	return writer->samples[event];
}

void data_writer_destroy(struct data_writer *writer)
{
	buffer_free(&writer->chunk.contents);
	buffer_free(&writer->out);
	array_free(&writer->tables.named);
	data_batch_free(&writer->batch);
	free(writer);
}
