#include "frame.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "lib/output/text/shorten.h"

#define HEAD_LINES 2
#define FOOT_LINES 3
#define SMALLEST_WIDTH 40
#define SMALLEST_HEIGHT 9
#define SHORTEST_TITLE 12

static void describe_time(const struct excerpt *excerpt, const struct frame_status *status,
			  struct buffer *text)
{
	const struct history *history = excerpt_history(excerpt);
	uint64_t seconds = (excerpt->duration_ns + NS_PER_S / 2) / NS_PER_S;

	if (history)
		buffer_printf(text, excerpt->shows_totals ? "all " : "the last ");
	if (history && seconds >= 60)
		buffer_printf(text, "%" PRIu64 " min %" PRIu64 " s", seconds / 60, seconds % 60);
	else if (history && seconds)
		buffer_printf(text, "%" PRIu64 " s", seconds);
	else if (excerpt->duration_ns)
		buffer_printf(text, "%s", format_duration(excerpt->duration_ns).text);
	if (history && excerpt->shows_totals && history_is_thinned(history))
		buffer_printf(text, ", rare stacks thinned");
	if (status->ending)
		buffer_printf(text, ", %s", status->ending);
	if (excerpt->frozen)
		buffer_printf(text, ", frozen");
}

static void print_title(const struct excerpt *excerpt, const struct frame_status *status,
			const struct terminal *terminal)
{
	const struct recording *recording = excerpt->view->recording;
	const struct run *run = recording->runs.items;
	AUTO_BUFFER struct buffer time = {0};
	AUTO_FREE char *whole = recording->runs.count > 1
					? must_asprintf("%zu recordings", recording->runs.count)
					: text_escape(run->command ?: run->path ?: "");

	describe_time(excerpt, status, &time);

	AUTO_FREE char *title = shorten(
		whole, MAX(terminal->width - MIN(time.size + 2, terminal->width), SHORTEST_TITLE),
		SHORTEN_END);

	terminal_put(terminal, STYLE_HEADING, title);
	fprintf(terminal->out, "%s%s\n", time.size ? ": " : "", buffer_text(&time));
}

static void print_samples(const struct excerpt *excerpt, const struct terminal *terminal)
{
	const struct event *event = &excerpt->view->recording->events.items[excerpt->event];
	const struct profile_totals *totals = &excerpt->view->totals.items[excerpt->event];
	AUTO_BUFFER struct buffer text = {0};

	if (excerpt->narrowed_to.size)
		buffer_printf(&text, "Only %.*s: ", (int)excerpt->narrowed_to.size,
			      (const char *)excerpt->narrowed_to.bytes);
	buffer_printf(&text, "%s", format_count(totals->kept_samples).text);
	if (totals->kept_samples != totals->recorded_samples)
		buffer_printf(&text, " of %s", format_count(totals->recorded_samples).text);
	buffer_printf(&text, " samples of %s", event->name);
	if (event->scope != SCOPE_ALL && !strchr(event->name, ':'))
		buffer_printf(&text, " in %s code", event_scope_name(event->scope));
	if (excerpt->lost)
		buffer_printf(&text, ", %s lost", format_count(excerpt->lost).text);
	if (excerpt->stacks.complete || excerpt->stacks.truncated)
		buffer_printf(&text, ", %.0f%% whole",
			      (double)(unsigned)quality_whole_percent(&excerpt->stacks));
	text_print(terminal->out, buffer_text(&text));
	fputc('\n', terminal->out);
}

static bool is_of_other_event(const struct excerpt *excerpt, const struct warning *warning)
{
	const char *name = warning_figure(warning, "event").text;

	if (!excerpt->view ||
	    !text_compare(name, excerpt->view->recording->events.items[excerpt->event].name))
		return false;
	array_for_each(event, &excerpt->view->recording->events)
		if (!text_compare(name, event->name))
			return true;
	return false;
}

static void print_warning(const struct excerpt *excerpt, const struct terminal *terminal)
{
	const struct warning *first = NULL;

	array_for_each(warning, &excerpt->warnings)
		if (!is_of_other_event(excerpt, warning) &&
		    (!first || (warning_is_routine(first) && !warning_is_routine(warning))))
			first = warning;
	if (!first)
		return;

	AUTO_FREE char *brief = warning_brief(first);

	terminal_style(terminal, warning_is_routine(first) ? STYLE_FAINT : STYLE_WARNING);
	fprintf(terminal->out, "v explains");
	if (excerpt->warnings.count > 1)
		fprintf(terminal->out, " this and %zu more", excerpt->warnings.count - 1);
	fputs(": ", terminal->out);
	text_print(terminal->out, brief);
	terminal_style(terminal, STYLE_PLAIN);
}

static void print_status(const struct excerpt *excerpt, const struct page *page,
			 const struct frame_status *status, const struct terminal *terminal)
{
	if (status->message) {
		terminal_style(terminal, STYLE_HEADING);
		text_print(terminal->out, status->message);
	} else if (status->is_typing || *page->search) {
		fputs("Search: ", terminal->out);
		text_print(terminal->out, page->search);
		fputs(status->is_typing ? SCREEN_REVERSE " " : "", terminal->out);
	} else {
		print_warning(excerpt, terminal);
	}
	fputc('\n', terminal->out);
}

/* Two spaces part the hints, and each starts with its key. */
static void print_hints(const char *hints, const struct terminal *terminal)
{
	AUTO_FREE char *copy = must_strdup(hints);

	for (char *hint = copy, *end; hint; hint = end ? end + 2 : NULL) {
		end = strstr(hint, "  ");
		if (end)
			*end = '\0';
		terminal_put(terminal, STYLE_HEADING, strsep(&hint, " "));
		fprintf(terminal->out, " %s%s", hint, end ? "  " : "\n");
	}
}

static bool has_several_events(const struct excerpt *excerpt)
{
	unsigned count = 0;

	if (excerpt->view)
		array_for_each(totals, &excerpt->view->totals)
			count += totals->selected;
	return count > 1;
}

static void print_keys(const struct excerpt *excerpt, const struct page *page,
		       const struct frame_status *status, const struct terminal *terminal)
{
	AUTO_BUFFER struct buffer keys = {0};

	buffer_printf(&keys, "q quit  ? help  %s", status->can_go_back ? "Esc back  " : "");
	if (excerpt->history)
		buffer_printf(&keys, "f %s  z %s  w save  ", excerpt->frozen ? "resume" : "freeze",
			      excerpt->shows_totals ? "recent" : "totals");
	if (has_several_events(excerpt) && page->kind != &annotation_page)
		buffer_printf(&keys, "Tab event  ");
	buffer_printf(&keys, "g flame  m heat");
	print_hints(page->kind->hints, terminal);
	print_hints(buffer_text(&keys), terminal);
}

/* Exactly that many lines of `text`. */
static void print_lines(char *text, unsigned count, FILE *out)
{
	while (count--)
		fprintf(out, "%s\n", strsep(&text, "\n") ?: "");
}

void frame_show(struct excerpt *excerpt, struct page *page, const struct frame_status *status)
{
	struct screen_traits traits = screen_traits();
	unsigned width = MAX(traits.width, SMALLEST_WIDTH);
	unsigned room = MAX(traits.height, SMALLEST_HEIGHT) - HEAD_LINES - FOOT_LINES;
	struct sheet upper, whole;

	sheet_open(&upper, width, room);
	if (excerpt->view) {
		print_title(excerpt, status, &upper.terminal);
		print_samples(excerpt, &upper.terminal);
		page->kind->draw(page, excerpt, &upper.terminal);
	} else {
		terminal_paragraph(&upper.terminal, excerpt->problem ? STYLE_WARNING : STYLE_PLAIN,
				   "%s",
				   excerpt->problem ? excerpt->problem->message
						  : status->ending ?: "Taking the first samples...");
	}

	AUTO_FREE char *upper_text = sheet_close(&upper);

	sheet_open(&whole, width, room);
	print_lines(upper_text, HEAD_LINES + room, whole.terminal.out);
	print_status(excerpt, page, status, &whole.terminal);
	print_keys(excerpt, page, status, &whole.terminal);

	AUTO_FREE char *text = sheet_close(&whole);

	screen_show(text);
}
