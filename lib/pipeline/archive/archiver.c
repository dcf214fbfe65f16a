/* Turns the stream into chunks, and decides where segments and files end. */
#include "base/clock.h"
#include "format/data.h"
#include "shelf.h"

/* An idle recorder still writes now and then, to notice that its reader has gone. */
#define IDLE_INTERVAL (2 * NS_PER_S)
#define LARGEST_PENDING (1U << 20)
/* For the last names, and for the warnings that only the end of a run brings. */
#define ROOM_TO_CLOSE 2048U
/* The past is dropped a segment at a time, and each segment repeats the names that it needs. */
#define SEGMENTS_IN_PAST 12
#define CHUNKS_IN_STRETCH 4

struct archiver {
	struct shelf shelf;
	struct recording *recording;
	struct data_writer *writer;
	struct buffer out;
	uint64_t run_id, size_limit, last_write_time, samples;
	struct sink_progress written;

	/* A stretch is a numbered file, or a segment of the past. */
	struct time_or_size stretch;
	uint64_t stretch_end_time, stretch_bytes, samples_before_stretch;
};

struct error *archiver_create(const struct archiver_options *options, struct archiver **archiver)
{
	AUTO(archiver) *created = NEW(struct archiver);
	uint64_t max_size = options->max_size;

	created->shelf.options = *options;
	created->size_limit = max_size ? max_size - MIN(max_size / 4, ROOM_TO_CLOSE) : UINT64_MAX;
	created->stretch.ns = options->switch_every.ns ?: options->keep_last.ns / SEGMENTS_IN_PAST;
	created->stretch.bytes =
		options->switch_every.bytes ?: options->keep_last.bytes / SEGMENTS_IN_PAST;
	TRY(shelf_check(&created->shelf));
	*archiver = TAKE(created);
	return NULL;
}

static struct error *put_out(struct archiver *archiver, uint64_t time)
{
	struct buffer *out = &archiver->out;

	TRY(shelf_put(&archiver->shelf, out, archiver->samples - archiver->written.samples, time));
	archiver->last_write_time = time;
	archiver->written.samples = archiver->samples;
	archiver->written.bytes += out->size;
	archiver->stretch_bytes += out->size;
	out->size = 0;
	return NULL;
}

static struct error *start_segment(struct archiver *archiver, uint64_t time)
{
	shelf_start_segment(&archiver->shelf, time);
	TRY(data_writer_start_segment(archiver->writer, time, &archiver->out));
	return put_out(archiver, time);
}

static struct error *start_stretch(struct archiver *archiver, uint64_t time)
{
	uint64_t due = archiver->stretch_end_time, length = archiver->stretch.ns;

	/* Keeps the beat, unless this is early or a whole stretch late. */
	archiver->stretch_end_time = (time - due < length ? due : time) + length;
	archiver->stretch_bytes = 0;
	archiver->samples_before_stretch = archiver->samples;
	return start_segment(archiver, time);
}

static struct error *open_archive(void *context, struct recording *recording,
				  struct object_store *store)
{
	struct archiver *archiver = context;

	(void)store;
	archiver->recording = recording;
	archiver->run_id = recording->runs.items[0].id;
	TRY(data_writer_create(recording, &archiver->writer));
	TRY(shelf_open(&archiver->shelf));
	return start_segment(archiver, 0);
}

static struct error *start(void *context)
{
	return shelf_publish(&((struct archiver *)context)->shelf);
}

static struct error *take_sample(void *context, const struct sample *sample)
{
	struct archiver *archiver = context;

	if (archiver->written.is_full)
		return NULL;
	data_writer_add_sample(archiver->writer, sample);
	archiver->samples++;
	return NULL;
}

static struct error *take_task(void *context, const struct task_event *event)
{
	struct archiver *archiver = context;

	if (!archiver->written.is_full)
		data_writer_add_task(archiver->writer, event);
	return NULL;
}

static void note_name(void *context, uint32_t location)
{
	struct archiver *archiver = context;

	if (!archiver->written.is_full)
		data_writer_add_name(archiver->writer, location);
}

static uint64_t room_below(uint64_t limit, uint64_t used)
{
	return limit - MIN(used, limit);
}

/* The first stretch begins with the run, which -D and --control can put off. */
static bool is_stretch_over(struct archiver *archiver, uint64_t time)
{
	struct shelf *shelf = &archiver->shelf;

	if (!shelf->file_start_time) {
		shelf->file_start_time = MIN(archiver->recording->runs.items[0].start_time, time);
		archiver->stretch_end_time = shelf->file_start_time + archiver->stretch.ns;
	}

	bool is_over = archiver->stretch.bytes
			       ? archiver->stretch_bytes >= archiver->stretch.bytes &&
					 archiver->samples > archiver->samples_before_stretch
			       : archiver->stretch.ns && shelf->file_start_time &&
					 time >= archiver->stretch_end_time;

	return is_over && (shelf_keeps_past(shelf) || !shelf_is_busy(shelf));
}

/* Chunks get smaller as a limit nears, so that the file ends close to it. */
static bool wants_flush(void *context, uint64_t time)
{
	struct archiver *archiver = context;
	uint64_t room =
		MIN(room_below(archiver->size_limit, archiver->written.bytes), LARGEST_PENDING);
	uint64_t stretch = archiver->stretch.bytes;

	if (stretch)
		room = MIN(room, MAX(room_below(stretch, archiver->stretch_bytes),
				     stretch / CHUNKS_IN_STRETCH));
	return !archiver->written.is_full &&
	       (data_writer_pending(archiver->writer) >= room || is_stretch_over(archiver, time));
}

static struct error *write_pending(struct archiver *archiver, uint64_t time)
{
	const struct segment_ring *ring = &archiver->shelf.ring;

	if (archiver->written.is_full || (!data_writer_pending(archiver->writer) &&
					  time - archiver->last_write_time < IDLE_INTERVAL))
		return NULL;
	if (ring->fell_short)
		WARN(&archiver->recording->warnings, past_falls_short, FIGURE(span, ring->span_ns),
		     FIGURE(size, ring->most_bytes));
	TRY(data_writer_flush(archiver->writer, &archiver->out));
	TRY(put_out(archiver, time));
	archiver->written.is_full = archiver->written.bytes >= archiver->size_limit;
	return NULL;
}

static struct error *hand_over(struct archiver *archiver, uint64_t time, bool was_asked)
{
	AUTO_BUFFER struct buffer ending = {0};

	TRY(data_writer_end_file(archiver->writer, &ending));
	TRY(shelf_hand_over(&archiver->shelf, &ending, time, was_asked));
	return start_stretch(archiver, time);
}

static struct error *flush(void *context, uint64_t time)
{
	struct archiver *archiver = context;

	TRY(write_pending(archiver, time));
	if (archiver->written.is_full || !is_stretch_over(archiver, time))
		return NULL;
	return shelf_keeps_past(&archiver->shelf) ? start_stretch(archiver, time)
						  : hand_over(archiver, time, false);
}

static struct error *forget(void *context, uint64_t time)
{
	struct archiver *archiver = context;

	if (archiver->written.is_full)
		return NULL;
	return shelf_keeps_past(&archiver->shelf) ? start_stretch(archiver, time)
						  : start_segment(archiver, time);
}

static struct error *save(void *context, uint64_t time)
{
	struct archiver *archiver = context;

	return archiver->written.is_full ? NULL : hand_over(archiver, time, true);
}

/* Then adds the warnings that the run's readers will. */
static struct error *finish(void *context, uint64_t time)
{
	struct archiver *archiver = context;
	struct recording *recording = archiver->recording;
	AUTO_BUFFER struct buffer ending = {0};

	TRY(write_pending(archiver, time));
	TRY(data_writer_end_file(archiver->writer, &ending));
	TRY(shelf_finish(&archiver->shelf, &ending, time));
	for (uint32_t i = 0; i < recording->events.count; i++)
		event_warn_of_losses(&recording->events.items[i],
				     data_writer_samples(archiver->writer, i),
				     &recording->warnings);
	return NULL;
}

static struct sink_progress progress(void *context)
{
	const struct archiver *archiver = context;
	const struct segment_ring *ring = &archiver->shelf.ring;

	if (!shelf_keeps_past(&archiver->shelf))
		return archiver->written;
	return (struct sink_progress){ring->samples, ring->bytes, .memory = ring->bytes};
}

struct recorder_sink archiver_sink(struct archiver *archiver)
{
	return (struct recorder_sink){
		.stream = {take_sample, archiver, take_task},
		.open = open_archive,
		.start = start,
		.named = note_name,
		.takes_late_names = !archiver_makes_parts(&archiver->shelf.options) &&
				    !archiver->shelf.options.max_size,
		.wants_flush = wants_flush,
		.flush = flush,
		.forget = forget,
		.save = archiver_makes_parts(&archiver->shelf.options) ? save : NULL,
		.finish = finish,
		.progress = progress};
}

bool archiver_take_finished(struct archiver *archiver, struct finished_file *file)
{
	AUTO(closing) *closing = shelf_take_finished(&archiver->shelf);

	if (!closing)
		return false;
	*file = (struct finished_file){
		.name = closing->file ? must_strdup(recording_file_name(closing->file)) : NULL,
		.is_in_place = closing->file && recording_file_is_in_place(closing->file),
		.error = TAKE(closing->error),
		.is_numbered = closing->is_numbered,
		.was_asked = closing->was_asked,
		.run_id = archiver->run_id,
		.samples = closing->samples,
		.bytes = closing->bytes,
		.duration_ns = closing->duration_ns};
	return true;
}

const char *archiver_unfinished_path(const struct archiver *archiver)
{
	const struct shelf *shelf = &archiver->shelf;

	return shelf->file && shelf->file_samples && recording_file_is_in_place(shelf->file)
		       ? recording_file_name(shelf->file)
		       : NULL;
}

void archiver_destroy(struct archiver *archiver)
{
	if (archiver->writer)
		data_writer_destroy(archiver->writer);
	shelf_free(&archiver->shelf);
	buffer_free(&archiver->out);
	free(archiver);
}
