#include "pipeline/archiver.h"

#include <errno.h>

#include "base/clock.h"
#include "base/file.h"
#include "format/data.h"

/* An idle recorder still writes now and then, to notice that its reader has gone. */
#define IDLE_INTERVAL (2 * NS_PER_S)
#define LARGEST_PENDING (1U << 20)
#define ROOM_TO_CLOSE 1024U

struct archiver {
	struct recording_file *file;
	int fd;
	struct recording *recording;
	struct data_writer *writer;
	struct buffer out;
	uint64_t size_limit, last_write_time, latest_time, samples;
	struct sink_progress progress;
};

struct archiver *archiver_create(struct recording_file *file, uint64_t max_size)
{
	struct archiver *archiver = NEW(struct archiver);

	archiver->file = file;
	archiver->size_limit = max_size ? max_size - MIN(max_size / 4, ROOM_TO_CLOSE) : UINT64_MAX;
	return archiver;
}

static struct error *explain_write(const struct archiver *archiver, struct error *error)
{
	const char *remedy = "";

	if (!error)
		return NULL;
	if (error->code == ENOSPC || error->code == EDQUOT)
		remedy = "; free some space, or use -o or --max-size";
	else if (error->code == EFBIG)
		remedy = "; raise `ulimit -f`, or use --max-size";
	else if (error->code == EPIPE)
		remedy = "; its reader has gone away";
	return error_first(error_new("cannot write to %s: %s%s",
				     recording_file_name(archiver->file), error->message, remedy),
			   error);
}

/* One write for a whole chunk, so that a killed recorder seldom leaves half of one. */
static struct error *write_out(struct archiver *archiver, struct error *of_encoding)
{
	struct buffer *out = &archiver->out;

	TRY(explain_write(archiver,
			  of_encoding ?: file_write_all(archiver->fd, out->bytes, out->size)));
	archiver->last_write_time = clock_ns(CLOCK_MONOTONIC);
	archiver->progress.samples = archiver->samples;
	archiver->progress.bytes += out->size;
	out->size = 0;
	return NULL;
}

static struct error *open_archive(void *context, struct recording *recording,
				  struct object_store *store)
{
	struct archiver *archiver = context;

	(void)store;
	archiver->recording = recording;
	TRY(data_writer_create(recording, &archiver->writer));
	TRY(recording_file_create(archiver->file, &archiver->fd));
	TRY(data_start_file(&archiver->out, 0));
	return write_out(archiver, data_writer_start_segment(archiver->writer, 0, &archiver->out));
}

static struct error *start(void *context)
{
	return recording_file_publish(((struct archiver *)context)->file);
}

static struct error *take_sample(void *context, const struct sample *sample)
{
	struct archiver *archiver = context;

	if (archiver->progress.is_full)
		return NULL;
	data_writer_add_sample(archiver->writer, sample);
	archiver->latest_time = sample->time;
	archiver->samples++;
	return NULL;
}

static struct error *take_task(void *context, const struct task_event *event)
{
	struct archiver *archiver = context;

	if (!archiver->progress.is_full)
		data_writer_add_task(archiver->writer, event);
	return NULL;
}

static void note_name(void *context, uint32_t location)
{
	struct archiver *archiver = context;

	if (!archiver->progress.is_full)
		data_writer_add_name(archiver->writer, location);
}

/* Chunks get smaller as the limit nears, so that the file ends just below it. */
static bool wants_flush(void *context)
{
	const struct archiver *archiver = context;

	return !archiver->progress.is_full &&
	       data_writer_pending(archiver->writer) >=
		       MIN(archiver->size_limit -
				   MIN(archiver->progress.bytes, archiver->size_limit),
			   LARGEST_PENDING);
}

static struct error *flush(void *context)
{
	struct archiver *archiver = context;

	if (archiver->progress.is_full ||
	    (!data_writer_pending(archiver->writer) &&
	     clock_ns(CLOCK_MONOTONIC) - archiver->last_write_time < IDLE_INTERVAL))
		return NULL;
	TRY(write_out(archiver, data_writer_flush(archiver->writer, &archiver->out)));
	archiver->progress.is_full = archiver->progress.bytes >= archiver->size_limit;
	return NULL;
}

static struct error *forget(void *context)
{
	struct archiver *archiver = context;

	if (archiver->progress.is_full)
		return NULL;
	return write_out(
		archiver,
		data_writer_start_segment(archiver->writer, archiver->latest_time, &archiver->out));
}

/* Then adds the warnings that the file's readers will. */
static struct error *finish(void *context)
{
	struct archiver *archiver = context;
	struct recording *recording = archiver->recording;

	TRY(flush(archiver));
	TRY(write_out(archiver, data_writer_end_file(archiver->writer, &archiver->out)));
	for (uint32_t i = 0; i < recording->events.count; i++)
		event_warn_of_losses(&recording->events.items[i],
				     data_writer_samples(archiver->writer, i),
				     &recording->warnings);
	return explain_write(archiver, recording_file_finish(archiver->file));
}

static struct sink_progress progress(void *context)
{
	return ((const struct archiver *)context)->progress;
}

struct recorder_sink archiver_sink(struct archiver *archiver)
{
	return (struct recorder_sink){.stream = {take_sample, archiver, take_task},
				      .open = open_archive,
				      .start = start,
				      .named = note_name,
				      .wants_flush = wants_flush,
				      .flush = flush,
				      .forget = forget,
				      .finish = finish,
				      .progress = progress};
}

void archiver_destroy(struct archiver *archiver)
{
	if (archiver->writer)
		data_writer_destroy(archiver->writer);
	buffer_free(&archiver->out);
	free(archiver);
}
