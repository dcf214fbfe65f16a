/*
 * The sink that writes armprof.data: as one file, as numbered files one after another, or as the
 * recent past, which is held in memory and written on recorder_save() and at the end.
 */
#pragma once

#include "base/parse.h"
#include "pipeline/recorder_sink.h"

/* Zero is the default of all but the first. At most one of the last two may be given. */
struct archiver_options {
	const char *path;
	bool no_backup;
	uint64_t max_size;
	struct time_or_size switch_every, keep_last;
};

static inline bool archiver_makes_parts(const struct archiver_options *options)
{
	return time_or_size_is_set(&options->switch_every) ||
	       time_or_size_is_set(&options->keep_last);
}

struct archiver;

/* Checks the path, and changes nothing. */
struct error *archiver_create(const struct archiver_options *options, struct archiver **archiver);

struct recorder_sink archiver_sink(struct archiver *archiver);

struct finished_file {
	char *name;	     /* for messages; the taker frees it, and the error */
	struct error *error; /* if it could not be written; the past is then still held */
	bool is_in_place;    /* it is a file, and the name is its path */
	bool is_numbered, was_asked;
	uint64_t run_id, samples, bytes, duration_ns;
};

/*
 * For the supervising thread, while the recorder runs and after it has finished: the next file that
 * is complete, or false if there is none yet. After the end, the last to come is the last one.
 */
bool archiver_take_finished(struct archiver *archiver, struct finished_file *file);

/* After a failure, once the recorder is destroyed: the file that was being written, or NULL. */
const char *archiver_unfinished_path(const struct archiver *archiver);

void archiver_destroy(struct archiver *archiver);
DEFINE_AUTO(archiver)
