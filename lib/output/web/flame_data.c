/* The whole tree, for assets/flame.js. */
#include <inttypes.h>

#include "flame_graph.h"
#include "output/json.h"

/* XML parsers refuse a very long text, so the nodes come in pieces. */
#define NODES_PER_PIECE 50000

static void put_text(struct json *json, const char *text)
{
	AUTO_FREE char *printable = text ? text_escape(text) : NULL;

	json_string(json, NULL, printable);
}

static void print_frames(const struct flame_graph *graph, FILE *out)
{
	uint32_t event = graph->options->event;
	struct json json = {.out = out, .in_markup = true};

	fputs("<script type=\"application/json\" id=\"profile\">", out);
	json_begin_object(&json, NULL);
	json_bool(&json, "isTime", graph->profile->recording->events.items[event].counts_ns);
	json_bool(&json, "isDiff", graph->options->old != NULL);
	json_unsigned(&json, "total", graph->profile->totals.items[event].weight);
	json_begin_array(&json, "frames");
	for (uint32_t i = 0; i < graph->frames.count; i++) {
		const struct flame_frame *frame = flame_frame(graph, i);
		AUTO_FREE char *brief = flame_brief_name(frame);

		json_begin_array(&json, NULL);
		put_text(&json, frame->name);
		put_text(&json, frame->module);
		json_string(&json, NULL, frame_kind_name(frame->kind));
		json_unsigned(&json, NULL, frame->shade);
		if (strcmp(brief, frame->name) != 0)
			json_string(&json, NULL, brief);
		json_end_array(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
	fputs("</script>\n", out);
}

/* Depth first: depth, frame, own samples, own weight, and if comparing old weight and level. */
static void print_node(const struct flame_graph *graph, uint32_t index, FILE *out)
{
	const struct call_node *node = call_tree_node(graph->tree, index);

	fprintf(out, "%" PRIu32 ",%" PRIu32 ",%" PRIu64 ",%" PRIu64, node->depth,
		graph->frame_of[index], node->self_samples, node->self_weight);
	if (graph->options->old)
		fprintf(out, ",%" PRIu64 ",%d", flame_old_weight(graph, index),
			flame_change_level(graph, index));
}

void flame_print_data(const struct flame_graph *graph, FILE *out)
{
	uint32_t index = 0;

	print_frames(graph, out);
	do {
		size_t count = 0;

		fputs("<script type=\"application/json\" class=\"nodes\">", out);
		do {
			fputc(count ? ',' : '[', out);
			print_node(graph, index, out);
			index = call_tree_next(graph->tree, index, true);
		} while (index && ++count < NODES_PER_PIECE);
		fputs("]</script>\n", out);
	} while (index);
}
