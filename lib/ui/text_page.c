/* Pages that are what another command prints, to be scrolled and searched. */
#include <string.h>

#include "lib/output/report/report_text.h"
#include "page.h"

#define TREE_PERCENT_LIMIT 0.5

struct text {
	char *whole;
	struct string_list lines;
};

static void build(struct page *page, struct excerpt *excerpt)
{
	struct text *text = page->state;
	struct sheet sheet;

	sheet_open(&sheet, screen_traits().width, screen_traits().height);
	sheet.terminal.verbose = true;
	page->kind->write(page, excerpt, &sheet.terminal);
	text->whole = sheet_close(&sheet);
	for (char *rest = text->whole, *line; (line = strsep(&rest, "\n")) && rest;)
		array_push(&text->lines, line);
	page->count = text->lines.count;
}

static void drop(struct page *page, bool is_closing)
{
	struct text *text = page->state;

	(void)is_closing;
	free(TAKE(text->whole));
	array_free(&text->lines);
}

static void draw(struct page *page, struct excerpt *excerpt, const struct terminal *terminal)
{
	const struct text *text = page->state;
	size_t count = page_scroll(page, terminal->height);

	(void)excerpt;
	for (size_t i = page->top; i < page->top + count; i++)
		fprintf(terminal->out, "%s%s\n",
			i == page->cursor && page->has_moved ? SCREEN_SELECTED : "",
			text->lines.items[i]);
}

/* Styles must neither match nor keep a match apart. */
static bool line_matches(const struct page *page, const char *line)
{
	AUTO_BUFFER struct buffer plain = {0};

	for (; *line; line++) {
		if (*line == '\033')
			line = strchr(line, 'm');
		else
			buffer_put_u8(&plain, *line);
	}
	return page_matches(page, buffer_text(&plain));
}

/* It starts with a share that style_of_percent() makes stand out. */
static bool is_hot(const struct page *page, const char *line)
{
	(void)page;
	return text_starts_with(line, "\033[3") && strchr(line, '%');
}

static void go_to(struct page *page, bool (*is_wanted)(const struct page *, const char *),
		  bool next)
{
	const struct text *text = page->state;

	for (size_t step = next; step <= page->count && page->count; step++) {
		size_t line = (page->cursor + step) % page->count;

		if (!is_wanted(page, text->lines.items[line]))
			continue;
		if (line < page->top || line >= page->top + page->rows_in_sight)
			page->top = line - MIN(line, page->rows_in_sight / 2);
		page->cursor = line;
		page->has_moved = true;
		return;
	}
}

static void find(struct page *page, struct excerpt *excerpt, bool next)
{
	(void)excerpt;
	go_to(page, line_matches, next);
}

/* Until the cursor shows, the text itself moves. */
static bool press(struct page *page, struct excerpt *excerpt, int key)
{
	(void)excerpt;
	if (key == PRESS_DOWN && !page->has_moved && page->count > page->rows_in_sight)
		page->cursor = page->top + page->rows_in_sight - 1;
	return false;
}

static bool press_in_annotation(struct page *page, struct excerpt *excerpt, int key)
{
	if (key == PRESS_TAB)
		go_to(page, is_hot, true);
	else if (key == 'E' || key == 'r')
		page_drop(page);
	else
		return press(page, excerpt, key);
	page->is_expanded ^= key == 'E';
	return true;
}

static void print_error(const struct terminal *terminal, struct error *error)
{
	if (error)
		terminal_paragraph(terminal, STYLE_WARNING, "%s", error->message);
	error_free(error);
}

static void print_in_full(const struct terminal *terminal, const struct warnings *warnings)
{
	array_for_each(warning, warnings) {
		AUTO_FREE char *text = warning_text(warning);

		terminal_paragraph(terminal,
				   warning_is_routine(warning) ? STYLE_PLAIN : STYLE_WARNING,
				   "%s [%s]", text, warning->code);
	}
}

static void write_annotation(struct page *page, struct excerpt *excerpt,
			     const struct terminal *terminal)
{
	struct annotate_options options = excerpt->options->annotate;
	struct warnings notes = {0};

	options.event = excerpt->event;
	options.metrics = excerpt->metrics;
	options.symbol = page->subject.label;
	options.full = page->is_expanded;
	print_error(terminal, annotate(excerpt->view, &options, terminal, &notes));
	fputs(notes.count ? "\n" : "", terminal->out);
	print_in_full(terminal, &notes);
	warnings_free(&notes);
}

static void write_heat(struct page *page, struct excerpt *excerpt, const struct terminal *terminal)
{
	struct histogram_options options = {.event = excerpt->event,
					    .keys = page->report.keys & BIT(KEY_DATA_CARD)
							    ?: BIT(KEY_CARD),
					    .card_size = page->report.card_size,
					    .for_people = true};
	AUTO(histogram) *histogram = histogram_create(excerpt->view, &options);

	histogram_sort_by_address(histogram);
	print_heat(terminal, histogram);
}

static void write_tree(struct page *page, struct excerpt *excerpt, const struct terminal *terminal)
{
	bool was_asked = page->report.view == VIEW_CALLERS || page->report.view == VIEW_CALLEES;
	struct report_options usual = {.view = VIEW_CALLERS,
				       .keys = BIT(KEY_FUNCTION),
				       .folds = true,
				       .percent_limit = TREE_PERCENT_LIMIT};
	AUTO(report) *report = report_create(excerpt->view, was_asked ? &page->report : &usual);

	array_for_each(section, &report->sections)
		if (section->event == excerpt->event)
			print_tree(terminal, report, section);
}

static void write_warnings(struct page *page, struct excerpt *excerpt,
			   const struct terminal *terminal)
{
	(void)page;
	quality_explain_modules(excerpt->view);

	struct warnings all = {0};

	warnings_add_all(&all, &excerpt->warnings);
	array_for_each(warning, &excerpt->view->recording->warnings)
		if (!warnings_find(&excerpt->warnings, warning->kind))
			warnings_add_copy(&all, warning, NULL);
	print_in_full(terminal, &all);
	if (excerpt->metrics)
		array_for_each(note, &excerpt->metrics->notes)
			terminal_paragraph(terminal, STYLE_WARNING, "%s", *note);
	if (!all.count)
		terminal_paragraph(terminal, STYLE_FAINT, "There are no warnings.");
	warnings_free(&all);
}

static void write_help(struct page *page, struct excerpt *excerpt, const struct terminal *terminal)
{
	(void)page;
	(void)excerpt;
	fputs("Arrows, j k, PgUp PgDn Space, Home End   move\n"
	      "Enter, Right    a function's callers; zoom in on a thread, module or box\n"
	      "Esc, Left       back, or zoom out\n"
	      "c  e            the function's callers; its callees\n"
	      "a  l            its source and instructions; its lines with what they call\n"
	      "g  T  m         flame graph; call tree; heat map\n"
	      "/  n            search; next match\n"
	      "s  i            choose the sort key; order by inclusive share, or by self\n"
	      "t  d            choose a thread; zoom in on the row's module\n"
	      "Tab             next event; in an annotation, next hot line\n"
	      "E  r            in an annotation: all of the function; read it anew\n"
	      "f  z            freeze; totals since the start, or the last seconds\n"
	      "w               save the recent past as a recording\n"
	      "v               warnings and notes in full\n"
	      "Ctrl-L  q       redraw; quit\n",
	      terminal->out);
}

#define TEXT_PAGE                                                                                  \
	.state_size = sizeof(struct text), .build = build, .drop = drop, .draw = draw, .find = find
#define PLAIN_TEXT_PAGE .hints = "/ search  n next match", .press = press, TEXT_PAGE

const struct page_kind annotation_page = {
	.hints = "Tab next hot line  E all of it  r renew  c callers  e callees  / search",
	.is_snapshot = true,
	.press = press_in_annotation,
	.write = write_annotation,
	TEXT_PAGE,
};
const struct page_kind heat_page = {PLAIN_TEXT_PAGE, .write = write_heat};
const struct page_kind tree_page = {PLAIN_TEXT_PAGE, .write = write_tree};
const struct page_kind warnings_page = {PLAIN_TEXT_PAGE, .write = write_warnings,
					.is_snapshot = true};
const struct page_kind help_page = {PLAIN_TEXT_PAGE, .write = write_help, .is_snapshot = true};
