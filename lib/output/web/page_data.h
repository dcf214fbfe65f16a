/* The JSON that the page's viewer reads. assets/profile.mjs describes it. */
#pragma once

#include "flame_graph.h"

void page_print_data(const struct flame_graph *graph, FILE *out);
