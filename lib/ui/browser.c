/* The stack of pages, and the keys that lead from one to another. */
#include <string.h>

#include "frame.h"

/* Walking up and down for ever must not take ever more memory. */
#define MOST_PAGES 64

struct browser {
	struct excerpt excerpt;
	ARRAY(struct page *) pages; /* the first is a list, and stays */
	char *ending, *message;
	unsigned keys_before_zoom;
	bool is_typing, is_shown;
};

static struct page *top_page(const struct browser *browser)
{
	return *array_last(&browser->pages);
}

static void close_page(struct browser *browser)
{
	page_destroy(browser->pages.items[--browser->pages.count]);
}

static void return_to_list(struct browser *browser, unsigned keys)
{
	while (browser->pages.count > 1)
		close_page(browser);

	struct page *list = top_page(browser);

	list->report.keys = keys;
	list->has_moved = false;
	*list->search = '\0';
	page_drop(list);
}

static struct page *open_page(struct browser *browser, const struct page_kind *kind,
			      const struct source_function *function)
{
	struct page *page = page_create(kind);

	if (function)
		page->subject = subject_of(&browser->excerpt, function);
	if (browser->pages.count)
		page->report = browser->pages.items[0]->report;
	if (browser->pages.count == MOST_PAGES)
		close_page(browser);
	array_push(&browser->pages, page);
	return page;
}

static void open_list(struct browser *browser, unsigned keys,
		      const struct source_function *function)
{
	struct page *page = open_page(browser, &list_page, function);

	page->report = (struct report_options){.keys = keys, .inclusive = function};
}

static void change_excerpt(struct browser *browser, bool with_snapshots)
{
	array_for_each(page, &browser->pages)
		if (with_snapshots || !(*page)->kind->is_snapshot)
			page_drop(*page);
	excerpt_drop(&browser->excerpt);
	browser->is_shown = false;
}

struct browser *browser_create(const struct browser_options *options, struct profile *recording,
			       const struct history *history)
{
	struct browser *browser = NEW(struct browser);
	enum report_view view = options->report.view;
	struct page *list = open_page(browser, &list_page, NULL);

	browser->excerpt =
		(struct excerpt){options, recording, history, .event = options->report.first_event};
	list->report = options->report;
	if (view == VIEW_HEAT || view == VIEW_CALLERS || view == VIEW_CALLEES)
		open_page(browser, view == VIEW_HEAT ? &heat_page : &tree_page, NULL);
	if (view != VIEW_HISTOGRAM)
		list->report.keys = BIT(KEY_FUNCTION);
	if (view == VIEW_CALLERS || view == VIEW_CALLEES)
		list->report.percent_limit = 0;
	return browser;
}

void browser_update(struct browser *browser)
{
	if (!browser->excerpt.frozen)
		change_excerpt(browser, false);
}

void browser_note_end(struct browser *browser, const char *reason)
{
	browser->ending = must_strdup(reason);
	browser->excerpt.shows_totals |= !browser->excerpt.frozen;
	browser_update(browser);
	browser->is_shown = false;
}

void browser_say(struct browser *browser, const char *format, ...)
{
	free(browser->message);
	browser->message = FORMAT_ARGUMENTS(format);
	browser->is_shown = false;
}

/* Returns whether there is a view, and so the uppermost page is built. */
static bool prepare(struct browser *browser)
{
	excerpt_prepare(&browser->excerpt);
	if (browser->excerpt.view)
		page_build(top_page(browser), &browser->excerpt);
	return browser->excerpt.view;
}

static void search(struct browser *browser, bool next)
{
	struct page *page = top_page(browser);

	if (page->kind->find)
		page->kind->find(page, &browser->excerpt, next);
	else
		page_drop(page);
}

/* Returns false for a key that ends the typing and then means what it always does. */
static bool type(struct browser *browser, int key)
{
	char *text = top_page(browser)->search;
	size_t length = strlen(text);

	browser->is_typing = key == PRESS_BACKSPACE || (key >= ' ' && key <= UINT8_MAX);
	if (key == PRESS_BACKSPACE) {
		while (length && (text[--length] & 0xc0) == 0x80)
			continue;
	} else if (key == PRESS_ESCAPE) {
		length = 0;
	} else if (!browser->is_typing) {
		return key == PRESS_ENTER;
	} else if (length + 1 < sizeof(top_page(browser)->search)) {
		text[length++] = (char)key;
	}
	text[length] = '\0';
	search(browser, false);
	return true;
}

static void go_back(struct browser *browser)
{
	if (*top_page(browser)->search) {
		*top_page(browser)->search = '\0';
		search(browser, false);
	} else if (browser->pages.count > 1) {
		close_page(browser);
	} else if (browser->excerpt.narrowed_to.size) {
		excerpt_widen(&browser->excerpt);
		return_to_list(browser, browser->keys_before_zoom);
		change_excerpt(browser, true);
	}
}

/* On the first of those fields that the selected row has. */
static bool zoom(struct browser *browser, const enum field *fields, size_t count)
{
	struct page *page = top_page(browser);
	unsigned keys = browser->pages.items[0]->report.keys;
	bool is_first = !browser->excerpt.narrowed_to.size;

	for (size_t i = 0; page->kind == &list_page && page->count && i < count; i++) {
		struct value comm = list_page_value(page, FIELD_COMM);

		if (!excerpt_narrow(&browser->excerpt, fields[i], list_page_value(page, fields[i]),
				    comm.kind == VALUE_TEXT ? comm.text : NULL))
			continue;
		if (is_first)
			browser->keys_before_zoom = keys;
		return_to_list(browser,
			       sort_keys_fields(keys) & (BIT(FIELD_FUNCTION) | BIT(FIELD_SYMBOL))
				       ? keys
				       : BIT(KEY_FUNCTION));
		change_excerpt(browser, true);
		return true;
	}
	return false;
}

/* On a page about one function that has no other to offer, that one. */
static const struct source_function *selected_function(struct browser *browser)
{
	struct page *page = top_page(browser);
	struct excerpt *excerpt = &browser->excerpt;

	if (page->kind->function && (page->count || !page->subject.name))
		return page->kind->function(page, excerpt);
	if (!page->subject.name)
		return NULL;
	excerpt_tree(excerpt);

	uint32_t id = subject_find(excerpt, &page->subject);

	return id == UINT32_MAX ? NULL : source_function(excerpt->view->functions, id);
}

static bool has_own_samples(const struct excerpt *excerpt, const struct source_function *function)
{
	array_for_each(tally, &excerpt->view->tallies)
		if (tally->event == excerpt->event &&
		    profile_function(excerpt->view, profile_pc(excerpt->view, tally), 0) ==
			    function)
			return true;
	return false;
}

static void follow_function(struct browser *browser, int key)
{
	const struct source_function *function = selected_function(browser);

	if (!function)
		browser_say(browser, "That key is for a function, and none is selected.");
	else if (key == 'c' || key == 'e')
		open_page(browser, key == 'c' ? &callers_page : &callees_page, function);
	else if (key == 'a' && has_own_samples(&browser->excerpt, function))
		open_page(browser, &annotation_page, function);
	else
		open_list(browser, BIT(KEY_FUNCTION) | BIT(KEY_LINE), function);
}

static void enter(struct browser *browser)
{
	static const enum field fields[] = {FIELD_TID, FIELD_PID, FIELD_COMM, FIELD_CPU,
					    FIELD_MODULE};
	const struct page *page = top_page(browser);

	if (page->kind == &sort_page)
		return_to_list(browser, sort_page_keys(page));
	else if (page->kind->function && selected_function(browser))
		follow_function(browser, page->kind == &callees_page ? 'e' : 'c');
	else
		zoom(browser, fields, COUNT_OF(fields));
}

static void press_in_live_run(struct browser *browser, int key)
{
	struct excerpt *excerpt = &browser->excerpt;

	change_excerpt(browser, key == 'z');
	if (key == 'z')
		excerpt->shows_totals = !excerpt->shows_totals;
	else if (excerpt->frozen)
		history_destroy(TAKE(excerpt->frozen));
	else
		excerpt->frozen = history_freeze(excerpt->history);
}

static void open_by_key(struct browser *browser, int key)
{
	static const struct {
		int key;
		const struct page_kind *kind;
	} openers[] = {{'g', &flame_page},    {'m', &heat_page}, {'T', &tree_page},
		       {'v', &warnings_page}, {'s', &sort_page}, {'?', &help_page}};

	for (size_t i = 0; i < COUNT_OF(openers); i++) {
		if (key != openers[i].key)
			continue;
		if (top_page(browser)->kind != openers[i].kind)
			open_page(browser, openers[i].kind,
				  key == 'g' ? selected_function(browser) : NULL);
		else if (browser->pages.count > 1)
			close_page(browser);
	}
}

static int usual_key(int key)
{
	static const int others[][2] = {{'j', PRESS_DOWN},
					{'k', PRESS_UP},
					{' ', PRESS_PAGE_DOWN},
					{PRESS_BACKSPACE, PRESS_ESCAPE},
					{'h', '?'},
					{PRESS_HELP, '?'}};

	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (key == others[i][0])
			return others[i][1];
	return key;
}

static void press(struct browser *browser, int key)
{
	struct page *page = top_page(browser);
	struct excerpt *excerpt = &browser->excerpt;

	if ((page->kind->press && page->kind->press(page, excerpt, key)) || page_move(page, key))
		return;
	if (key == PRESS_ESCAPE || key == PRESS_LEFT) {
		go_back(browser);
	} else if (key == PRESS_ENTER || key == PRESS_RIGHT) {
		enter(browser);
	} else if (key == 'c' || key == 'e' || key == 'a' || key == 'l') {
		follow_function(browser, key);
	} else if (key == '/') {
		browser->is_typing = true;
		*page->search = '\0';
		search(browser, false);
	} else if (key == 'n' && *page->search) {
		search(browser, true);
	} else if (key == 't') {
		open_list(browser, BIT(KEY_TID), NULL);
		browser_say(browser, "Enter shows only that thread.");
	} else if (key == 'd') {
		zoom(browser, (const enum field[]){FIELD_MODULE}, 1);
	} else if (key == '+' && page->kind == &sort_page) {
		return_to_list(browser, page->report.keys | sort_page_keys(page));
	} else if (key == PRESS_TAB && excerpt_next_event(excerpt)) {
		change_excerpt(browser, true);
	} else if ((key == 'f' || key == 'z') && excerpt->history) {
		press_in_live_run(browser, key);
	} else {
		open_by_key(browser, key);
	}
}

static enum browser_request take_key(struct browser *browser, int key)
{
	browser->is_shown = false;
	if (key == PRESS_REDRAW) {
		array_for_each(page, &browser->pages)
			if ((*page)->kind->write)
				page_drop(*page);
		return BROWSER_GO_ON;
	}
	free(TAKE(browser->message));
	if (key == PRESS_HANG_UP)
		return BROWSER_QUIT;
	if (browser->is_typing && prepare(browser) && type(browser, key))
		return BROWSER_GO_ON;
	if (key == 'q' || (key == 'w' && browser->excerpt.history))
		return key == 'q' ? BROWSER_QUIT : BROWSER_SAVE;
	if (prepare(browser))
		press(browser, usual_key(key));
	return BROWSER_GO_ON;
}

enum browser_request browser_serve(struct browser *browser)
{
	for (int key; (key = screen_key());) {
		enum browser_request request = take_key(browser, key);

		if (request != BROWSER_GO_ON)
			return request;
	}
	if (browser->is_shown)
		return BROWSER_GO_ON;
	prepare(browser);
	frame_show(&browser->excerpt, top_page(browser),
		   &(struct frame_status){browser->ending, browser->message, browser->is_typing,
					  browser->pages.count > 1 ||
						  browser->excerpt.narrowed_to.size});
	browser->is_shown = true;
	/* While the user reads the screen. A live run would have to pay for it each interval. */
	if (browser->excerpt.recording && browser->excerpt.view)
		excerpt_tree(&browser->excerpt);
	return BROWSER_GO_ON;
}

void browser_destroy(struct browser *browser)
{
	while (browser->pages.count)
		close_page(browser);
	array_free(&browser->pages);
	excerpt_drop(&browser->excerpt);
	excerpt_widen(&browser->excerpt);
	if (browser->excerpt.frozen)
		history_destroy(browser->excerpt.frozen);
	free(browser->ending);
	free(browser->message);
	free(browser);
}
