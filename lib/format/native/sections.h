/* Reads the sections of one file's chunks into a recording. */
#pragma once

#include "stream.h"
#include "totals.h"

/* Zeroed but for what section_reader_create() sets. */
struct section_reader {
	struct recording *recording;
	const char *path;
	uint32_t part;	 /* the file's number in its run; 0 if it is the only one */
	struct run *run; /* NULL until a head has been read */
	bool resumes_run, meets_another_run;
	size_t most_warnings;

	struct segment_label label;
	bool is_in_segment, skips_segment;
	struct stored_events events;
	struct read_tables tables;
	struct stream_reader stream;

	/* A span is a series of segments that are all read. */
	bool is_in_span;
	uint64_t span_start_time;
	struct stored_totals before_span, latest, sum;
};

struct section_reader *section_reader_create(const char *path, struct recording *recording,
					     struct sample_sink sink);

/* The checksums were right, so what is wrong here was written that way, and is an error. */
struct error *section_reader_read(struct section_reader *reader, const struct chunk *chunk);

/* After the last chunk: completes `sum`, and adds the time in it to the run. */
void section_reader_finish(struct section_reader *reader);

void section_reader_destroy(struct section_reader *reader);
DEFINE_AUTO(section_reader)
