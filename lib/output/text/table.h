/* Aligned columns of anyone's text, fitted to a width. A zeroed table is empty. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "output/terminal.h"
#include "shorten.h"

struct column {
	const char *title;
	bool aligns_right;
	enum shortening shortening;
	unsigned comfortable; /* it gets no narrower while there is a column to drop */
	unsigned drop_rank;   /* 0 is never dropped for lack of room; the highest goes first */
	bool is_essential;    /* it goes only if squeezing the others is not enough */
	size_t width;	      /* set by table_print(); 0 if it is left out */
};

struct cell {
	const char *prefix, *text, *suffix; /* only `text` is shortened */
	enum style style;
	const char *short_suffix; /* if not NULL, it takes the place of a suffix that lacks room */
};

struct table {
	ARRAY(struct column) columns;
	ARRAY(struct cell) cells;
	struct arena arena;
	size_t spacing; /* set by table_print() */
};

/* All columns come before the first cell. One whose cells are all empty is left out. */
void table_add_column(struct table *table, struct column column);

/* Cells fill the rows from left to right. The result lasts until the next cell is added. */
PRINTF_LIKE(3)
struct cell *table_add(struct table *table, enum style style, const char *format, ...);
void table_add_empty(struct table *table);

/* A pipe gets every column and every cell whole, unless it has a `table_width`. */
void table_print(struct table *table, const struct terminal *terminal);

void table_free(struct table *table);
#define AUTO_TABLE __attribute__((cleanup(table_free)))
