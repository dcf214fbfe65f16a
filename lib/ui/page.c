#include "page.h"

#include <string.h>

struct page *page_create(const struct page_kind *kind)
{
	struct page *page = NEW(struct page);

	page->kind = kind;
	page->state = must_calloc(1, kind->state_size + 1);
	return page;
}

void page_build(struct page *page, struct excerpt *excerpt)
{
	if (!page->is_built && page->kind->build)
		page->kind->build(page, excerpt);
	page->is_built = true;
	page->cursor = MIN(page->cursor, page->count ? page->count - 1 : 0);
}

void page_drop(struct page *page)
{
	if (page->kind->drop)
		page->kind->drop(page, false);
	page->is_built = false;
	page->count = 0;
}

void page_destroy(struct page *page)
{
	if (page->kind->drop)
		page->kind->drop(page, true);
	subject_free(&page->subject);
	free(page->state);
	free(page);
}

bool page_move(struct page *page, int key)
{
	size_t last = page->count ? page->count - 1 : 0, leap = MAX(page->rows_in_sight, 1);

	if (key == PRESS_UP) {
		page->cursor -= page->cursor > 0;
	} else if (key == PRESS_DOWN) {
		page->cursor += page->cursor < last;
	} else if (key == PRESS_PAGE_UP) {
		page->cursor -= MIN(leap, page->cursor);
		page->top -= MIN(leap, page->top);
	} else if (key == PRESS_PAGE_DOWN) {
		page->cursor = MIN(page->cursor + leap, last);
		page->top += leap;
	} else if (key == PRESS_HOME || key == PRESS_END) {
		page->cursor = key == PRESS_END ? last : 0;
	} else {
		return false;
	}
	page->has_moved = key != PRESS_HOME;
	return true;
}

size_t page_scroll(struct page *page, size_t room)
{
	page->rows_in_sight = room = MAX(room, 1);
	page->top = MIN(page->top, MIN(page->cursor, page->count - MIN(room, page->count)));
	if (page->cursor >= page->top + room)
		page->top = page->cursor - room + 1;
	return MIN(room, page->count - page->top);
}

bool page_matches(const struct page *page, const char *text)
{
	return !*page->search || (text && strcasestr(text, page->search));
}

void sheet_open(struct sheet *sheet, unsigned width, unsigned height)
{
	*sheet = (struct sheet){
		.terminal = {
			.is_terminal = true, .colour = true, .width = width, .height = height}};
	sheet->terminal.out = open_memstream(&sheet->text, &sheet->size);
	if (!sheet->terminal.out)
		memory_exhausted();
}

char *sheet_close(struct sheet *sheet)
{
	if (fclose(sheet->terminal.out))
		memory_exhausted();
	return sheet->text;
}

void page_print_rows(const struct page *page, const struct terminal *terminal, char *table,
		     const struct string_list *margins)
{
	size_t index = 0;

	for (char *line; (line = strsep(&table, "\n")) && table; index++)
		fprintf(terminal->out, "%s%s%s\n",
			index == page->cursor - page->top + 1 ? SCREEN_SELECTED : "",
			margins && index < margins->count ? margins->items[index] : "", line);
}
