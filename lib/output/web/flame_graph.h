/*
 * What the picture and the page both show: one tree of all stacks, and the samples as rows that
 * refer to it. A node is two words, and nothing is pruned, so every sum is exact.
 */
#pragma once

#include "flame_frames.h"
#include "output/flame.h"
#include "profile/change.h"
#include "profile/timeline.h"

/* Node 0 is the root; below it are the threads' names. */
struct flame_node {
	uint32_t parent; /* always below the node's own index */
	uint32_t frame;
};

/* Samples that agree in all of the key. */
struct flame_row {
	uint32_t node;
	uint32_t line; /* its index plus one; 0 if it is unknown or not wanted */
	/* These are 0 without a timeline. */
	uint32_t step;
	uint16_t track, state;
	/* The key ends here. */
	uint64_t samples, weight;
};

struct flame_line {
	const char *file;
	uint32_t frame, number;
	/* The key ends here. */
	uint32_t location; /* one of its samples' */
	uint64_t weight;
};

struct flame_graph {
	struct profile *profile;
	const struct flame_options *options;
	struct flame_frames frames;
	struct intern_table nodes, lines;
	struct intern_table rows[SIDE_COUNT]; /* SIDE_OLD's are empty unless it is a comparison */
	struct timeline *timeline;	      /* NULL unless the profile is split by time */
	uint64_t step; /* of the rows, which count them from the one that holds the start */
};

struct flame_graph *flame_graph_create(struct profile *profile, const struct flame_options *options,
				       bool with_lines);
void flame_graph_destroy(struct flame_graph *graph);
DEFINE_AUTO(flame_graph)

static inline const struct flame_node *flame_node(const struct flame_graph *graph, uint32_t index)
{
	return intern_item(&graph->nodes, index);
}

static inline const struct flame_row *flame_row(const struct flame_graph *graph, enum side side,
						uint32_t index)
{
	return intern_item(&graph->rows[side], index);
}

static inline const struct flame_frame *flame_frame_of(const struct flame_graph *graph,
						       uint32_t node)
{
	return &graph->frames.list.items[flame_node(graph, node)->frame];
}
