#include "base/text.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"

size_t utf8_decode(const char *text, uint32_t *code)
{
	static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
	const uint8_t *bytes = (const uint8_t *)text;
	uint32_t value = bytes[0];
	size_t length = 1;

	if (value >= 0x80) {
		if (value < 0xc0 || value >= 0xf8)
			return 0;
		length = 2 + (value >= 0xe0) + (value >= 0xf0);
		value &= 0x7fU >> length;
		for (size_t i = 1; i < length; i++) {
			if ((bytes[i] & 0xc0) != 0x80)
				return 0;
			value = value << 6 | (bytes[i] & 0x3f);
		}
		if (value < smallest[length] || value > 0x10ffff || (value & ~0x7ffU) == 0xd800)
			return 0;
	}
	if (code)
		*code = value;
	return length;
}

bool text_is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

/* How many bytes at the start need no escape. */
static bool is_plain_ascii(char character)
{
	return character >= ' ' && character <= '~';
}

static size_t printable_span(const char *text)
{
	size_t span = 0, length;
	uint32_t code;

	while (is_plain_ascii(text[span]))
		span++;
	while ((length = utf8_decode(text + span, &code)) && !text_is_control(code))
		span += length;
	return span;
}

char *text_escape(const char *text)
{
	struct buffer escaped = {0};

	while (*text) {
		size_t span = printable_span(text);

		buffer_put(&escaped, text, span);
		text += span;
		if (*text)
			buffer_printf(&escaped, "\\x%02x", (uint8_t)*text++);
	}
	buffer_put_u8(&escaped, 0);
	return (char *)escaped.bytes;
}

void text_print(FILE *out, const char *text)
{
	AUTO_FREE char *escaped = text[printable_span(text)] ? text_escape(text) : NULL;

	fputs(escaped ? escaped : text, out);
}

/* wcwidth() would make the output depend on the locale. These are the large blocks. */
static size_t columns_of(uint32_t code)
{
	static const struct {
		uint32_t first, last, columns;
	} blocks[] = {
		{0x0300, 0x036f, 0},   {0x1100, 0x115f, 2}, {0x200b, 0x200f, 0},
		{0x2e80, 0xa4cf, 2},   {0xac00, 0xd7a3, 2}, {0xf900, 0xfaff, 2},
		{0xfe00, 0xfe0f, 0},   {0xff00, 0xff60, 2}, {0x1f300, 0x1faff, 2},
		{0x20000, 0x3fffd, 2},
	};

	for (size_t i = 0; i < COUNT_OF(blocks) && code >= blocks[i].first; i++)
		if (code <= blocks[i].last)
			return blocks[i].columns;
	return 1;
}

size_t text_width(const char *text)
{
	size_t width = 0;

	for (; is_plain_ascii(*text); text++)
		width++;
	while (*text) {
		uint32_t code;
		size_t length = utf8_decode(text, &code);
		bool printable = length && !text_is_control(code);

		width += printable ? columns_of(code) : strlen("\\xNN");
		text += printable ? length : 1;
	}
	return width;
}

static void put_shell_word(struct buffer *line, const char *word)
{
	if (*word && !strpbrk(word, " \t\n\"'\\$`!&|;<>()[]{}*?#~")) {
		buffer_printf(line, "%s", word);
		return;
	}
	buffer_put_u8(line, '\'');
	for (; *word; word++) {
		if (*word == '\'')
			buffer_printf(line, "'\\'");
		buffer_put_u8(line, *word);
	}
	buffer_put_u8(line, '\'');
}

char *text_join_command(char *const *argv)
{
	struct buffer line = {0};

	for (size_t i = 0; argv[i]; i++) {
		if (i)
			buffer_put_u8(&line, ' ');
		put_shell_word(&line, argv[i]);
	}
	buffer_put_u8(&line, 0);
	return (char *)line.bytes;
}

bool text_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);

	return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

int text_compare(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : !a - !b;
}

struct short_text format_count(uint64_t count)
{
	struct short_text result = {0};
	char digits[24], *to = result.text;
	int length = snprintf(digits, sizeof(digits), "%" PRIu64, count);

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*to++ = ',';
		*to++ = digits[i];
	}
	return result;
}

struct short_text format_size(uint64_t bytes)
{
	static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
	struct short_text result;
	double value = (double)bytes;
	size_t unit = 0;

	for (; value >= 1024 && unit + 1 < COUNT_OF(units); unit++)
		value /= 1024;
	snprintf(result.text, sizeof(result.text), "%.*f %s", value != (double)(uint64_t)value,
		 value, units[unit]);
	return result;
}

struct short_text format_duration(uint64_t ns)
{
	struct short_text result;

	if (ns >= NS_PER_S)
		snprintf(result.text, sizeof(result.text), "%.2f s", (double)ns / NS_PER_S);
	else
		snprintf(result.text, sizeof(result.text), "%.*f ms", ns < 10 * NS_PER_MS ? 2 : 0,
			 (double)ns / NS_PER_MS);
	return result;
}

struct short_text format_hex(const uint8_t *bytes, size_t size)
{
	struct short_text result = {0};

	for (size_t i = 0; i < MIN(size, 32); i++)
		snprintf(result.text + 2 * i, 3, "%02x", bytes[i]);
	return result;
}
