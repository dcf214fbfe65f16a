#include "jit_map.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "lib/symbolize/lines.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define USUAL_LINE 256

static bool parse_line(const struct log_reader *reader, char *line, char *end,
		       struct code_entry *entry)
{
	*entry = (struct code_entry){.when = reader->written_before + reader->at};
	line_trim_end(line, end);
	if (text_starts_with(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	if (!line_take_hex(&line, &entry->address) || !line_take_hex(&line, &entry->size))
		return false;
	entry->first_address = entry->address;
	entry->name = line;
	return entry->size && *line;
}

/* NULL if there is no whole line. `end` gets the line's end, or NULL for a part of an endless one.
 */
static char *take_line(struct log_reader *reader, char **end)
{
	size_t size;
	char *line = (char *)log_reader_peek(reader, USUAL_LINE, &size);

	*end = memchr(line, '\n', size);
	if (!*end) {
		line = (char *)log_reader_peek(reader, LIMIT_STRING, &size);
		*end = memchr(line, '\n', size);
	}
	if (!*end && size < LIMIT_STRING)
		return NULL;
	reader->skipped_name |= !*end;
	reader->at += *end ? (size_t)(*end - line) + 1 : size;
	return line;
}

bool jit_map_syntax(struct log_reader *reader, struct code_entry *entry)
{
	bool is_skipping = false;

	for (char *line, *end; (line = take_line(reader, &end)); is_skipping = !end)
		if (end && !is_skipping && parse_line(reader, line, end, entry))
			return true;
	return false;
}

bool jit_map_unfinished_syntax(struct log_reader *reader, struct code_entry *entry)
{
	size_t size;
	char *line = (char *)log_reader_peek(reader, LIMIT_STRING, &size);

	reader->at += size;
	return size && parse_line(reader, line, line + size, entry);
}
