#include "output/csv.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static void begin_field(struct csv *csv)
{
	if (csv->in_row)
		fputc(',', csv->out);
	csv->in_row = true;
}

void csv_text(struct csv *csv, const char *text)
{
	begin_field(csv);
	if (!text || !*text)
		return;

	/* CSV is often shown on a terminal, so controls are escaped as they are there. */
	AUTO_FREE char *escaped = text_escape(text);
	bool quoted = strpbrk(escaped, ",\";");
	char first = escaped[strspn(escaped, " ")];

	if (quoted)
		fputc('"', csv->out);
	if (first && strchr("=+-@", first))
		fputc('\'', csv->out);
	for (const char *at = escaped; *at; at++) {
		if (*at == '"')
			fputc('"', csv->out);
		fputc(*at, csv->out);
	}
	if (quoted)
		fputc('"', csv->out);
}

void csv_number(struct csv *csv, const char *format, ...)
{
	AUTO_FREE char *text = FORMAT_ARGUMENTS(format);

	begin_field(csv);
	fputs(text, csv->out);
}

void csv_end_row(struct csv *csv)
{
	fputs("\r\n", csv->out);
	csv->in_row = false;
}
