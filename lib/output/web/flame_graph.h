/* What a flame graph shows, and the parts that its two file formats share. */
#pragma once

#include "base/text.h"
#include "output/flame.h"
#include "profile/call_tree.h"

enum frame_kind {
	FRAME_PROGRAM,
	FRAME_LIBRARY,
	FRAME_KERNEL,
	FRAME_JIT,
	FRAME_INLINED,
	FRAME_UNKNOWN,
	FRAME_THREAD,
	FRAME_KIND_COUNT
};

/* A function, wherever it stands in the tree. */
struct flame_frame {
	const char *name;
	uint32_t node_kind, owner; /* tell it from others of its name */
	/* The key ends here. */
	enum frame_kind kind;
	unsigned shade;	    /* sets it off from its neighbours */
	const char *module; /* NULL for what is not code */
	uint64_t self_samples, self_weight, old_self_weight;
	uint64_t weight; /* counts a sample once, however often its stack passes */
};

/* A chain of names from the root, which is what two builds of a program have in common. */
struct flame_path {
	const char *name;
	uint64_t parent;
	/* The key ends here. */
	struct flame_side {
		uint64_t samples, weight;
	} new, old;
};

#define CHANGE_LEVELS 4

struct flame_graph {
	struct profile *profile;
	const struct flame_options *options;
	struct call_tree *tree;
	struct intern_table frames, paths;
	uint32_t *frame_of, *path_of; /* for each node; paths only when comparing */
	uint64_t vanished_weight;     /* in old stacks that the graph does not have */
	char *title, *summary;
};

struct flame_graph *flame_graph_create(struct profile *profile,
				       const struct flame_options *options);
void flame_graph_destroy(struct flame_graph *graph);
DEFINE_AUTO(flame_graph)

static inline struct flame_frame *flame_frame(const struct flame_graph *graph, uint32_t index)
{
	return intern_item(&graph->frames, index);
}

/* Also its class in the style sheet. */
const char *frame_kind_name(enum frame_kind kind);

/* For a box too narrow for the whole name: printable, and without long template arguments. */
char *flame_brief_name(const struct flame_frame *frame);

/* A node's weight in the old profile. */
uint64_t flame_old_weight(const struct flame_graph *graph, uint32_t node);

/* From -CHANGE_LEVELS, much less, to CHANGE_LEVELS; 0 if sampling noise explains the change. */
int flame_change_level(const struct flame_graph *graph, uint32_t node);

/* In the event's unit, for people. */
struct short_text flame_format_weight(const struct flame_graph *graph, uint64_t weight);

/* The <svg> element. One that stands alone also has the heading, the styles and the script. */
void flame_print_svg(const struct flame_graph *graph, bool alone, FILE *out);

/* The JSON from which the script redraws the graph. */
void flame_print_data(const struct flame_graph *graph, FILE *out);

/* The contents of a <section> with the cards in address order. */
void flame_print_heat(const struct flame_graph *graph, FILE *out);

/* The files in assets/. */
extern const char flame_style[], flame_script[], page_style[], page_script[];
