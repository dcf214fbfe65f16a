/* A flame graph in text, with the root at the top. */
#include <math.h>
#include <string.h>

#include "lib/output/text/shorten.h"
#include "page.h"

#define NARROWEST_SELECTED 3

struct flame_box {
	uint32_t node;
	double start; /* in columns, before rounding */
	unsigned from, to;
};

struct flame_state {
	/* These last from one view to the next. */
	ARRAY(char *) path; /* the names that lead to the selected node */
	uint32_t zoom_depth;
	bool has_begun;

	const struct call_tree *tree;
	uint32_t selected;
	ARRAY(struct flame_box) boxes; /* by depth, and then from the left */
};

static const struct call_node *node_of(const struct flame_state *flame, uint32_t index)
{
	return call_tree_node(flame->tree, index);
}

static void forget_path(struct flame_state *flame)
{
	array_for_each(name, &flame->path)
		free(*name);
	array_free(&flame->path);
}

static void select_node(struct flame_state *flame, uint32_t index)
{
	forget_path(flame);
	flame->selected = index;
	array_extend(&flame->path, node_of(flame, index)->depth);
	for (size_t depth = flame->path.count; depth--; index = node_of(flame, index)->parent)
		flame->path.items[depth] = must_strdup(node_of(flame, index)->name);
}

/* As far as this view has it. */
static uint32_t follow_path(const struct flame_state *flame)
{
	uint32_t index = 0;

	array_for_each(name, &flame->path) {
		uint32_t child = node_of(flame, index)->first_child;

		while (child && strcmp(node_of(flame, child)->name, *name) != 0)
			child = node_of(flame, child)->next_sibling;
		if (!child)
			break;
		index = child;
	}
	return index;
}

static uint32_t ancestor(const struct flame_state *flame, uint32_t index, uint32_t depth)
{
	while (node_of(flame, index)->depth > depth)
		index = node_of(flame, index)->parent;
	return index;
}

/* Zooms in as far as it takes to see the selected node. */
static void lay_out(struct flame_state *flame, unsigned width)
{
	const struct call_node *selected = node_of(flame, flame->selected);
	uint32_t depth = MIN(flame->zoom_depth, selected->depth);
	uint32_t zoomed = ancestor(flame, flame->selected, depth);

	while ((double)selected->weight * width <
	       (double)node_of(flame, zoomed)->weight * NARROWEST_SELECTED)
		zoomed = ancestor(flame, flame->selected, flame->zoom_depth = ++depth);

	double scale = (double)width / (double)MAX(node_of(flame, zoomed)->weight, 1);

	flame->boxes.count = 0;
	for (uint32_t level = 0; level <= depth; level++)
		array_push(&flame->boxes,
			   (struct flame_box){ancestor(flame, zoomed, level), .to = width});
	for (size_t i = depth; i < flame->boxes.count; i++) {
		double start = flame->boxes.items[i].start;

		for (uint32_t child = node_of(flame, flame->boxes.items[i].node)->first_child;
		     child; child = node_of(flame, child)->next_sibling) {
			double end = start + (double)node_of(flame, child)->weight * scale;

			if (end - start < 1)
				break;
			array_push(&flame->boxes,
				   (struct flame_box){child, start, lround(start), lround(end)});
			start = end;
		}
	}
}

/* The heaviest of a function, or else of the matches that come after `after` in that order. */
static uint32_t find_heaviest(const struct page *page, uint32_t function, uint32_t after)
{
	const struct flame_state *flame = page->state;
	uint64_t limit = node_of(flame, after)->weight;
	uint32_t best = 0;

	for (uint32_t index = 1; index < flame->tree->nodes.count; index++) {
		const struct call_node *node = node_of(flame, index);

		if ((best && node->weight <= node_of(flame, best)->weight) ||
		    node->weight > limit || (node->weight == limit && index <= after))
			continue;
		if (*page->search ? page_matches(page, node->name)
				  : call_node_is_code(node) && node->scope == function)
			best = index;
	}
	return best;
}

static void build(struct page *page, struct excerpt *excerpt)
{
	struct flame_state *flame = page->state;

	flame->tree = excerpt_tree(excerpt);
	flame->selected = follow_path(flame);
	if (!flame->has_begun && page->subject.name)
		select_node(flame, find_heaviest(page, subject_find(excerpt, &page->subject), 0));
	flame->has_begun = true;
	page->count = 1; /* until it is laid out */
}

static void drop(struct page *page, bool is_closing)
{
	struct flame_state *flame = page->state;

	array_free(&flame->boxes);
	if (is_closing)
		forget_path(flame);
}

static void find(struct page *page, struct excerpt *excerpt, bool next)
{
	struct flame_state *flame = page->state;
	uint32_t found = find_heaviest(page, UINT32_MAX, next ? flame->selected : 0)
				 ?: find_heaviest(page, UINT32_MAX, 0);

	(void)excerpt;
	if (!found)
		return;
	select_node(flame, found);
	flame->zoom_depth = 0;
}

/* As in the page that `flame` writes: warm for user code, and others for the rest. */
static const char *look_of(const struct page *page, const struct excerpt *excerpt, uint32_t index)
{
	const struct flame_state *flame = page->state;
	const struct call_node *node = node_of(flame, index);
	bool is_match = index && *page->search && page_matches(page, node->name);

	if (index == flame->selected)
		return "\033[1m" SCREEN_REVERSE;
	if (!screen_traits().has_colour)
		return is_match ? "\033[1m" : "";
	if (is_match)
		return "\033[35m" SCREEN_REVERSE;
	if (!call_node_is_code(node))
		return "\033[34m" SCREEN_REVERSE;

	uint32_t module = source_function(excerpt->view->functions, node->scope)->module;

	return module_is_kernel(recording_module(excerpt->view->recording, module))
		       ? "\033[36m" SCREEN_REVERSE
		       : "\033[33m" SCREEN_REVERSE;
}

static void print_box(const struct page *page, const struct excerpt *excerpt,
		      const struct flame_box *box, FILE *out)
{
	struct screen_traits traits = screen_traits();
	bool has_end = !traits.has_colour && box->to - box->from > 1;
	size_t room = box->to - box->from - 1 - has_end;
	AUTO_FREE char *name =
		text_escape(box->node ? node_of(page->state, box->node)->name : "all");
	AUTO_FREE char *label = room > 3 ? shorten(name, room, SHORTEN_END) : must_strdup("");

	fprintf(out, "%s%s%s%*s%s\033[0m", look_of(page, excerpt, box->node),
		has_end					  ? "["
		: traits.has_colour && traits.has_unicode ? "▏"
							  : "|",
		label, (int)(room - MIN(room, text_width(label))), "", has_end ? "]" : "");
}

static void print_selected(const struct flame_state *flame, const struct excerpt *excerpt,
			   const struct terminal *terminal)
{
	const struct call_node *node = node_of(flame, flame->selected);

	fprintf(terminal->out, "%.2f%% inclusive, %.2f%% self: ",
		profile_percent(excerpt->view, excerpt->event, node->weight),
		profile_percent(excerpt->view, excerpt->event, node->self_weight));
	terminal_style(terminal, STYLE_HEADING);
	text_print(terminal->out, flame->selected ? node->name : "all");
	terminal_style(terminal, STYLE_PLAIN);
	if (call_node_is_code(node)) {
		uint32_t module = source_function(excerpt->view->functions, node->scope)->module;

		fputs(" in ", terminal->out);
		text_print(terminal->out, recording_module(excerpt->view->recording, module)->name);
	}
	fputc('\n', terminal->out);
}

static void draw(struct page *page, struct excerpt *excerpt, const struct terminal *terminal)
{
	struct flame_state *flame = page->state;

	lay_out(flame, terminal->width);
	print_selected(flame, excerpt, terminal);
	page->cursor = node_of(flame, flame->selected)->depth;
	page->count = node_of(flame, array_last(&flame->boxes)->node)->depth + 1;

	size_t count = page_scroll(page, terminal->height - 1);

	for (size_t depth = page->top; depth < page->top + count; depth++) {
		unsigned column = 0;

		array_for_each(box, &flame->boxes) {
			if (node_of(flame, box->node)->depth != depth)
				continue;
			fprintf(terminal->out, "%*s", (int)(box->from - MIN(column, box->from)),
				"");
			print_box(page, excerpt, box, terminal->out);
			column = box->to;
		}
		fputc('\n', terminal->out);
	}
}

static uint32_t beside(struct flame_state *flame, bool is_right)
{
	lay_out(flame, screen_traits().width);
	for (size_t i = 1; i < flame->boxes.count; i++) {
		uint32_t left = flame->boxes.items[i - 1].node, right = flame->boxes.items[i].node;

		if (node_of(flame, left)->depth == node_of(flame, right)->depth &&
		    flame->selected == (is_right ? left : right))
			return is_right ? right : left;
	}
	return (is_right ? node_of(flame, flame->selected)->next_sibling : 0) ?: flame->selected;
}

static bool press(struct page *page, struct excerpt *excerpt, int key)
{
	struct flame_state *flame = page->state;
	const struct call_node *node = node_of(flame, flame->selected);

	(void)excerpt;
	if (key == PRESS_UP || key == PRESS_HOME)
		select_node(flame, key == PRESS_UP ? node->parent : 0);
	else if (key == PRESS_DOWN)
		select_node(flame, node->first_child ?: flame->selected);
	else if (key == PRESS_LEFT || key == PRESS_RIGHT)
		select_node(flame, beside(flame, key == PRESS_RIGHT));
	else if (key == PRESS_ENTER)
		flame->zoom_depth = node->depth;
	else if (key == PRESS_ESCAPE && flame->zoom_depth)
		select_node(flame, ancestor(flame, flame->selected, flame->zoom_depth));
	else
		return false;
	flame->zoom_depth = MIN(flame->zoom_depth, node_of(flame, flame->selected)->depth);
	if (key != PRESS_ESCAPE)
		return true;
	/* Out to where the whole graph has room for the selected box. */
	while ((double)node_of(flame, flame->selected)->weight * screen_traits().width <
	       (double)node_of(flame, 0)->weight * NARROWEST_SELECTED)
		select_node(flame, node_of(flame, flame->selected)->parent);
	flame->zoom_depth = 0;
	return true;
}

static const struct source_function *selected_function(struct page *page, struct excerpt *excerpt)
{
	const struct flame_state *flame = page->state;
	const struct call_node *node = node_of(flame, flame->selected);

	return call_node_is_code(node) ? source_function(excerpt->view->functions, node->scope)
				       : NULL;
}

const struct page_kind flame_page = {
	.hints = "Arrows move  Enter zoom  c callers  e callees  a annotate  / search  n next",
	.state_size = sizeof(struct flame_state),
	.build = build,
	.drop = drop,
	.draw = draw,
	.function = selected_function,
	.press = press,
	.find = find,
};
