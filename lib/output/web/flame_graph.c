#include "flame_graph.h"

#include <math.h>

#include "base/buffer.h"
#include "lib/output/module_role.h"
#include "lib/output/text/shorten.h"
#include "profile/lineage.h"
#include "profile/quality.h"

#define SHADES 4
#define BRIEF_NAME_WIDTH 48
#define FEW_SAMPLES 4 /* chance alone can keep so few out of another recording */

const char *frame_kind_name(enum frame_kind kind)
{
	static const char *const names[FRAME_KIND_COUNT] = {"user",    "library", "kernel", "jit",
							    "inlined", "unknown", "thread"};

	return names[kind];
}

char *flame_brief_name(const struct flame_frame *frame)
{
	AUTO_FREE char *name = text_escape(frame->name);

	return strchr(name, '<') ? shorten(name, BRIEF_NAME_WIDTH, SHORTEN_NAME) : TAKE(name);
}

static enum frame_kind kind_of_code(const struct module *module)
{
	if (module_is_kernel(module))
		return FRAME_KERNEL;
	if (module->kind == MODULE_JIT)
		return FRAME_JIT;
	if (module->kind == MODULE_UNKNOWN)
		return FRAME_UNKNOWN;
	return module_is_program(module) ? FRAME_PROGRAM : FRAME_LIBRARY;
}

/* `profile` is the one that the node is from. Two builds have only names in common. */
static uint32_t add_frame(struct flame_graph *graph, const struct profile *profile,
			  const struct call_node *node, const char *name)
{
	bool is_code = call_node_is_code(node);
	uint32_t module =
		is_code ? symbolizer_symbol(profile->symbolizer, node->symbol)->module : 0;
	struct flame_frame key = {.name = name, .node_kind = node->depth ? node->kind : UINT32_MAX};
	size_t known = graph->frames.count;

	if (is_code && graph->options->old)
		key.node_kind = NODE_FUNCTION;
	else if (is_code)
		key.owner = node->kind == NODE_INLINED ? module : node->symbol;

	uint32_t index = intern(&graph->frames, &key);
	struct flame_frame *frame = flame_frame(graph, index);

	if (index < known)
		return index;
	frame->shade = hash_bytes(name, strlen(name), 0) % SHADES;
	frame->kind = node->kind == NODE_TRUNCATED ? FRAME_UNKNOWN : FRAME_THREAD;
	if (is_code) {
		const struct module *code = recording_module(profile->recording, module);

		frame->module = code->name;
		frame->kind = node->kind == NODE_INLINED ? FRAME_INLINED : kind_of_code(code);
	}
	return index;
}

static const char *name_of(const struct flame_graph *graph, const struct call_node *node)
{
	struct recording *recording = graph->profile->recording;

	/* What one build calls leaf, the next may call leaf.isra.0. */
	if (graph->options->old && node->kind == NODE_FUNCTION)
		return lineage_function_name(&recording->strings, node->name);
	return recording_string(recording, node->depth ? node->name : "all");
}

static void sum_frames(struct flame_graph *graph)
{
	size_t count = graph->tree->nodes.count;
	/* The frames above the current node, and how often each frame is among them. */
	AUTO_FREE uint32_t *chain = must_calloc(count, sizeof(*chain));
	AUTO_FREE uint32_t *passing = must_calloc(count, sizeof(*passing));
	uint32_t index = 0, depth = 0;

	graph->frame_of = must_calloc(count, sizeof(*graph->frame_of));
	do {
		const struct call_node *node = call_tree_node(graph->tree, index);
		uint32_t id = add_frame(graph, graph->profile, node, name_of(graph, node));
		struct flame_frame *frame = flame_frame(graph, id);

		while (depth > node->depth)
			passing[chain[--depth]]--;
		chain[depth++] = id;
		if (!passing[id]++)
			frame->weight += node->weight;
		frame->self_weight += node->self_weight;
		frame->self_samples += node->self_samples;
		graph->frame_of[index] = id;
		index = call_tree_next(graph->tree, index, true);
	} while (index);
}

static struct flame_path *path_at(const struct flame_graph *graph, uint32_t index)
{
	return intern_item(&graph->paths, index);
}

static uint32_t add_path(struct flame_graph *graph, const uint32_t *path_of,
			 const struct call_node *node, const char *name)
{
	struct flame_path key;

	memset(&key, 0, sizeof(key)); /* 32-bit ARM has padding in the key */
	key.name = name;
	key.parent = node->depth ? path_of[node->parent] : UINT64_MAX;
	return intern(&graph->paths, &key);
}

static bool is_in_new(const struct flame_graph *graph, uint32_t path)
{
	return path_at(graph, path)->new.samples;
}

static void add_to_side(struct flame_side *side, const struct call_node *node)
{
	side->samples += node->samples;
	side->weight += node->weight;
}

static bool has_thread(const struct call_tree *tree, const char *comm)
{
	uint32_t index = call_tree_node(tree, 0)->first_child;

	while (index && strcmp(call_tree_node(tree, index)->name, comm) != 0)
		index = call_tree_node(tree, index)->next_sibling;
	return index != 0;
}

/* The busiest threads are the same if neither side has the other's: the program was renamed. */
static const char *old_name_of(const struct flame_graph *graph, const struct call_tree *old,
			       uint32_t index)
{
	const struct call_node *node = call_tree_node(old, index);
	uint32_t busiest = call_tree_node(graph->tree, 0)->first_child;
	const struct call_node *twin = call_tree_node(graph->tree, busiest);

	if (index && busiest && index == call_tree_node(old, 0)->first_child &&
	    !has_thread(graph->tree, node->name) && !has_thread(old, twin->name))
		return name_of(graph, twin);
	return name_of(graph, node);
}

static void compare_with_old(struct flame_graph *graph)
{
	struct call_tree_options options = {.event = graph->options->old_event, .by_comm = true};
	AUTO(call_tree) *old = call_tree_create(graph->options->old, &options);
	AUTO_FREE uint32_t *old_path_of = must_calloc(old->nodes.count, sizeof(*old_path_of));

	graph->path_of = must_calloc(graph->tree->nodes.count, sizeof(*graph->path_of));
	for (uint32_t i = 0; i < graph->tree->nodes.count; i++) {
		const struct call_node *node = call_tree_node(graph->tree, i);

		graph->path_of[i] = add_path(graph, graph->path_of, node, name_of(graph, node));
		add_to_side(&path_at(graph, graph->path_of[i])->new, node);
	}
	for (uint32_t i = 0; i < old->nodes.count; i++) {
		const struct call_node *node = call_tree_node(old, i);
		const char *name = old_name_of(graph, old, i);
		uint32_t frame = add_frame(graph, graph->options->old, node, name);

		old_path_of[i] = add_path(graph, old_path_of, node, name);
		add_to_side(&path_at(graph, old_path_of[i])->old, node);
		flame_frame(graph, frame)->old_self_weight += node->self_weight;
		if (i && node->samples > FEW_SAMPLES && !is_in_new(graph, old_path_of[i]) &&
		    is_in_new(graph, old_path_of[node->parent]))
			graph->vanished_weight += node->weight;
	}
}

uint64_t flame_old_weight(const struct flame_graph *graph, uint32_t node)
{
	const struct flame_path *path = path_at(graph, graph->path_of[node]);
	uint64_t weight = call_tree_node(graph->tree, node)->weight;

	/* Siblings of one name share a path. */
	if (weight == path->new.weight)
		return path->old.weight;
	return (uint64_t)((double)weight / path->new.weight * path->old.weight);
}

static double variance(const struct flame_side *side)
{
	return side->samples ? (double)side->weight * side->weight / side->samples : 0;
}

int flame_change_level(const struct flame_graph *graph, uint32_t node)
{
	const struct flame_path *path = path_at(graph, graph->path_of[node]);
	double change = (double)path->new.weight - path->old.weight;

	if (fabs(change) <= 2 * sqrt(variance(&path->new) + variance(&path->old)))
		return 0;

	double share = fabs(change) / MAX(path->new.weight, path->old.weight);
	int level = 1 + (share > 0.1) + (share > 0.25) + (share > 0.5);

	return change > 0 ? level : -level;
}

struct short_text flame_format_weight(const struct flame_graph *graph, uint64_t weight)
{
	const struct event *event = &graph->profile->recording->events.items[graph->options->event];

	return event->counts_ns ? format_duration(weight) : format_count(weight);
}

static void summarize_change(const struct flame_graph *graph, struct buffer *text)
{
	uint64_t old = flame_old_weight(graph, 0), new = call_tree_node(graph->tree, 0)->weight;
	const char *old_path = graph->options->old->recording->runs.items[0].path;

	if (!old) {
		buffer_printf(text, "; %s has no samples to compare with", old_path);
		return;
	}
	buffer_printf(text, "; %+.1f%% from %s in %s", 100.0 * new / old - 100,
		      flame_format_weight(graph, old).text, old_path);
	if (graph->vanished_weight)
		buffer_printf(text, ", of which %.1f%% was in calls that are gone",
			      100.0 * graph->vanished_weight / old);
}

static char *summarize(const struct flame_graph *graph)
{
	const struct recording *recording = graph->profile->recording;
	uint32_t event = graph->options->event;
	const struct profile_totals *totals = &graph->profile->totals.items[event];
	const struct call_node *root = call_tree_node(graph->tree, 0);
	AUTO_BUFFER struct buffer text = {0};

	if (!root->samples)
		return quality_explain_empty(graph->profile, event);
	buffer_printf(&text, "%s", format_count(root->samples).text);
	if (totals->recorded_samples > root->samples)
		buffer_printf(&text, " of %s", format_count(totals->recorded_samples).text);
	buffer_printf(&text, " samples of %s", recording->events.items[event].name);
	if (recording->runs.count > 1)
		buffer_printf(&text, " from %zu recordings", recording->runs.count);
	else if (arch_id_name(recording->runs.items[0].arch))
		buffer_printf(&text, " on %s", arch_id_name(recording->runs.items[0].arch));
	buffer_printf(&text, ", %s in all", flame_format_weight(graph, root->weight).text);
	if (graph->options->old)
		summarize_change(graph, &text);
	return must_strdup(buffer_text(&text));
}

struct flame_graph *flame_graph_create(struct profile *profile, const struct flame_options *options)
{
	struct flame_graph *graph = NEW(struct flame_graph);
	const struct run *run = &profile->recording->runs.items[0];

	graph->profile = profile;
	graph->options = options;
	graph->tree = call_tree_create(
		profile, &(struct call_tree_options){.event = options->event, .by_comm = true});
	graph->frames =
		INTERN_TABLE(offsetof(struct flame_frame, kind), sizeof(struct flame_frame));
	graph->paths = INTERN_TABLE(offsetof(struct flame_path, new), sizeof(struct flame_path));
	sum_frames(graph);
	if (options->old)
		compare_with_old(graph);
	graph->title = must_strdup(options->title ?: run->command ?: run->path);
	graph->summary = summarize(graph);
	quality_explain_modules(profile);
	return graph;
}

void flame_graph_destroy(struct flame_graph *graph)
{
	call_tree_destroy(graph->tree);
	intern_free(&graph->frames);
	intern_free(&graph->paths);
	free(graph->frame_of);
	free(graph->path_of);
	free(graph->title);
	free(graph->summary);
	free(graph);
}
