/* Lines of text from a file that may still be growing, and the hexadecimal numbers in them. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

/* A zeroed reader is at the start. */
struct line_reader {
	struct buffer text;
	size_t next;
	bool skipping; /* a line over LIMIT_STRING */
};

/* The next whole line without its end, valid until the next call. NULL if there is none yet. */
char *line_reader_next(struct line_reader *reader, int fd);

void line_reader_free(struct line_reader *reader);

/* Ends the line before `end` and the blanks there, and returns it. */
char *line_trim_end(char *line, char *end);

/* Reads a number with or without 0x, and the blanks around it. It must end at a blank or the end.
 */
bool line_take_hex(char **at, uint64_t *value);
