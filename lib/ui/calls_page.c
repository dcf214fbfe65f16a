/* The callers of a function, or its callees. */
#include <string.h>

#include "lib/output/text/table.h"
#include "page.h"
#include "profile/neighbours.h"

static uint64_t identity_of(const struct neighbour *neighbour)
{
	return hash_bytes(neighbour->node->name, strlen(neighbour->node->name), 0);
}

static void build(struct page *page, struct excerpt *excerpt)
{
	struct neighbours *found = page->state;
	const struct call_tree *tree = excerpt_tree(excerpt);

	*found = neighbours_of(tree, subject_find(excerpt, &page->subject),
			       page->kind == &callers_page);
	array_for_each(neighbour, &found->list) {
		if (!page_matches(page, neighbour->node->name))
			continue;
		if (page->has_moved && identity_of(neighbour) == page->selected)
			page->cursor = page->count;
		found->list.items[page->count++] = *neighbour;
	}
}

static void drop(struct page *page, bool is_closing)
{
	(void)is_closing;
	array_free(&((struct neighbours *)page->state)->list);
}

static const struct source_function *function_of(const struct excerpt *excerpt,
						 const struct neighbour *neighbour)
{
	return call_node_is_code(neighbour->node)
		       ? source_function(excerpt->view->functions, neighbour->node->scope)
		       : NULL;
}

static void add_row(struct table *table, const struct excerpt *excerpt,
		    const struct neighbours *found, const struct neighbour *neighbour)
{
	const struct source_function *function = function_of(excerpt, neighbour);
	double percent = profile_percent(excerpt->view, excerpt->event, neighbour->weight);

	table_add(table, style_of_percent(percent), "%.2f%%", percent);
	table_add(table, STYLE_PLAIN, "%.1f%%",
		  100 * (double)neighbour->weight / (double)MAX(found->inclusive, 1));
	table_add(table, STYLE_PLAIN, "%s",
		  function ? recording_module(excerpt->view->recording, function->module)->name
			   : "");
	table_add(table, function ? STYLE_PLAIN : STYLE_WARNING, "%s", neighbour->node->name)
		->suffix = function && function->is_inlined ? INLINED_MARK : "";
}

static void print_title(const struct page *page, const struct excerpt *excerpt,
			const struct terminal *terminal)
{
	const struct neighbours *found = page->state;
	AUTO_FREE char *shares =
		must_asprintf(": %.2f%% inclusive, %.2f%% self",
			      profile_percent(excerpt->view, excerpt->event, found->inclusive),
			      profile_percent(excerpt->view, excerpt->event, found->self));
	const char *start = page->kind == &callers_page ? "Callers of " : "Callees of ";
	AUTO_FREE char *label = text_escape(page->subject.label);
	size_t used = MIN(strlen(start) + strlen(shares), terminal->width / 2 + 5);
	AUTO_FREE char *name = shorten(label, terminal->width - used, SHORTEN_LABEL);

	fputs(start, terminal->out);
	terminal_put(terminal, STYLE_HEADING, name);
	fprintf(terminal->out, "%s\n", shares);
}

static const char *explain_absence(const struct page *page, const struct excerpt *excerpt)
{
	if (!((const struct neighbours *)page->state)->inclusive)
		return "It has no samples here.";
	if (!excerpt->stacks.complete && !excerpt->stacks.truncated)
		return "The samples have no call chains.";
	return *page->search ? "None matches." : "There are none.";
}

/* Under recursion, one sample has several callers or callees. */
static bool rows_overlap(const struct page *page)
{
	const struct neighbours *found = page->state;
	uint64_t sum = page->kind == &callers_page ? 0 : found->self;

	for (size_t i = 0; i < page->count; i++)
		sum += found->list.items[i].weight;
	return sum > found->inclusive;
}

static void draw(struct page *page, struct excerpt *excerpt, const struct terminal *terminal)
{
	const struct neighbours *found = page->state;
	AUTO_TABLE struct table table = {0};
	struct sheet sheet;

	print_title(page, excerpt, terminal);
	if (!page->count) {
		terminal_paragraph(terminal, STYLE_FAINT, "%s", explain_absence(page, excerpt));
		return;
	}
	table_add_column(&table, (struct column){"Of all", .aligns_right = true});
	table_add_column(&table, (struct column){"Of it", .aligns_right = true});
	table_add_column(&table, (struct column){"Module", false, SHORTEN_END, .comfortable = 16});
	table_add_column(&table,
			 (struct column){rows_overlap(page) ? "Function (recursive: shares overlap)"
							    : "Function",
					 false, SHORTEN_LABEL, .comfortable = 48});
	for (size_t i = 0, count = page_scroll(page, terminal->height - 2); i < count; i++)
		add_row(&table, excerpt, found, &found->list.items[page->top + i]);
	page->selected = identity_of(&found->list.items[page->cursor]);
	sheet_open(&sheet, terminal->width, terminal->height);
	table_print(&table, &sheet.terminal);

	AUTO_FREE char *text = sheet_close(&sheet);

	page_print_rows(page, terminal, text, NULL);
}

static const struct source_function *selected_function(struct page *page, struct excerpt *excerpt)
{
	const struct neighbours *found = page->state;

	return page->count ? function_of(excerpt, &found->list.items[page->cursor]) : NULL;
}

#define CALLS_PAGE(further)                                                                        \
	{                                                                                          \
		.hints = "Enter further " further "  c callers  e callees  a annotate  l lines  "  \
			 "/ search",                                                               \
		.state_size = sizeof(struct neighbours), .build = build, .drop = drop,             \
		.draw = draw, .function = selected_function,                                       \
	}

const struct page_kind callers_page = CALLS_PAGE("up"), callees_page = CALLS_PAGE("down");
