#include "page_data.h"

#include "lib/output/annotate/source_files.h"
#include "markup.h"
#include "page_cards.h"

/* Lines with less than this part of the weight go without their text. */
#define LEAST_SHOWN_LINE 2000
#define LONGEST_SOURCE_LINE 200

static void put_frame(struct json *json, const struct flame_frame *frame)
{
	const char *briefs[MOST_BRIEFS];
	size_t count = flame_frame_briefs(frame, briefs);

	json_begin_object(json, NULL);
	markup_put_json_text(json, "name", frame->name);
	if (count) {
		json_begin_array(json, "briefs");
		for (size_t i = 0; i < count; i++)
			markup_put_json_text(json, NULL, briefs[i]);
		json_end_array(json);
	}
	if (frame->full_name && frame->full_name != frame->name)
		markup_put_json_text(json, "full", frame->full_name);
	if (frame->module)
		markup_put_json_text(json, "module", frame->module);
	json_string(json, "kind", frame_kind_name(frame->kind));
	json_unsigned(json, "shade", flame_frame_shade(frame));
	json_end_object(json);
}

/* A file that has changed may have other lines by now. */
static void put_source(struct json *json, const struct flame_graph *graph,
		       struct source_files *files, const struct flame_line *line)
{
	const struct source_file *file = source_files_get(files, line->file);
	const char *text = source_file_line(file, line->number);
	enum source_check check =
		text ? source_file_check(file, graph->profile, line->location) : SOURCE_DIFFERS;

	if (check == SOURCE_DIFFERS || check == SOURCE_NEWER)
		return;

	AUTO_FREE char *start = must_strndup(text + strspn(text, " \t"), LONGEST_SOURCE_LINE);

	for (char *tab = start; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	markup_put_json_text(json, "text", start);
}

static void put_lines(struct json *json, const struct flame_graph *graph, uint64_t total)
{
	const struct flame_options *options = graph->options;
	struct source_files files = {.dirs = options->source_dirs, .maps = options->source_maps};

	json_begin_array(json, "lines");
	for (uint32_t i = 0; i < graph->lines.count; i++) {
		const struct flame_line *line = intern_item(&graph->lines, i);

		json_begin_object(json, NULL);
		json_unsigned(json, "frame", line->frame);
		markup_put_json_text(json, "file", line->file);
		json_unsigned(json, "line", line->number);
		if (options->with_source && line->weight >= total / LEAST_SHOWN_LINE)
			put_source(json, graph, &files, line);
		json_end_object(json);
	}
	json_end_array(json);
	source_files_free(&files);
}

/* Like values side by side compress best, so each field is an array of its own. */
#define PUT_COLUMN(json, key, count, value)                                                        \
	do {                                                                                       \
		json_begin_array(json, key);                                                       \
		for (uint32_t i = 0; i < (count); i++)                                             \
			json_unsigned(json, NULL, value);                                          \
		json_end_array(json);                                                              \
	} while (0)

static void put_nodes(struct json *json, const struct flame_graph *graph)
{
	json_begin_object(json, "nodes");
	PUT_COLUMN(json, "back", graph->nodes.count, i - flame_node(graph, i)->parent);
	PUT_COLUMN(json, "frame", graph->nodes.count, flame_node(graph, i)->frame);
	json_end_object(json);
}

static void put_rows(struct json *json, const char *key, const struct flame_graph *graph,
		     enum side side)
{
	size_t count = graph->rows[side].count;

	json_begin_object(json, key);
	PUT_COLUMN(json, "node", count, flame_row(graph, side, i)->node);
	PUT_COLUMN(json, "line", count, flame_row(graph, side, i)->line);
	PUT_COLUMN(json, "samples", count, flame_row(graph, side, i)->samples);
	PUT_COLUMN(json, "weight", count, flame_row(graph, side, i)->weight);
	if (graph->timeline) {
		PUT_COLUMN(json, "step", count, flame_row(graph, side, i)->step);
		PUT_COLUMN(json, "track", count, flame_row(graph, side, i)->track);
		PUT_COLUMN(json, "state", count, flame_row(graph, side, i)->state);
	}
	json_end_object(json);
}

static void put_timeline(struct json *json, const struct flame_graph *graph)
{
	const struct time_grid *grid = graph->timeline->grid;

	json_begin_object(json, "timeline");
	json_unsigned(json, "from", grid->from);
	json_unsigned(json, "to", grid->to);
	json_unsigned(json, "step", graph->step);
	json_bool(json, "hasStates",
		  graph->profile->recording->events.items[grid->event].has_states);
	json_begin_array(json, "tracks");
	array_for_each(track, &grid->tracks) {
		AUTO_FREE char *label = track_label(track);

		markup_put_json_text(json, NULL, label);
	}
	json_end_array(json);
	json_begin_array(json, "spans");
	array_for_each(span, &graph->timeline->spans) {
		json_begin_object(json, NULL);
		json_string(json, "kind", span_kind_name(span->kind));
		json_unsigned(json, "from", span->from);
		json_unsigned(json, "to", span->to);
		markup_put_json_text(json, "name", span->function ? span->function->label : "");
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

void page_print_data(const struct flame_graph *graph, FILE *out)
{
	uint32_t event = graph->options->event;
	uint64_t total = graph->profile->totals.items[event].weight;
	struct json json = {.out = out, .is_dense = true};

	json_begin_object(&json, NULL);
	json_bool(&json, "isTime", graph->profile->recording->events.items[event].counts_ns);
	json_unsigned(&json, "total", total);
	json_begin_array(&json, "frames");
	array_for_each(frame, &graph->frames.list)
		put_frame(&json, frame);
	json_end_array(&json);
	put_lines(&json, graph, total);
	put_nodes(&json, graph);
	put_rows(&json, "rows", graph, SIDE_NEW);
	if (graph->options->old)
		put_rows(&json, "oldRows", graph, SIDE_OLD);
	if (graph->timeline)
		put_timeline(&json, graph);
	page_put_cards(&json, graph->profile, event);
	json_end_object(&json);
}
