/* The sections that hold one chunk's samples, and the address spaces of its stack copies. */
#pragma once

#include "run.h"
#include "tables.h"

enum sample_column {
	COLUMN_EVENT,
	COLUMN_THREAD,
	COLUMN_CPU,
	COLUMN_TIME,
	COLUMN_PERIOD,
	COLUMN_STACK,
	COLUMN_DATA,
	COLUMN_COPY,
	SAMPLE_COLUMNS
};

/* What the differences in the columns refer to. It starts as zero in each chunk. */
struct previous_sample {
	uint64_t time, stack, data, data_address, period[LIMIT_EVENTS];
};

/* A zeroed batch is empty. */
struct sample_batch {
	size_t count;
	struct buffer columns[SAMPLE_COLUMNS];
	struct previous_sample previous;
	struct buffer spaces;
	struct map space_by_hash;
};

void data_batch_add(struct sample_batch *batch, const struct sample *sample,
		    const struct deferred_stack *deferred);
size_t data_batch_size(const struct sample_batch *batch);

/* Empties the batch. */
void data_put_batch(struct buffer *out, struct sample_batch *batch);
void data_batch_free(struct sample_batch *batch);

struct sample_reader {
	uint32_t run;
	struct read_tables *tables;
	struct stored_events *events;
	struct stored_sample_sink sink;
	ARRAY(struct address_space) spaces; /* of the current chunk */
	ARRAY(uint64_t) words;		    /* of the current sample */
};

/* A malformed section fails the cursor; an error is the sink's. */
void data_get_spaces(struct cursor *in, struct sample_reader *reader);
struct error *data_get_samples(struct cursor *in, struct sample_reader *reader);

/* Frees what belongs to the current chunk. */
void data_samples_reset(struct sample_reader *reader);
