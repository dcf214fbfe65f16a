/* Looks for functions where no call is known to lead. */
#pragma once

#include "extent.h"

struct found_function {
	uint64_t start, end;
	enum isa isa;
	bool has_unread_switch;
	bool size_was_given, is_read, is_gap_searched;
};

struct code_reader {
	const struct code *code;
	bool is_a64;
	uint64_t steps_left;
	struct call_targets callees; /* of the functions read so far */
};

/* extent_read() within the reader's budget. */
struct extent code_reader_read(struct code_reader *reader, enum isa isa, uint64_t start,
			       uint64_t limit);

/* Whether a function between `floor` and `limit` has a prologue that saves lr at `save`. */
bool find_at_prologue(struct code_reader *reader, uint64_t save, uint64_t floor, uint64_t limit,
		      struct found_function *found);

/* The next function after `previous`, which grows by any cases of its switch on the way. */
bool find_in_gap(struct code_reader *reader, struct found_function *previous, uint64_t limit,
		 struct found_function *found);
