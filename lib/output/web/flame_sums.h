/* A flame graph's figures, as far as they are worked out before a browser has it. */
#pragma once

#include "flame_graph.h"

struct flame_amount {
	uint64_t samples, weight;
};

/* For each node, with all below it. The caller frees them. */
struct flame_amount *flame_sum_nodes(const struct flame_graph *graph, enum side side);

/* From -4, much less, to 4; 0 if sampling noise explains the change. As in assets/profile.mjs. */
int flame_change_level(struct flame_amount old, struct flame_amount new);

const char *flame_title(const struct flame_graph *graph);

/* A line on what was measured, and how it changed. The caller frees it. */
char *flame_summary(const struct flame_graph *graph);
