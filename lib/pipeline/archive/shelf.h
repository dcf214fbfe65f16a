/* Where an archiver's bytes go: into the current file, or into the ring of the recent past. */
#pragma once

#include "closer.h"
#include "numbered_files.h"
#include "pipeline/archiver.h"

/* Zeroed but for the options. */
struct shelf {
	struct archiver_options options;
	struct recording_file *file; /* being written; for the past, the one for the end */
	struct numbered_files numbered;
	struct segment_ring ring;
	struct closer *closer; /* only with parts */
	struct closing *last;
	uint32_t parts;
	uint64_t file_start_time, file_samples, file_bytes;
};

static inline bool shelf_keeps_past(const struct shelf *shelf)
{
	return time_or_size_is_set(&shelf->options.keep_last);
}

/* Checks the path, and changes nothing. */
struct error *shelf_check(struct shelf *shelf);

/* Before the first segment, and once the workload has started. */
struct error *shelf_open(struct shelf *shelf);
struct error *shelf_publish(struct shelf *shelf);

/* Before the head of each segment. */
void shelf_start_segment(struct shelf *shelf, uint64_t time);

struct error *shelf_put(struct shelf *shelf, const struct buffer *chunks, uint64_t samples,
			uint64_t time);

/* Whether the disk is so far behind that another file would only wait. */
bool shelf_is_busy(const struct shelf *shelf);

/* Between segments: makes a numbered file of what it has, which `ending` completes. */
struct error *shelf_hand_over(struct shelf *shelf, const struct buffer *ending, uint64_t time,
			      bool was_asked);

/* The same for the last file, and returns once that is complete. */
struct error *shelf_finish(struct shelf *shelf, const struct buffer *ending, uint64_t time);

/* The next file that is complete, or NULL. */
struct closing *shelf_take_finished(struct shelf *shelf);

void shelf_free(struct shelf *shelf);
