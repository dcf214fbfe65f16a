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
