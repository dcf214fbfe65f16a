#include "lines.h"

#include <string.h>

#include "base/file.h"
#include "base/limits.h"

#define READ_STEP (16U << 10)

char *line_trim_end(char *line, char *end)
{
	while (end > line && (end[-1] == '\r' || end[-1] == ' ' || end[-1] == '\t'))
		end--;
	*end = '\0';
	return line;
}

static bool read_more(struct line_reader *reader, int fd)
{
	struct buffer *text = &reader->text;
	size_t got = 0;

	text->size -= reader->next;
	if (text->size)
		memmove(text->bytes, text->bytes + reader->next, text->size);
	reader->next = 0;
	if (text->size > LIMIT_STRING) {
		text->size = 0;
		reader->skipping = true;
	}
	error_free(file_read_some(fd, READ_STEP, text, &got));
	return got;
}

char *line_reader_next(struct line_reader *reader, int fd)
{
	for (;;) {
		size_t left = reader->text.size - reader->next;
		char *line = left ? (char *)reader->text.bytes + reader->next : NULL;
		char *end = left ? memchr(line, '\n', left) : NULL;

		if (!end) {
			if (!read_more(reader, fd))
				return NULL;
			continue;
		}
		reader->next += (size_t)(end - line) + 1;
		if (!reader->skipping)
			return line_trim_end(line, end);
		reader->skipping = false;
	}
}

void line_reader_free(struct line_reader *reader)
{
	buffer_free(&reader->text);
	*reader = (struct line_reader){0};
}

/* 16 or more for what is none. */
static unsigned hex_digit(unsigned char letter)
{
	unsigned digit = letter - (unsigned)'0';

	return digit < 10 ? digit : (uint8_t)((letter | ('a' - 'A')) - 'a') + 10U;
}

static char *skip_blanks(char *at)
{
	while (*at == ' ' || *at == '\t')
		at++;
	return at;
}

bool line_take_hex(char **at, uint64_t *value)
{
	char *start = skip_blanks(*at), *end;

	if (start[0] == '0' && (start[1] == 'x' || start[1] == 'X'))
		start += 2;

	uint64_t number = 0;

	end = start;
	for (unsigned digit; (digit = hex_digit(*end)) < 16; end++) {
		if (number >> 60)
			return false;
		number = number << 4 | digit;
	}
	*value = number;
	*at = skip_blanks(end);
	return end > start && (*at > end || !*end);
}
