#include "markup.h"

#include "base/memory.h"
#include "base/text.h"

void markup_print(FILE *out, const char *text)
{
	static const char *const entities[128] = {['&'] = "&amp;",
						  ['<'] = "&lt;",
						  ['>'] = "&gt;",
						  ['"'] = "&quot;",
						  ['\''] = "&#39;"};
	AUTO_FREE char *printable = text_escape(text);

	for (const uint8_t *at = (const uint8_t *)printable; *at; at++) {
		if (*at < COUNT_OF(entities) && entities[*at])
			fputs(entities[*at], out);
		else
			fputc(*at, out);
	}
}

void markup_put_json_text(struct json *json, const char *key, const char *text)
{
	AUTO_FREE char *printable = text_escape(text);

	json_string(json, key, printable);
}

void markup_print_base64(FILE *out, const uint8_t *bytes, size_t size)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t at = 0; at < size; at += 3) {
		size_t count = MIN(size - at, 3);
		uint32_t group = 0;

		for (size_t i = 0; i < 3; i++)
			group = group << 8 | (i < count ? bytes[at + i] : 0);
		for (size_t i = 0; i < 4; i++)
			fputc(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=', out);
	}
}
