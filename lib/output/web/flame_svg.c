/* The graph as a plain picture. */
#include <string.h>

#include "base/text.h"
#include "flame_assets.h"
#include "flame_sums.h"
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

#define GRAPH_WIDTH (WIDTH - 2 * MARGIN)

/* A node that is wide enough to draw. */
struct box {
	uint32_t node, parent, depth;
	uint64_t weight;
	const char *name;
	double x;
	uint64_t placed, self; /* the weight of its children that are boxes, and its own */
};

struct picture {
	const struct flame_graph *graph;
	struct flame_amount *sums[SIDE_COUNT]; /* the old side's only in a comparison */
	double scale;
	ARRAY(struct box) boxes;
	uint32_t rows;
};

/* A parent comes before its children, and those heaviest first. */
static int compare_boxes(const void *left, const void *right)
{
	const struct box *a = left, *b = right;

	return COMPARE(!b->node, !a->node)
		       ?: COMPARE(a->parent, b->parent)
		       ?: COMPARE(b->weight, a->weight)
		       ?: strcmp(a->name, b->name) ?: COMPARE(a->node, b->node);
}

static void lay_out(struct picture *picture)
{
	const struct flame_graph *graph = picture->graph;
	const struct flame_amount *sums = picture->sums[SIDE_NEW];
	struct map by_node = {0};

	picture->scale = sums->weight ? (double)GRAPH_WIDTH / sums->weight : 0;
	for (uint32_t node = 0; node < graph->nodes.count; node++) {
		if (sums[node].weight * picture->scale >= NARROWEST)
			array_push(&picture->boxes,
				   (struct box){.node = node,
						.parent = flame_node(graph, node)->parent,
						.weight = sums[node].weight,
						.name = flame_frame_of(graph, node)->name});
	}
	array_sort(&picture->boxes, compare_boxes);
	array_for_each(box, &picture->boxes) {
		struct box *parent = map_get_pointer(&by_node, box->parent);

		if (parent) {
			box->depth = parent->depth + 1;
			box->x = parent->x + parent->placed * picture->scale;
			parent->placed += box->weight;
		}
		map_set_pointer(&by_node, box->node, box);
		picture->rows = MAX(picture->rows, box->depth + 2);
	}
	for (uint32_t i = 0; i < graph->rows[SIDE_NEW].count; i++) {
		const struct flame_row *row = flame_row(graph, SIDE_NEW, i);
		struct box *box = map_get_pointer(&by_node, row->node);

		if (box)
			box->self += row->weight;
	}
	map_free(&by_node, NULL);
}

/* The bytes in at most `count` characters of valid UTF-8. */
static size_t prefix_length(const char *text, size_t count)
{
	size_t length = 0;

	while (text[length] && count--)
		length += utf8_decode(text + length, NULL) ?: 1;
	return length;
}

/* The longest end of its name that fits, as assets/flame.mjs has it. */
static void print_label(const struct flame_frame *frame, double x, unsigned y, double width,
			FILE *out)
{
	AUTO_FREE char *label = text_escape(frame->name);
	const char *briefs[MOST_BRIEFS];
	size_t count = flame_frame_briefs(frame, briefs);
	double room = (width - 7) / CHARACTER_WIDTH;

	if (room < 3)
		return;
	for (size_t i = 0; i < count && label[prefix_length(label, (size_t)room)]; i++) {
		free(label);
		label = text_escape(briefs[i]);
	}

	bool is_cut = label[prefix_length(label, (size_t)room)] != '\0';

	if (is_cut)
		label[prefix_length(label, (size_t)room - 1)] = '\0';
	fprintf(out, "<text x=\"%.1f\" y=\"%u\">", x + 4, y + 13);
	markup_print(out, label);
	fprintf(out, "%s</text>", is_cut ? "&#8230;" : "");
}

static void print_rectangle(double x, uint32_t depth, double width, FILE *out)
{
	fprintf(out, "</title><rect x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%u\" rx=\"2\"/>", x,
		depth * ROW_HEIGHT, width - 0.5, ROW_HEIGHT - 1);
}

static void print_box(const struct picture *picture, const struct box *box, FILE *out)
{
	const struct flame_graph *graph = picture->graph;
	const struct flame_frame *frame = flame_frame_of(graph, box->node);
	struct flame_amount amount = picture->sums[SIDE_NEW][box->node];
	double width = box->weight * picture->scale;
	double narrow = (box->weight - box->placed - box->self) * picture->scale;

	if (graph->options->old)
		fprintf(out, "<g class=\"frame change%d\"><title>",
			flame_change_level(picture->sums[SIDE_OLD][box->node], amount));
	else
		fprintf(out, "<g class=\"frame %s shade%u\"><title>", frame_kind_name(frame->kind),
			flame_frame_shade(frame));
	markup_print(out, frame->name);
	fprintf(out, " (%s samples, %.2f%%)", format_count(amount.samples).text,
		profile_percent(graph->profile, graph->options->event, amount.weight));
	print_rectangle(box->x, box->depth, width, out);
	print_label(frame, box->x, box->depth * ROW_HEIGHT, width, out);
	fputs("</g>\n", out);
	if (narrow < NARROWEST)
		return;
	fputs("<g class=\"frame narrow\"><title>frames too narrow to draw", out);
	print_rectangle(box->x + box->placed * picture->scale, box->depth + 1, narrow, out);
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

	array_for_each(frame, &graph->frames.list)
		present |= 1U << frame->kind;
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
static unsigned print_heading(const struct flame_graph *graph, const char *summary, FILE *out)
{
	if (out) {
		fprintf(out, "<text class=\"title\" x=\"%d\" y=\"30\">", MARGIN);
		markup_print(out, flame_title(graph));
		fputs("</text>\n", out);
	}

	unsigned y = print_paragraph("summary", summary, 38, out);

	array_for_each(warning, &graph->profile->recording->warnings) {
		AUTO_FREE char *message = warning_text(warning);
		AUTO_FREE char *text = must_asprintf("%s: %s", warning->code, message);

		y = print_paragraph(warning_is_routine(warning) ? "note" : "warning", text, y, out);
	}
	return y;
}

static void print_picture(const struct picture *picture, FILE *out)
{
	const struct flame_graph *graph = picture->graph;
	AUTO_FREE char *summary = flame_summary(graph);
	unsigned top = print_heading(graph, summary, NULL);
	unsigned height = top + LEGEND_HEIGHT + picture->rows * ROW_HEIGHT + MARGIN;

	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
		"viewBox=\"0 0 %d %u\">\n<title>",
		WIDTH, height, WIDTH, height);
	markup_print(out, flame_title(graph));
	fprintf(out, "</title>\n<style>\n%s</style>\n", picture_style);
	fputs("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", out);
	print_heading(graph, summary, out);
	fprintf(out, "<g id=\"legend\" transform=\"translate(%u %u)\">\n", MARGIN, top);
	if (graph->options->old)
		print_change_legend(out);
	else
		print_kind_legend(graph, out);
	fprintf(out, "</g>\n<g transform=\"translate(%u %u)\">\n", MARGIN, top + LEGEND_HEIGHT);
	array_for_each(box, &picture->boxes)
		print_box(picture, box, out);
	fputs("</g>\n</svg>\n", out);
}

void flame_write_svg(struct profile *profile, const struct flame_options *options, FILE *out)
{
	AUTO(flame_graph) *graph = flame_graph_create(profile, options, false);
	AUTO_FREE struct flame_amount *new = flame_sum_nodes(graph, SIDE_NEW);
	AUTO_FREE struct flame_amount *old = options->old ? flame_sum_nodes(graph, SIDE_OLD) : NULL;
	struct picture picture = {graph, .sums = {[SIDE_OLD] = old, [SIDE_NEW] = new}};

	lay_out(&picture);
	print_picture(&picture, out);
	array_free(&picture.boxes);
}
