/*
 * Writes and reads armprof.data, as docs/format.md describes it. A file is the bytes of
 * data_start_file(), of one or more consecutive segments, and of data_writer_end_file().
 */
#pragma once

#include "base/buffer.h"
#include "base/input.h"
#include "model/recording.h"

/* `part` numbers the files of a run that has several, from 1; else it is 0. */
struct error *data_start_file(struct buffer *out, uint32_t part);

struct data_writer;

/* For the recording's one run. Errors say only the cause. After one, nothing more may be written.
 */
struct error *data_writer_create(const struct recording *recording, struct data_writer **writer);

/*
 * Starts a segment at `time` on the samples' clock, or 0 for the first. Nothing may be pending. It
 * needs nothing of earlier segments, so the recording may forget its tables until the next row.
 */
struct error *data_writer_start_segment(struct data_writer *writer, uint64_t time,
					struct buffer *out);

/* Nothing is written until the next flush. */
void data_writer_add_sample(struct data_writer *writer, const struct sample *sample);
void data_writer_add_task(struct data_writer *writer, const struct task_event *event);

/* Notes that a location has got a function. */
void data_writer_add_name(struct data_writer *writer, uint32_t location);

/* About how many bytes the next flush has to compress; 0 if there is no news but the totals. */
size_t data_writer_pending(const struct data_writer *writer);

/* Appends a chunk: what was added, the entries that it is first to use, and the totals. */
struct error *data_writer_flush(struct data_writer *writer, struct buffer *out);

/* Appends the chunk that finishes a file here. Nothing may be pending, and more can follow. */
struct error *data_writer_end_file(const struct data_writer *writer, struct buffer *out);

uint64_t data_writer_samples(const struct data_writer *writer, uint32_t event);

void data_writer_destroy(struct data_writer *writer);
DEFINE_AUTO(data_writer)

/* The id of the run that the file is a part of; 0 if it is a whole run, or no recording. */
uint64_t data_read_run_of_part(const char *path);

/*
 * Reads all of `input` as one more run, or into the run of which it is a part. Damage marks the run
 * and adds a warning; it is an error only if no sample is left.
 */
struct error *data_read(struct input *input, const char *path, struct recording *recording,
			struct sample_sink sink);
