/* jit-PID.dump: each piece of code with its time, bytes and source lines. */
#pragma once

#include "code_log.h"

code_syntax jit_dump_syntax;

struct jit_dump_header {
	uint64_t size;
	uint64_t line_shift; /* what its lines' addresses are too high by */
};

/* The error says only the cause; its code is EAGAIN while the header is not there yet. */
struct error *jit_dump_read_header(int fd, struct jit_dump_header *header);

/* Appends an entry's code. */
bool jit_dump_read_code(int fd, const struct code_entry *entry, struct buffer *code);

struct line_visitor {
	void (*visit)(void *context, uint64_t offset_in_code, uint32_t line, const char *file);
	void *context;
};

void jit_dump_read_lines(int fd, const struct jit_dump_header *header,
			 const struct code_entry *entry, struct line_visitor visitor);
