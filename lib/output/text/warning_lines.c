/* Warnings as text, in full or fitted to the lines that a screen can spare. */
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "output/terminal.h"
#include "shorten.h"

#define LABEL "warning: "

/* The first `brief` take a line each, and those from `listed` on share one. */
struct layout {
	size_t brief, listed;
};

static void put_line(const struct terminal *terminal, const char *text, const char *ending)
{
	if (!terminal->out)
		return;
	size_t frame = strlen(LABEL) + text_width(ending);
	AUTO_FREE char *escaped = text_escape(text);
	AUTO_FREE char *fitted = shorten(escaped, terminal->width - MIN(frame, terminal->width),
					 terminal->is_terminal ? SHORTEN_END : SHORTEN_NEVER);
	AUTO_FREE char *line = must_asprintf(LABEL "%s%s", fitted, ending);

	terminal_put(terminal, STYLE_WARNING, line);
	fputc('\n', terminal->out);
}

static unsigned print_warning(const struct terminal *terminal, const struct warning *warning,
			      bool is_brief)
{
	AUTO_FREE char *message = warning_text(warning);

	if (!is_brief)
		return terminal_paragraph(terminal, STYLE_WARNING, LABEL "%s [%s]", message,
					  warning->code);
	AUTO_FREE char *code = text_escape(warning->code);
	AUTO_FREE char *ending = must_asprintf(" [%s]", code);

	put_line(terminal, message, ending);
	return 1;
}

static void print_codes(const struct terminal *terminal, const struct warning *rest, size_t count)
{
	AUTO_BUFFER struct buffer text = {0};
	struct warnings seen = {0};

	buffer_printf(&text, "%zu more", count);
	for (size_t i = 0; i < count; i++)
		warnings_add_prose(&seen, rest[i].code, "");
	array_for_each(warning, &seen)
		buffer_printf(&text, " [%s]", warning->code);
	warnings_free(&seen);
	put_line(terminal, buffer_text(&text), "");
}

static unsigned print_layout(const struct terminal *terminal, const struct warnings *warnings,
			     struct layout layout)
{
	bool has_rest = layout.listed < warnings->count;
	unsigned lines = has_rest;

	for (size_t i = 0; i < layout.listed; i++)
		lines += print_warning(terminal, &warnings->items[i], i < layout.brief);
	if (has_rest)
		print_codes(terminal, &warnings->items[layout.listed],
			    warnings->count - layout.listed);
	if (has_rest || (layout.brief && terminal->is_terminal))
		lines += terminal_paragraph(terminal, STYLE_FAINT,
					    "-s symbol has the warnings in full.");
	return lines;
}

unsigned terminal_warnings(const struct terminal *terminal, const struct warnings *warnings)
{
	return print_layout(terminal, warnings, (struct layout){0, warnings->count});
}

unsigned terminal_warnings_within(const struct terminal *terminal, const struct warnings *warnings,
				  unsigned lines)
{
	struct terminal counter = *terminal;
	struct layout layout = {0, MIN(warnings->count, lines)};

	counter.out = NULL;
	/* The earliest give way first: the recorder has shown those already. */
	while (layout.brief < layout.listed && print_layout(&counter, warnings, layout) > lines)
		layout.brief++;
	while (layout.listed > 1 && print_layout(&counter, warnings, layout) > lines)
		layout.listed--;
	return print_layout(terminal, warnings, layout);
}
