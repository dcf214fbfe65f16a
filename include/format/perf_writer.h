/* Writes perf.data, little-endian on any host, and without seeking. */
#pragma once

#include <stdio.h>

#include "format/perf_record.h"
#include "model/recording.h"

struct perf_listed_file {
	const char *path;
	struct build_id build_id;
	bool in_kernel;
};

/* What is known before the first record. A record's `event` indexes `events`. */
struct perf_summary {
	const struct run *run; /* for the machine and the command */
	ARRAY(struct event) events;
	ARRAY(struct perf_listed_file) files;
	uint32_t cpu_count; /* 0 if no sample has a CPU */
	bool has_chains, has_data_addresses;
	bool is_damaged;
	uint64_t first_time, last_time; /* of the samples */
	uint64_t end_time;		/* of any record */
};

struct perf_writer;

/*
 * Takes samples, mappings, thread names, forks, exits, losses and throttling, in time order.
 * Registers and stack copies are not written. A chain with a `chain_end`, or with more than the
 * 8,000 or so frames that fit a record, ends in a frame that perf names [truncated].
 */
void perf_writer_put(struct perf_writer *writer, const struct record *record);

struct perf_source {
	/* Puts all the records. File mode calls it twice, first to learn their size. */
	void (*produce)(void *context, struct perf_writer *writer);
	void *context;
};

/* perf reads only pipe mode from a pipe. A failed write is left in the stream's error flag. */
void perf_data_write(const struct perf_summary *summary, struct perf_source source, bool pipe_mode,
		     FILE *out);
