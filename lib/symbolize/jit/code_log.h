/*
 * A file to which a JIT compiler adds an entry for each piece of code. It can grow for months, so
 * only a small index is kept, and entries are read again when they are asked for.
 */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

struct code_entry {
	uint64_t address, size;
	uint64_t when;	  /* a time; in a file that has none, how much had been written with it */
	const char *name; /* lasts until the next entry; NULL for code that was moved here */
	uint64_t first_address;		    /* where it was moved from, or else `address` */
	uint64_t code_offset, lines_offset; /* in the file; 0 if it has none */
};

/* A stretch of the file, as a syntax reads it. */
struct log_reader {
	int fd;
	uint64_t at, end;
	uint64_t written_before; /* the size of the file's earlier versions */
	struct buffer window;
	uint64_t window_start;
	bool skipped_name; /* as it is too long */
};

/* The bytes from `at` on, which may be changed: `wanted` or more, unless the stretch ends first. */
uint8_t *log_reader_peek(struct log_reader *reader, size_t wanted, size_t *size);

/* Reads the next entry and steps past it. False if there is no whole one. */
typedef bool code_syntax(struct log_reader *reader, struct code_entry *entry);

/* False ends a search. */
struct entry_visitor {
	bool (*visit)(void *context, const struct code_entry *entry);
	void *context;
};

struct entry_block {
	uint64_t offset, earliest;
	uint64_t low, high;
	uint64_t granules[2]; /* a bit for each, by its address */
};

/* Zeroed but for the first two, it is at the file's start. */
struct code_log {
	code_syntax *syntax;
	int fd; /* borrowed; -1 if there is none */
	uint64_t end, written_before;
	uint64_t latest; /* the highest `when` */
	ARRAY(struct entry_block) blocks;
	unsigned doublings;
	uint64_t room_in_block;
	bool skipped_name;
};

/* Reads what has been added, up to `size`. */
void code_log_read(struct code_log *log, uint64_t size, struct entry_visitor visitor);

/* Visits in order the entries that cover an address, at least from the last one up to `when` on. */
void code_log_search(const struct code_log *log, uint64_t address, uint64_t when,
		     struct entry_visitor visitor);

/* For a file that is another, or was written anew. */
void code_log_restart(struct code_log *log, int fd, uint64_t offset);

static inline uint64_t code_log_written(const struct code_log *log)
{
	return log->written_before + log->end;
}

static inline bool code_entry_covers(const struct code_entry *entry, uint64_t address)
{
	return address >= entry->address && address - entry->address < entry->size;
}

void code_log_free(struct code_log *log);
