#include "markup.h"

#include "base/buffer.h"
#include "base/text.h"

char *markup_printable(const char *text)
{
	AUTO_FREE char *escaped = text_escape(text);
	AUTO_BUFFER struct buffer printable = {0};

	for (const char *at = escaped; *at;) {
		uint32_t code = 0;
		size_t length = utf8_decode(at, &code) ?: 1;

		if (code == 0xfffe || code == 0xffff)
			buffer_printf(&printable, "\\xef\\xbf\\x%02x", (uint8_t)at[2]);
		else
			buffer_put(&printable, at, length);
		at += length;
	}
	return must_strdup(buffer_text(&printable));
}

void markup_print(FILE *out, const char *text)
{
	static const char *const entities[128] = {['&'] = "&amp;",
						  ['<'] = "&lt;",
						  ['>'] = "&gt;",
						  ['"'] = "&quot;",
						  ['\''] = "&#39;"};
	AUTO_FREE char *printable = markup_printable(text);

	for (const uint8_t *at = (const uint8_t *)printable; *at; at++) {
		if (*at < COUNT_OF(entities) && entities[*at])
			fputs(entities[*at], out);
		else
			fputc(*at, out);
	}
}
