/* The choice of a sort key. */
#include "page.h"

struct choices {
	enum sort_key_id keys[KEY_COUNT];
};

/* Time and a tracepoint's fields must be asked for before the samples are read. */
static bool is_of_use(const struct excerpt *excerpt, enum sort_key_id key)
{
	const struct profile *view = excerpt->view;

	if (excerpt->options->report.keys & BIT(key))
		return true;
	if (key == KEY_STATE || key == KEY_WAIT || key == KEY_WAKER)
		return view->recording->events.items[excerpt->event].has_states;
	array_for_each(tally, &view->tallies) {
		if (key == KEY_DATA_CARD && tally->data)
			return true;
		if (key == KEY_CORE_TYPE && tally_core_type(view, tally))
			return true;
	}
	return key != KEY_DATA_CARD && key != KEY_CORE_TYPE && key != KEY_TIME && key != KEY_TRACE;
}

static void build(struct page *page, struct excerpt *excerpt)
{
	struct choices *choices = page->state;

	for (enum sort_key_id key = 0; key < KEY_COUNT; key++) {
		if (!is_of_use(excerpt, key) || !page_matches(page, sort_key(key)->name))
			continue;
		if (!page->has_moved && page->report.keys & BIT(key))
			page->cursor = page->count;
		choices->keys[page->count++] = key;
	}
}

static void draw(struct page *page, struct excerpt *excerpt, const struct terminal *terminal)
{
	const struct choices *choices = page->state;
	size_t count = page_scroll(page, terminal->height - 1);

	(void)excerpt;
	terminal_paragraph(terminal, STYLE_HEADING, "A row for each");
	for (size_t i = page->top; i < page->top + count; i++)
		fprintf(terminal->out, "%s  %s\n", i == page->cursor ? SCREEN_SELECTED : "",
			sort_key(choices->keys[i])->name);
}

unsigned sort_page_keys(const struct page *page)
{
	const struct choices *choices = page->state;

	return page->count ? BIT(choices->keys[page->cursor]) : page->report.keys;
}

const struct page_kind sort_page = {
	.hints = "Enter choose  + add to the present keys  / search",
	.state_size = sizeof(struct choices),
	.build = build,
	.draw = draw,
};
