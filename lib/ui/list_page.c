/* A histogram, in the very table that `report` prints. */
#include "lib/output/report/report_text.h"
#include "page.h"
#include "trend.h"

#define TREND_WIDTH (HISTORY_INTERVALS + 1)

struct list {
	struct histogram *histogram;
	ARRAY(const struct row *) rows; /* those that the search and the limits leave */
	struct trend trend;
};

static bool value_matches(const struct page *page, struct value value)
{
	if (value.kind == VALUE_LIST)
		array_for_each(text, value.list)
			if (page_matches(page, *text))
				return true;
	return value.kind == VALUE_TEXT && page_matches(page, value.text);
}

static bool row_matches(const struct page *page, const struct histogram *histogram,
			const struct row *row)
{
	unsigned fields = histogram->fields & ~(BIT(FIELD_PATH) | BIT(FIELD_BUILD_ID));

	/* Else a search for "redis" would leave all of that program's functions. */
	if (fields & (BIT(FIELD_FUNCTION) | BIT(FIELD_SYMBOL)))
		fields &= ~BIT(FIELD_MODULE);
	for (; fields; fields &= fields - 1)
		if (value_matches(page, row_value(histogram, row, __builtin_ctz(fields))))
			return true;
	for (enum sort_key_id id = 0; id < KEY_COUNT; id++)
		if (histogram_column(histogram, id) &&
		    value_matches(page, sort_key(id)->value(&histogram->context, row->tally)))
			return true;
	return false;
}

static void choose_rows(struct page *page, struct excerpt *excerpt, bool next)
{
	struct list *list = page->state;
	const struct histogram *histogram = list->histogram;
	uint32_t only = page->subject.name ? subject_find(excerpt, &page->subject) : UINT32_MAX;

	(void)next;
	list->rows.count = page->cursor = 0;
	array_for_each(row, &histogram->rows) {
		uint64_t weight =
			histogram->options.by_self ? row->weight : MAX(row->weight, row->inclusive);

		if ((page->report.top && list->rows.count == page->report.top) ||
		    profile_percent(excerpt->view, excerpt->event, weight) <
			    page->report.percent_limit ||
		    (*page->search && !row_matches(page, histogram, row)))
			continue;
		if (!page->subject.name ||
		    (only != UINT32_MAX && row_function(histogram, row) ==
						   source_function(excerpt->view->functions, only)))
			array_push(&list->rows, row);
	}
	page->count = list->rows.count;
	for (size_t i = 0; page->has_moved && i < page->count && !page->cursor; i++)
		if (row_identity(histogram, list->rows.items[i]) == page->selected)
			page->cursor = i;
}

static void build(struct page *page, struct excerpt *excerpt)
{
	struct list *list = page->state;
	const struct report_options *report = &page->report;
	struct histogram_options options = {
		.event = excerpt->event,
		.keys = report->keys | sampled_metrics_keys(excerpt->metrics),
		.card_size = report->card_size,
		.inclusive = report_has_callers(excerpt->view, report->keys) &&
			     (report->inclusive || !excerpt->metrics),
		.by_self = !report->inclusive,
		.for_people = true,
		.all_events = excerpt->metrics || report->side_by_side,
		.metrics = excerpt->metrics,
		.side_by_side = report->side_by_side,
	};

	/* Else a wait would look like work. */
	if (excerpt->view->recording->events.items[excerpt->event].has_states)
		options.keys |= BIT(KEY_STATE);
	list->histogram = histogram_create(excerpt->view, &options);
	if (sort_keys_lead(options.keys))
		histogram_sort_by_leading_key(list->histogram);
	if (excerpt->history)
		trend_update(&list->trend, excerpt, &options);
	choose_rows(page, excerpt, false);
}

static void drop(struct page *page, bool is_closing)
{
	struct list *list = page->state;

	if (list->histogram)
		histogram_destroy(TAKE(list->histogram));
	array_free(&list->rows);
	if (is_closing)
		trend_free(&list->trend);
}

static void draw(struct page *page, struct excerpt *excerpt, const struct terminal *terminal)
{
	struct list *list = page->state;
	struct histogram in_sight = *list->histogram;
	AUTO_ARRAY ARRAY(struct row) rows = {0};
	AUTO_ARRAY struct string_list margins = {0};
	struct arena arena = {0};
	struct sheet sheet;

	if (!page->count) {
		terminal_paragraph(terminal, STYLE_FAINT,
				   list->histogram->rows.count ? "No row matches." : "No samples.");
		return;
	}
	array_push(&margins, "\033[1mTrend\033[0m    ");
	for (size_t i = 0, count = page_scroll(page, terminal->height - 1); i < count; i++) {
		const struct row *row = list->rows.items[page->top + i];

		array_push(&rows, *row);
		if (excerpt->history)
			array_push(&margins,
				   arena_printf(&arena, "\033[36m%s\033[0m ",
						trend_draw(&list->trend, excerpt,
							   row_identity(list->histogram, row),
							   screen_traits().has_unicode)
							.text));
	}
	page->selected = row_identity(list->histogram, list->rows.items[page->cursor]);
	in_sight.rows.items = rows.items;
	in_sight.rows.count = rows.count;
	sheet_open(&sheet, terminal->width - (excerpt->history ? TREND_WIDTH : 0),
		   terminal->height);
	print_histogram(&sheet.terminal, &in_sight, rows.count);

	AUTO_FREE char *table = sheet_close(&sheet);

	page_print_rows(page, terminal, table, excerpt->history ? &margins : NULL);
	arena_free(&arena);
}

static const struct source_function *selected_function(struct page *page, struct excerpt *excerpt)
{
	const struct list *list = page->state;
	const struct histogram *histogram = list->histogram;
	const uint32_t *ids;

	if (!page->count || !(histogram->fields & (BIT(FIELD_FUNCTION) | BIT(FIELD_SYMBOL))))
		return NULL;

	const struct row *row = list->rows.items[page->cursor];
	size_t count = source_functions_at(excerpt->view->functions, row->location, &ids);

	if (histogram->options.keys & (BIT(KEY_FUNCTION) | BIT(KEY_LINE) | BIT(KEY_PC)))
		return row_function(histogram, row);
	return source_function(excerpt->view->functions, ids[count - 1]);
}

static bool press(struct page *page, struct excerpt *excerpt, int key)
{
	struct histogram *histogram = ((struct list *)page->state)->histogram;

	if (key != 'i')
		return false;
	page->report.inclusive = !page->report.inclusive;
	page->has_moved = false;
	/* A large recording's rows are worth keeping. A trend or metrics depend on the order. */
	if (excerpt->history || excerpt->metrics || sort_keys_lead(histogram->options.keys)) {
		page_drop(page);
		return true;
	}
	histogram->options.by_self = !page->report.inclusive;
	histogram_sort_by_weight(histogram);
	choose_rows(page, excerpt, false);
	return true;
}

struct value list_page_value(const struct page *page, enum field field)
{
	const struct list *list = page->state;

	if (!(list->histogram->fields & BIT(field)))
		return (struct value){.kind = VALUE_UNKNOWN};
	return row_value(list->histogram, list->rows.items[page->cursor], field);
}

const struct page_kind list_page = {
	.hints = "c callers  e callees  a annotate  / search  s sort  i inclusive  t thread",
	.state_size = sizeof(struct list),
	.build = build,
	.drop = drop,
	.draw = draw,
	.function = selected_function,
	.press = press,
	.find = choose_rows,
};
