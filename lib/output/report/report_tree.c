/* A call tree as text. */
#include <inttypes.h>

#include "report_text.h"

#define INDENT 2
#define LEVELS_IN_A_PIPE 32
#define BESIDE_THE_INDENT 60 /* columns for the numbers, the module and a name */

/* Past the last level that there is room for, the depth is written out. */
static const char *indentation(struct arena *arena, uint32_t level, unsigned most_levels)
{
	if (level <= most_levels)
		return arena_printf(arena, "%*s", (int)level * INDENT, "");
	return arena_printf(arena, "%*" PRIu32 ": ", (int)most_levels * INDENT, level);
}

static void add_node(struct table *table, const struct report *report,
		     const struct report_section *section, const struct call_node *node)
{
	double share = profile_percent(report->profile, section->event, node->weight);
	double self = profile_percent(report->profile, section->event, node->self_weight);

	if (report->options.view == VIEW_CALLEES) {
		table_add(table, node->parent ? STYLE_PLAIN : style_of_percent(share), "%.2f%%",
			  share);
		add_kept_share(table, report->profile, section->event, node->weight);
		table_add_empty(table);
		return;
	}
	table_add(table, STYLE_PLAIN, "%.2f%%", share);
	add_kept_share(table, report->profile, section->event, node->weight);
	if (node->self_samples)
		table_add(table, style_of_percent(self), "%.2f%%", self);
	else
		table_add_empty(table);
}

void print_tree(const struct terminal *terminal, const struct report *report,
		const struct report_section *section)
{
	const struct profile *profile = report->profile;
	bool is_bottom_up = report->options.view == VIEW_CALLEES;
	unsigned most_levels =
		terminal->is_terminal
			? (MAX(terminal->width, BESIDE_THE_INDENT + 8) - BESIDE_THE_INDENT) / INDENT
			: LEVELS_IN_A_PIPE;
	AUTO_MODULE_LABELS struct module_labels labels = module_labels_create(profile);
	AUTO_TABLE struct table table = {0};

	table_add_column(&table, (struct column){is_bottom_up ? "Percent" : "Inclusive",
						 .aligns_right = true});
	table_add_column(&table, (struct column){KEPT_TITLE, .aligns_right = true});
	table_add_column(&table, (struct column){"Self", .aligns_right = true});
	table_add_column(&table, (struct column){"Module", false, SHORTEN_END, .comfortable = 10});
	table_add_column(&table, (struct column){is_bottom_up ? "Function, and its callers"
							      : "Function, and those it calls",
						 false, SHORTEN_LABEL, .comfortable = 200});
	for (uint32_t index = 0; (index = call_tree_next(section->tree, index, true));) {
		const struct call_node *node = call_tree_node(section->tree, index);

		add_node(&table, report, section, node);
		if (call_node_is_code(node))
			table_add(&table, STYLE_PLAIN, "%s",
				  labels.by_module[symbolizer_symbol(profile->symbolizer,
								     node->symbol)
							   ->module]);
		else
			table_add_empty(&table);
		struct cell *cell =
			table_add(&table, call_node_is_code(node) ? STYLE_PLAIN : STYLE_WARNING,
				  "%s", node->name);

		cell->prefix = indentation(&table.arena, node->depth - 1, most_levels);
		cell->suffix = node->is_recursive	    ? " (recursive)"
			       : node->kind == NODE_INLINED ? INLINED_MARK
							    : "";
	}
	table_print(&table, terminal);
}
