/* The graph as it looks without scripts. assets/flame.js redraws it to the same rules. */
#include <string.h>

#include "flame_graph.h"
#include "markup.h"

/* In pixels. */
#define WIDTH 1200
#define MARGIN 16
#define ROW_HEIGHT 18
#define LINE_HEIGHT 18
#define LEGEND_HEIGHT 38
#define NARROWEST 1.5
#define CHARACTER_WIDTH 6.7

#define HEADING_COLUMNS 170

struct box {
	uint32_t node; /* with `is_run`, the first of several that are too narrow to draw */
	bool is_run;
	double x, width;
};

struct boxes {
	struct box *items;
	size_t count, capacity;
};

/* Children come heaviest first, so those that are too narrow are one run at the end. */
static void lay_out(const struct call_tree *tree, double width, struct boxes *boxes)
{
	uint64_t total = call_tree_node(tree, 0)->weight;

	if (total)
		array_push(boxes, (struct box){.width = width});
	for (size_t i = 0; i < boxes->count; i++) {
		const struct box box = boxes->items[i];
		const struct call_node *parent = call_tree_node(tree, box.node);
		double scale = width / total, x = box.x;
		double end = box.x + (parent->weight - parent->self_weight) * scale;

		for (uint32_t child = box.is_run ? 0 : parent->first_child; child;) {
			const struct call_node *node = call_tree_node(tree, child);

			if (node->weight * scale < NARROWEST) {
				if (end - x >= NARROWEST)
					array_push(boxes, (struct box){child, true, x, end - x});
				break;
			}
			array_push(boxes, (struct box){child, false, x, node->weight * scale});
			x += node->weight * scale;
			child = node->next_sibling;
		}
	}
}

/* The bytes in at most `count` characters of valid UTF-8. */
static size_t prefix_length(const char *text, size_t count)
{
	size_t length = 0;

	while (text[length] && count--)
		length += utf8_decode(text + length, NULL) ?: 1;
	return length;
}

static void print_label(const struct flame_frame *frame, double x, unsigned y, double width,
			FILE *out)
{
	AUTO_FREE char *label = text_escape(frame->name);
	double room = (width - 7) / CHARACTER_WIDTH;

	if (room < 3)
		return;
	if (label[prefix_length(label, (size_t)room)]) {
		free(label);
		label = flame_brief_name(frame);
	}

	bool is_cut = label[prefix_length(label, (size_t)room)] != '\0';

	if (is_cut)
		label[prefix_length(label, (size_t)room - 1)] = '\0';
	fprintf(out, "<text x=\"%.1f\" y=\"%u\">", x + 4, y + 13);
	markup_print(out, label);
	fprintf(out, "%s</text>", is_cut ? "&#8230;" : "");
}

static void print_box(const struct flame_graph *graph, const struct box *box, FILE *out)
{
	const struct call_node *node = call_tree_node(graph->tree, box->node);
	const struct flame_frame *frame = flame_frame(graph, graph->frame_of[box->node]);
	unsigned y = node->depth * ROW_HEIGHT;

	if (box->is_run) {
		fputs("<g class=\"frame narrow\"><title>frames too narrow to draw", out);
	} else {
		if (graph->options->old)
			fprintf(out, "<g class=\"frame change%d\"><title>",
				flame_change_level(graph, box->node));
		else
			fprintf(out, "<g class=\"frame %s shade%u\"><title>",
				frame_kind_name(frame->kind), frame->shade);
		markup_print(out, frame->name);
		fprintf(out, " (%s samples, %.2f%%)", format_count(node->samples).text,
			profile_percent(graph->profile, graph->options->event, node->weight));
	}
	fprintf(out, "</title><rect x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%u\" rx=\"2\"/>",
		box->x, y, box->width - 0.5, ROW_HEIGHT - 1);
	if (!box->is_run)
		print_label(frame, box->x, y, box->width, out);
	fputs("</g>\n", out);
}

/* Returns where the next one goes. */
static unsigned print_swatch(const char *class, const char *label, unsigned x, FILE *out)
{
	fprintf(out,
		"<g class=\"%s\"><rect x=\"%u\" y=\"10\" width=\"14\" height=\"14\" rx=\"3\"/>"
		"<text x=\"%u\" y=\"21\">%s</text></g>\n",
		class, x, x + 19, label);
	return x + (*label ? 34 + strlen(label) * 13 / 2 : 15);
}

static void print_change_legend(FILE *out)
{
	static const char *const swatches[][2] = {{"change-4", ""},
						  {"change-3", ""},
						  {"change-2", ""},
						  {"change-1", "less"},
						  {"change0", "within noise"},
						  {"change1", ""},
						  {"change2", ""},
						  {"change3", ""},
						  {"change4", "more"}};

	for (unsigned i = 0, x = 0; i < COUNT_OF(swatches); i++)
		x = print_swatch(swatches[i][0], swatches[i][1], x, out);
}

static void print_kind_legend(const struct flame_graph *graph, FILE *out)
{
	unsigned present = 1U << FRAME_PROGRAM | 1U << FRAME_LIBRARY | 1U << FRAME_KERNEL |
			   1U << FRAME_INLINED;

	for (uint32_t i = 0; i < graph->frames.count; i++)
		present |= 1U << flame_frame(graph, i)->kind;
	for (unsigned kind = 0, x = 0; kind < FRAME_THREAD; kind++) {
		if (present & 1U << kind)
			x = print_swatch(frame_kind_name(kind), frame_kind_name(kind), x, out);
	}
}

/* Wraps at spaces, and returns the y below it. Without `out`, only measures. */
static unsigned print_paragraph(const char *class, const char *text, unsigned y, FILE *out)
{
	AUTO_FREE char *printable = text_escape(text);

	for (const char *rest = printable; *rest; y += LINE_HEIGHT) {
		size_t length = prefix_length(rest, HEADING_COLUMNS);
		const char *space = rest[length] ? memrchr(rest, ' ', length) : NULL;
		AUTO_FREE char *line = must_strndup(rest, space ? space + 1 - rest : (long)length);

		rest += strlen(line);
		if (!out)
			continue;
		fprintf(out, "<text class=\"%s\" x=\"%d\" y=\"%u\">", class, MARGIN, y + 14);
		markup_print(out, line);
		fputs("</text>\n", out);
	}
	return y;
}

/* Returns its height. Without `out`, only measures. */
static unsigned print_heading(const struct flame_graph *graph, FILE *out)
{
	if (out) {
		fprintf(out, "<text class=\"title\" x=\"%d\" y=\"30\">", MARGIN);
		markup_print(out, graph->title);
		fputs("</text>\n", out);
	}

	unsigned y = print_paragraph("summary", graph->summary, 38, out);

	array_for_each(warning, &graph->profile->recording->warnings) {
		AUTO_FREE char *message = warning_text(warning);
		AUTO_FREE char *text = must_asprintf("%s: %s", warning->code, message);

		y = print_paragraph("warning", text, y, out);
	}
	return y;
}

void flame_print_svg(const struct flame_graph *graph, bool alone, FILE *out)
{
	AUTO_ARRAY struct boxes boxes = {0};
	unsigned margin = alone ? MARGIN : 0, top = alone ? print_heading(graph, NULL) : 0;

	lay_out(graph->tree, WIDTH - 2 * margin, &boxes);

	unsigned rows =
		boxes.count ? call_tree_node(graph->tree, array_last(&boxes)->node)->depth + 1 : 0;

	fprintf(out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" id=\"flame\" width=\"%d\" "
		"height=\"%u\">\n",
		WIDTH, top + LEGEND_HEIGHT + rows * ROW_HEIGHT + MARGIN);
	if (alone) {
		fputs("<title>", out);
		markup_print(out, graph->title);
		fprintf(out, "</title>\n<style><![CDATA[\n%s]]></style>\n", flame_style);
		fputs("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", out);
		print_heading(graph, out);
	}
	fprintf(out, "<g id=\"legend\" transform=\"translate(%u %u)\">\n", margin, top);
	if (graph->options->old)
		print_change_legend(out);
	else
		print_kind_legend(graph, out);
	fprintf(out, "</g>\n<g id=\"frames\" transform=\"translate(%u %u)\">\n", margin,
		top + LEGEND_HEIGHT);
	array_for_each(box, &boxes)
		print_box(graph, box, out);
	fputs("</g>\n", out);
	if (alone) {
		flame_print_data(graph, out);
		fprintf(out, "<script><![CDATA[\n%s]]></script>\n", flame_script);
	}
	fputs("</svg>\n", out);
}

void flame_write_svg(struct profile *profile, const struct flame_options *options, FILE *out)
{
	AUTO(flame_graph) *graph = flame_graph_create(profile, options);

	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
	flame_print_svg(graph, true, out);
}
