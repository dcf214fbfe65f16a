/* The columns of the stream: each holds one field of every row of the kinds that have it. */
#pragma once

#include "copies.h"
#include "run.h"

#define ROW_OF_SAMPLE 0
#define MOST_STREAM_COLUMNS 24

/* A sample or a task event. The latter uses the sample's time, thread and CPU. */
struct stream_row {
	uint32_t kind; /* ROW_OF_SAMPLE, or enum task_change */
	struct sample sample;
	uint32_t parent_pid, parent_tid;
};

/* What the differences in the columns refer to. It starts as zero in each chunk. */
struct previous_row {
	uint64_t time, stack, data, data_address, parent, period[LIMIT_EVENTS];
};

struct row_writer {
	struct written_tables *tables;
	struct written_spaces spaces;
	struct previous_row previous;
	struct map waits; /* the numbers of those that the section has defined */
};

struct row_reader {
	struct read_tables *tables;
	struct stored_events *events;
	struct copy_reader copies;
	struct id_list waits; /* by their number in the section, less one */
	struct previous_row previous;
};

enum column_rows {
	OF_SAMPLES = 1,
	OF_TASKS = 2,
	OF_ALL = OF_SAMPLES | OF_TASKS
};

/*
 * A column of nothing but zero bytes is not stored, and `get` is then not called. So zeroes must
 * stand for the row as it starts: zeroed, and without a CPU.
 */
struct stream_column {
	unsigned tag;
	enum column_rows rows;
	void (*put)(struct buffer *out, const struct stream_row *row, struct row_writer *writer);
	void (*get)(struct cursor *in, struct stream_row *row, struct row_reader *reader);
	bool is_required; /* stored even so */
};

/* In the order in which they are read. The last has tag 0. */
extern const struct stream_column data_stream_columns[MOST_STREAM_COLUMNS];
