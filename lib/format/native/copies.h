/* Stored stack copies, and the address spaces that they need. Both belong to one chunk. */
#pragma once

#include "model/mapping.h"
#include "tables.h"

/* Zeroed, it is empty. */
struct written_spaces {
	struct buffer section;
	struct map by_hash;
	size_t last_version, last_number; /* the next sample is most likely in the same space */
};

/* `deferred` may be NULL. */
void data_put_copy(struct buffer *out, const struct deferred_stack *deferred,
		   struct written_spaces *spaces, struct written_tables *tables);

/* Puts their section, and empties them. */
void data_put_spaces(struct buffer *out, struct written_spaces *spaces);

struct copy_reader {
	ARRAY(struct address_space) spaces;
	/* Of the last copy. */
	ARRAY(uint64_t) words;
	struct raw_sample raw;
	struct deferred_stack deferred;
};

void data_get_spaces(struct cursor *in, struct copy_reader *reader, struct read_tables *tables);

/* NULL if the sample has none. It lasts until the next call. */
const struct deferred_stack *data_get_copy(struct cursor *in, struct copy_reader *reader);

void data_copies_reset(struct copy_reader *reader);
