#include "table.h"

#include <string.h>

#include "base/text.h"

#define SPACING 2
#define SQUEEZED_SPACING 1
#define NARROWEST 10

void table_add_column(struct table *table, struct column column)
{
	AUTO_FREE char *title = text_escape(column.title);

	column.title = arena_string(&table->arena, title, strlen(title));
	array_push(&table->columns, column);
}

struct cell *table_add(struct table *table, enum style style, const char *format, ...)
{
	AUTO_FREE char *raw = FORMAT_ARGUMENTS(format);
	AUTO_FREE char *text = text_escape(raw);

	array_push(&table->cells, (struct cell){"", arena_string(&table->arena, text, strlen(text)),
						"", .style = style});
	return array_last(&table->cells);
}

void table_add_empty(struct table *table)
{
	array_push(&table->cells, (struct cell){"", "", "", .style = STYLE_PLAIN});
}

static size_t frame_width(const struct cell *cell)
{
	return strlen(cell->prefix) + text_width(cell->suffix);
}

static void measure(struct table *table)
{
	for (size_t i = 0; i < table->cells.count; i++) {
		const struct cell *cell = &table->cells.items[i];
		struct column *column = &table->columns.items[i % table->columns.count];
		size_t width = frame_width(cell) + text_width(cell->text);

		column->width = MAX(column->width, width);
	}
	array_for_each(column, &table->columns)
		if (column->width)
			column->width = MAX(column->width, text_width(column->title));
}

/* The table's width with no column wider than is comfortable, or if squeezed than half of that. */
static size_t least_width(const struct table *table, bool is_squeezed)
{
	size_t total = 0, spacing = is_squeezed ? SQUEEZED_SPACING : SPACING;

	array_for_each(column, &table->columns) {
		size_t most = MAX(column->comfortable / (is_squeezed ? 2 : 1), NARROWEST);

		if (column->width)
			total += (total ? spacing : 0) +
				 (column->shortening ? MIN(column->width, most) : column->width);
	}
	return total;
}

/* Drops columns, the highest rank first, until the others can be read. */
static void choose_columns(struct table *table, size_t width)
{
	while (least_width(table, false) > width) {
		struct column *victim = NULL;

		array_for_each(column, &table->columns)
			if (column->width && column->drop_rank >= (victim ? victim->drop_rank : 1))
				victim = column;
		if (!victim)
			return;
		if (victim->is_essential && least_width(table, true) <= width) {
			table->spacing = SQUEEZED_SPACING;
			return;
		}
		victim->width = 0;
	}
}

/* Takes one character from the column that has most to spare. */
static bool shrink_column(struct table *table)
{
	struct column *victim = NULL;

	array_for_each(column, &table->columns)
		if (column->shortening && column->width > MAX(NARROWEST, strlen(column->title)) &&
		    (!victim ||
		     column->width * victim->comfortable > victim->width * column->comfortable))
			victim = column;
	if (victim)
		victim->width--;
	return victim;
}

static void fit(struct table *table, size_t width)
{
	size_t total = 0;

	choose_columns(table, width);
	array_for_each(column, &table->columns)
		if (column->width)
			total += column->width + (total ? table->spacing : 0);
	while (total > width && shrink_column(table))
		total--;
}

/* `owed` counts the spaces before the next text, so that no line ends in any. */
static void print_cell(const struct terminal *terminal, const struct column *column,
		       const struct cell *whole, size_t *owed)
{
	struct cell fitted = *whole, *cell = &fitted;

	if (cell->short_suffix && frame_width(cell) + text_width(cell->text) > column->width)
		cell->suffix = cell->short_suffix;

	size_t frame = frame_width(cell);
	AUTO_FREE char *text =
		shorten(cell->text, column->width - MIN(frame, column->width), column->shortening);
	size_t used = frame + text_width(text), padding = column->width - MIN(used, column->width);

	if (!used) {
		*owed += column->width;
		return;
	}
	fprintf(terminal->out, "%*s%s", (int)(*owed + (column->aligns_right ? padding : 0)), "",
		cell->prefix);
	terminal_put(terminal, cell->style, text);
	if (*cell->suffix)
		terminal_put(terminal, STYLE_FAINT, cell->suffix);
	*owed = column->aligns_right ? 0 : padding;
}

/* Without `cells`, prints the titles. */
static void print_row(const struct table *table, const struct terminal *terminal,
		      const struct cell *cells)
{
	size_t owed = 0;

	for (size_t i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];
		struct cell title = {"", column->title, "", .style = STYLE_HEADING};

		if (!column->width)
			continue;
		print_cell(terminal, column, cells ? &cells[i] : &title, &owed);
		owed += table->spacing;
	}
	fputc('\n', terminal->out);
}

void table_print(struct table *table, const struct terminal *terminal)
{
	if (!table->cells.count)
		return;
	measure(table);
	table->spacing = SPACING;
	if (terminal->is_terminal || terminal->table_width)
		fit(table, terminal->is_terminal ? terminal->width : terminal->table_width);
	print_row(table, terminal, NULL);
	for (size_t i = 0; i < table->cells.count; i += table->columns.count)
		print_row(table, terminal, &table->cells.items[i]);
}

void table_free(struct table *table)
{
	array_free(&table->columns);
	array_free(&table->cells);
	arena_free(&table->arena);
}
