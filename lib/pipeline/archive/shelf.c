#include "shelf.h"

#include <unistd.h>

#include "format/data.h"

#define MOST_CLOSINGS 8
#define ROOM_FOR_BOTH_ENDS 512U

static bool switches(const struct shelf *shelf)
{
	return time_or_size_is_set(&shelf->options.switch_every);
}

static void size_ring(struct shelf *shelf)
{
	const struct time_or_size *asked = &shelf->options.keep_last;
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);

	shelf->ring.span_ns = asked->ns ?: UINT64_MAX;
	/* A time says nothing of the size, and a recorder that is killed for it has kept nothing.
	 */
	shelf->ring.most_bytes =
		asked->bytes ? asked->bytes - ROOM_FOR_BOTH_ENDS : MIN(memory, SIZE_MAX) / 4;
}

struct error *shelf_check(struct shelf *shelf)
{
	const struct archiver_options *options = &shelf->options;

	if (archiver_makes_parts(options))
		TRY(numbered_files_start(options->path, &shelf->numbered));
	if (shelf_keeps_past(shelf))
		size_ring(shelf);
	return switches(shelf)
		       ? numbered_files_open_next(&shelf->numbered, &shelf->file)
		       : recording_file_open(options->path, !options->no_backup, &shelf->file);
}

static struct error *start_file(struct shelf *shelf, uint64_t time)
{
	AUTO_BUFFER struct buffer start = {0};

	shelf->file_start_time = time;
	shelf->file_samples = shelf->file_bytes = 0;
	TRY(recording_file_create(shelf->file));
	TRY(data_start_file(&start, switches(shelf) ? ++shelf->parts : 0));
	return shelf_put(shelf, &start, 0, time);
}

struct error *shelf_open(struct shelf *shelf)
{
	if (archiver_makes_parts(&shelf->options))
		TRY(closer_create(&shelf->closer));
	return shelf_keeps_past(shelf) ? NULL : start_file(shelf, 0);
}

struct error *shelf_publish(struct shelf *shelf)
{
	return shelf_keeps_past(shelf) ? NULL : recording_file_publish(shelf->file);
}

void shelf_start_segment(struct shelf *shelf, uint64_t time)
{
	if (shelf_keeps_past(shelf))
		segment_ring_open(&shelf->ring, time);
}

struct error *shelf_put(struct shelf *shelf, const struct buffer *chunks, uint64_t samples,
			uint64_t time)
{
	if (shelf_keeps_past(shelf)) {
		segment_ring_append(&shelf->ring, chunks, samples, time);
		return NULL;
	}
	/* One write for a whole chunk, so that a killed recorder seldom leaves half of one. */
	TRY(recording_file_write(shelf->file, chunks));
	shelf->file_samples += samples;
	shelf->file_bytes += chunks->size;
	return NULL;
}

bool shelf_is_busy(const struct shelf *shelf)
{
	return closer_count(shelf->closer) >= MOST_CLOSINGS;
}

static struct closing *closing_of_past(struct shelf *shelf, const struct buffer *ending,
				       uint64_t time)
{
	struct closing *closing = NEW(struct closing);

	closing->part = ++shelf->parts;
	closing->segments = segment_ring_hold(&shelf->ring);
	closing->samples = shelf->ring.samples;
	closing->duration_ns =
		time - (closing->segments.items[0]->start_time ?: shelf->file_start_time);
	buffer_put(&closing->ending, ending->bytes, ending->size);
	return closing;
}

static struct closing *closing_of_file(struct shelf *shelf, uint64_t time)
{
	struct closing *closing = NEW(struct closing);

	*closing = (struct closing){.file = TAKE(shelf->file),
				    .samples = shelf->file_samples,
				    .bytes = shelf->file_bytes,
				    .duration_ns = time - shelf->file_start_time};
	return closing;
}

struct error *shelf_hand_over(struct shelf *shelf, const struct buffer *ending, uint64_t time,
			      bool was_asked)
{
	struct closing *closing;

	if (shelf_keeps_past(shelf)) {
		closing = closing_of_past(shelf, ending, time);
		closing->error = numbered_files_open_next(&shelf->numbered, &closing->file);
	} else {
		TRY(shelf_put(shelf, ending, 0, time));
		closing = closing_of_file(shelf, time);
	}
	closing->is_numbered = true;
	closing->was_asked = was_asked;
	closer_add(shelf->closer, closing);
	if (shelf_keeps_past(shelf))
		return NULL;
	TRY(numbered_files_open_next(&shelf->numbered, &shelf->file));
	TRY(start_file(shelf, time));
	return recording_file_publish(shelf->file);
}

struct error *shelf_finish(struct shelf *shelf, const struct buffer *ending, uint64_t time)
{
	AUTO(closing) *last = NULL;

	if (shelf_keeps_past(shelf)) {
		last = closing_of_past(shelf, ending, time);
		last->file = TAKE(shelf->file);
	} else {
		TRY(shelf_put(shelf, ending, 0, time));
		last = closing_of_file(shelf, time);
	}
	last->is_numbered = switches(shelf);
	/* Two at a time would only slow each other, and the last must come last. */
	if (shelf->closer)
		closer_wait(shelf->closer);
	closing_run(last);
	if (last->error) {
		shelf->file = TAKE(last->file);
		return TAKE(last->error);
	}
	shelf->last = TAKE(last);
	return NULL;
}

struct closing *shelf_take_finished(struct shelf *shelf)
{
	struct closing *closing = shelf->closer ? closer_take(shelf->closer) : NULL;

	return closing ?: TAKE(shelf->last);
}

void shelf_free(struct shelf *shelf)
{
	if (shelf->closer)
		closer_destroy(shelf->closer);
	if (shelf->last)
		closing_destroy(shelf->last);
	if (shelf->file)
		recording_file_destroy(shelf->file);
	kept_segments_release(&shelf->ring.segments);
	numbered_files_free(&shelf->numbered);
}
