/* The section that holds one chunk's samples and task events, as rows of tagged columns. */
#pragma once

#include "columns.h"

/* Zeroed but for `rows.tables`, a batch is empty. */
struct stream_batch {
	struct row_writer rows;
	size_t count, size;
	struct buffer columns[MOST_STREAM_COLUMNS];
};

void data_batch_add(struct stream_batch *batch, const struct stream_row *row);
size_t data_batch_size(const struct stream_batch *batch);

/* Empties the batch. */
void data_put_batch(struct buffer *out, struct stream_batch *batch);
void data_batch_free(struct stream_batch *batch);

struct stream_reader {
	struct row_reader rows;
	uint32_t run;
	struct sample_sink sink;
};

/* A malformed section fails the cursor; an error is the sink's. */
struct error *data_get_stream(struct cursor *in, bool is_tagged, struct stream_reader *reader);
