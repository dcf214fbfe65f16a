/* The HTML page around the flame graph. */
#include <inttypes.h>

#include "flame_graph.h"
#include "markup.h"

#define MOST_TABLE_ROWS 1000

static void print_element(FILE *out, const char *open, const char *text, const char *close)
{
	fputs(open, out);
	markup_print(out, text);
	fputs(close, out);
}

static void print_head(const struct flame_graph *graph, FILE *out)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	      "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
	      "<link rel=\"icon\" href=\"data:,\">\n",
	      out);
	print_element(out, "<title>", graph->title, " - armprof</title>\n");
	fprintf(out, "<style>\n%s%s</style>\n</head>\n", flame_style, page_style);
}

static void print_header(const struct flame_graph *graph, FILE *out)
{
	fputs("<header>\n<nav><a href=\"#functions\">Functions</a>"
	      "<a href=\"#cards\">Cards</a></nav>\n",
	      out);
	print_element(out, "<h1>", graph->title, "</h1>\n");
	print_element(out, "<p>", graph->summary, "</p>\n<ul id=\"warnings\">");
	array_for_each(warning, &graph->profile->recording->warnings) {
		AUTO_FREE char *message = warning_text(warning);

		print_element(out, "<li><b>", warning->code, "</b> ");
		print_element(out, "", message, "</li>\n");
	}
	fputs("</ul>\n</header>\n", out);
}

/* Without an old profile, this is the function's own weight. */
static uint64_t size_of_change(const struct flame_frame *frame)
{
	return MAX(frame->self_weight, frame->old_self_weight) -
	       MIN(frame->self_weight, frame->old_self_weight);
}

static int compare_rows(const void *left, const void *right)
{
	const struct flame_frame *a = *(const struct flame_frame *const *)left;
	const struct flame_frame *b = *(const struct flame_frame *const *)right;

	return COMPARE(size_of_change(b), size_of_change(a))
		       ?: COMPARE(b->weight, a->weight)
		       ?: text_compare(a->name, b->name) ?: COMPARE(a, b);
}

static void print_share(const struct flame_graph *graph, uint64_t weight, FILE *out)
{
	double percent = profile_percent(graph->profile, graph->options->event, weight);

	fprintf(out,
		"<td class=\"share\" data-value=\"%" PRIu64
		"\" style=\"--share:%.1f%%\">%.2f%%</td>",
		weight, percent, percent);
}

static void print_change(const struct flame_graph *graph, const struct flame_frame *frame,
			 FILE *out)
{
	uint64_t size = size_of_change(frame);
	bool less = frame->self_weight < frame->old_self_weight;

	fprintf(out, "<td data-value=\"%s%" PRIu64 "\">%s%s</td>", less ? "-" : "", size,
		less   ? "&minus;"
		: size ? "+"
		       : "",
		flame_format_weight(graph, size).text);
}

static void print_row(const struct flame_graph *graph, const struct flame_frame *frame, FILE *out)
{
	fputs("<tr>", out);
	if (graph->options->old)
		print_change(graph, frame, out);
	print_share(graph, frame->self_weight, out);
	print_share(graph, frame->weight, out);
	fprintf(out, "<td data-value=\"%" PRIu64 "\">%s</td>", frame->self_samples,
		format_count(frame->self_samples).text);
	fprintf(out, "<td class=\"name\"><i class=\"%s\" title=\"%s\"></i>",
		frame_kind_name(frame->kind), frame_kind_name(frame->kind));
	print_element(out, "<button>", frame->name, "</button></td>");
	print_element(out, "<td class=\"name\">", frame->module, "</td></tr>\n");
}

static int compare_totals(const void *left, const void *right)
{
	const struct flame_frame *a = *(const struct flame_frame *const *)left;
	const struct flame_frame *b = *(const struct flame_frame *const *)right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a, b);
}

static void print_functions(const struct flame_graph *graph, FILE *out)
{
	AUTO_ARRAY ARRAY(const struct flame_frame *) rows = {0};
	size_t half = MOST_TABLE_ROWS / 2;

	for (uint32_t i = 0; i < graph->frames.count; i++) {
		if (flame_frame(graph, i)->module)
			array_push(&rows, flame_frame(graph, i));
	}
	array_sort(&rows, compare_rows);
	fputs("<h2>Functions</h2>\n<p>Inlined functions have rows of their own. "
	      "Click a name to find it in the graph, or a heading to sort.",
	      out);
	if (rows.count > MOST_TABLE_ROWS) {
		/* Callers with little weight of their own must be there too, to sort by total. */
		qsort(rows.items + half, rows.count - half, sizeof(*rows.items), compare_totals);
		fprintf(out, " These are the %s heaviest of %s.",
			format_count(MOST_TABLE_ROWS).text, format_count(rows.count).text);
		rows.count = MOST_TABLE_ROWS;
		array_sort(&rows, compare_rows);
	}
	fprintf(out,
		"</p>\n<div class=\"scroll\"><table>\n<thead><tr>%s<th><button>Self</button></th>"
		"<th><button>Total</button></th><th><button>Samples</button></th>"
		"<th class=\"name wide\"><button>Function</button></th>"
		"<th class=\"name module\"><button>Module</button></th></tr></thead>\n<tbody>\n",
		graph->options->old ? "<th><button>Self change</button></th>" : "");
	array_for_each(row, &rows)
		print_row(graph, *row, out);
	fputs("</tbody></table></div>\n", out);
}

void flame_write_page(struct profile *profile, const struct flame_options *options, FILE *out)
{
	AUTO(flame_graph) *graph = flame_graph_create(profile, options);

	print_head(graph, out);
	fputs("<body>\n", out);
	print_header(graph, out);
	fputs("<main>\n<section>\n", out);
	flame_print_svg(graph, false, out);
	fputs("</section>\n<section id=\"functions\">\n", out);
	print_functions(graph, out);
	fputs("</section>\n<section id=\"cards\">\n", out);
	flame_print_heat(graph, out);
	fputs("</section>\n</main>\n", out);
	flame_print_data(graph, out);
	fprintf(out, "<script>\n%s</script>\n<script>\n%s</script>\n</body>\n</html>\n",
		flame_script, page_script);
}
