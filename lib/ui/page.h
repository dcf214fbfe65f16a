/* One of the browser's pages. They lie on a stack, and the uppermost is shown. */
#pragma once

#include "excerpt.h"
#include "ui/screen.h"

struct page;

/* All but the first and `draw` may be NULL. Each call but `drop` has an excerpt with a view. */
struct page_kind {
	const char *hints; /* its keys, as the screen's foot shows them */
	size_t state_size;
	bool is_snapshot; /* it is too costly to make anew for each interval */

	/* Makes the state from the excerpt, and sets `count`. */
	void (*build)(struct page *page, struct excerpt *excerpt);
	/* Undoes that. With `is_closing`, it also frees what it keeps from one view to the next. */
	void (*drop)(struct page *page, bool is_closing);

	/* Prints at most as many lines as the terminal has. */
	void (*draw)(struct page *page, struct excerpt *excerpt, const struct terminal *terminal);

	/* The one that the cursor is on, or NULL. */
	const struct source_function *(*function)(struct page *page, struct excerpt *excerpt);

	/* Returns whether the key is the page's own. */
	bool (*press)(struct page *page, struct excerpt *excerpt, int key);

	/* The search has changed, or its next match is wanted. Without this it is built anew. */
	void (*find)(struct page *page, struct excerpt *excerpt, bool next);

	/* For a page of text. */
	void (*write)(struct page *page, struct excerpt *excerpt, const struct terminal *terminal);
};

struct page {
	const struct page_kind *kind;
	struct subject subject;	      /* that it is about, or starts at; zeroed if none */
	struct report_options report; /* of a list, a tree or a heat map */
	char search[64];

	bool is_built, has_moved, is_expanded;
	size_t count, cursor, top; /* of its rows: all, the selected, the first in sight */
	size_t rows_in_sight;
	uint64_t selected; /* tells the selected row from the others in any view */
	void *state;	   /* starts as zero */
};

extern const struct page_kind list_page, sort_page, callers_page, callees_page, flame_page;
extern const struct page_kind annotation_page, heat_page, tree_page, warnings_page, help_page;

/* Of a list that is built and has rows: a field of the selected one. */
struct value list_page_value(const struct page *page, enum field field);

/* Of the sort page. */
unsigned sort_page_keys(const struct page *page);

struct page *page_create(const struct page_kind *kind);
void page_build(struct page *page, struct excerpt *excerpt);
void page_drop(struct page *page);
void page_destroy(struct page *page);

/* Returns whether the key is one that moves the cursor. */
bool page_move(struct page *page, int key);

/* Brings the cursor into `room` rows, and returns how many from `top` on are in sight. */
size_t page_scroll(struct page *page, size_t room);

/* Whether `text` holds what is searched for; always, if nothing is. */
bool page_matches(const struct page *page, const char *text);

/* Text for a terminal, caught in memory. It must not move between these two calls. */
struct sheet {
	struct terminal terminal;
	char *text;
	size_t size;
};

void sheet_open(struct sheet *sheet, unsigned width, unsigned height);

/* The caller frees the text. */
char *sheet_close(struct sheet *sheet);

/* Prints a table that is a line of titles and the rows in sight. `margins` has one for each line.
 */
void page_print_rows(const struct page *page, const struct terminal *terminal, char *table,
		     const struct string_list *margins);
