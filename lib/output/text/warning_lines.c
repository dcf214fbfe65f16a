/* Warnings as text: the routine ones in one line, the others in as many as a screen can spare. */
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "output/terminal.h"
#include "shorten.h"

#define LABEL "warning: "
#define HOW_TO_SEE " (-v explains)"
#define NOTES_IN_A_PIPE 100 /* columns, before the codes */

struct chosen {
	const struct warning **items;
	size_t count, capacity;
};

static void choose(const struct warnings *warnings, bool routine, struct chosen *chosen)
{
	array_for_each(warning, warnings)
		if (warning_is_routine(warning) == routine)
			array_push(chosen, warning);
}

static void put_codes(struct buffer *text, const struct warning **warnings, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		AUTO_FREE char *code = must_asprintf(" [%s]", warnings[i]->code);

		if (!strstr(buffer_text(text), code))
			buffer_printf(text, "%s", code);
	}
}

/* Scripts read the codes, so only a terminal goes without them. */
static unsigned print_briefly(const struct terminal *terminal, enum style style, const char *label,
			      const struct warning **warnings, size_t count)
{
	size_t width = terminal->is_terminal ? terminal->width : NOTES_IN_A_PIPE;
	AUTO_BUFFER struct buffer facts = {0};
	AUTO_BUFFER struct buffer codes = {0};

	if (!count || !terminal->out)
		return count > 0;
	for (size_t i = 0; i < count && facts.size < width; i++) {
		AUTO_FREE char *brief = warning_brief(warnings[i]);

		if (!strstr(buffer_text(&facts), brief))
			buffer_printf(&facts, "%s%s", i ? "; " : "", brief);
	}
	if (!terminal->is_terminal)
		put_codes(&codes, warnings, count);

	AUTO_FREE char *escaped = text_escape(buffer_text(&facts));
	AUTO_FREE char *fitted = shorten(
		escaped, width - MIN(strlen(label) + strlen(HOW_TO_SEE), width), SHORTEN_END);
	AUTO_FREE char *escaped_codes = text_escape(buffer_text(&codes));
	AUTO_FREE char *line = must_asprintf("%s%s" HOW_TO_SEE "%s", label, fitted, escaped_codes);

	terminal_put(terminal, style, line);
	fputc('\n', terminal->out);
	return 1;
}

static unsigned print_in_full(const struct terminal *terminal, const struct warning *warning)
{
	AUTO_FREE char *text = warning_text(warning);

	return terminal_paragraph(terminal, STYLE_WARNING, LABEL "%s [%s]", text, warning->code);
}

unsigned terminal_notes(const struct terminal *terminal, const char *prefix,
			const struct warnings *warnings)
{
	AUTO_ARRAY struct chosen notes = {0};

	if (terminal->verbose)
		return 0;
	choose(warnings, true, &notes);

	AUTO_FREE char *label = notes.count == 1
					? must_asprintf("%snote: ", prefix)
					: must_asprintf("%s%zu notes: ", prefix, notes.count);

	return print_briefly(terminal, STYLE_FAINT, label, notes.items, notes.count);
}

/* The first `whole` are in full, and the others share a line. */
static unsigned print_serious(const struct terminal *terminal, const struct chosen *serious,
			      size_t whole)
{
	unsigned lines = 0;

	for (size_t i = 0; i < whole; i++)
		lines += print_in_full(terminal, serious->items[i]);
	if (whole == serious->count)
		return lines;

	size_t rest = serious->count - whole;
	AUTO_FREE char *label =
		rest == 1 ? must_strdup(LABEL)
			  : must_asprintf("%zu %swarnings: ", rest, whole ? "more " : "");

	return lines + print_briefly(terminal, STYLE_WARNING, label, serious->items + whole, rest);
}

unsigned terminal_warnings(const struct terminal *terminal, const struct warnings *warnings,
			   unsigned most_lines)
{
	AUTO_ARRAY struct chosen serious = {0};
	struct terminal counter = *terminal;

	choose(warnings, false, &serious);
	if (terminal->verbose)
		choose(warnings, true, &serious);

	size_t whole = terminal->verbose ? serious.count : MIN(serious.count, most_lines);

	counter.out = NULL;
	while (whole && !terminal->verbose && print_serious(&counter, &serious, whole) > most_lines)
		whole--;
	return print_serious(terminal, &serious, whole);
}
