#include "output/terminal.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "pager.h"

#define NARROWEST 40
#define CONTINUATION "  "

static bool wants_colour(void)
{
	const char *refusal = getenv("NO_COLOR"), *type = getenv("TERM");

	return !(refusal && *refusal) && !(type && !strcmp(type, "dumb"));
}

void terminal_open(struct terminal *terminal, bool paged)
{
	struct winsize size = {0};

	*terminal = (struct terminal){.out = stdout, .width = 80, .height = 24};
	if (!isatty(STDOUT_FILENO))
		return;
	terminal->is_terminal = true;
	terminal->colour = wants_colour();
	/* A serial console reports a size of zero. */
	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_col && size.ws_row) {
		terminal->width = MAX(size.ws_col, NARROWEST);
		terminal->height = size.ws_row;
	}
	if (paged)
		terminal->pager = pager_open(terminal->height, &terminal->out);
}

struct error *terminal_close(struct terminal *terminal)
{
	terminal->out = stdout;
	return terminal->pager ? pager_close(TAKE(terminal->pager)) : NULL;
}

void terminal_style(const struct terminal *terminal, enum style style)
{
	static const char *const codes[] = {
		[STYLE_PLAIN] = "0",	[STYLE_HEADING] = "1", [STYLE_FAINT] = "2",
		[STYLE_HOT] = "31",	[STYLE_WARM] = "33",   [STYLE_GOOD] = "32",
		[STYLE_WARNING] = "33",
	};

	if (terminal->colour)
		fprintf(terminal->out, "\033[%sm", codes[style]);
}

void terminal_put(const struct terminal *terminal, enum style style, const char *text)
{
	if (style != STYLE_PLAIN)
		terminal_style(terminal, style);
	fputs(text, terminal->out);
	if (style != STYLE_PLAIN)
		terminal_style(terminal, STYLE_PLAIN);
}

enum style style_of_percent(double percent)
{
	if (percent >= 10)
		return STYLE_HOT;
	return percent >= 2 ? STYLE_WARM : STYLE_PLAIN;
}

/* Ends the first line of `text` at the last space that fits; returns the rest, or NULL. */
static char *break_line(char *text, size_t width)
{
	char *gap = NULL;
	size_t used = 0;

	for (char *word = text;;) {
		char *end = strchr(word, ' ');

		if (end)
			*end = '\0';
		used += text_width(word);
		if (end)
			*end = ' ';
		if (used > width && gap) {
			*gap = '\0';
			return gap + 1;
		}
		if (!end)
			return NULL;
		gap = end;
		word = end + 1;
		used++;
	}
}

unsigned terminal_paragraph(const struct terminal *terminal, enum style style, const char *format,
			    ...)
{
	AUTO_FREE char *raw = FORMAT_ARGUMENTS(format);
	AUTO_FREE char *text = text_escape(raw);
	unsigned count = 0;

	for (char *line = text, *rest; line; line = rest, count++) {
		const char *indent = count ? CONTINUATION : "";

		rest = break_line(line, terminal->width - strlen(indent));
		if (!terminal->out)
			continue;
		fputs(indent, terminal->out);
		terminal_put(terminal, style, line);
		fputc('\n', terminal->out);
	}
	return count;
}
