/* What each descriptor counted, and by how much to scale it. */
#pragma once

#include "lib/capture/private.h"

/* What one descriptor counted in its thread and in all that inherited it. */
struct piece {
	uint32_t row; /* the CPU or thread by which counts are split, or 0 */
	uint32_t tid;
	const struct counter *counter;
	struct readout reading;
	bool is_timed; /* its enabled time is that of a stopwatch, and so only of its own CPU */
	double scale;
};

struct pieces {
	struct piece *items;
	size_t count, capacity;
};

/* With `since_last`, only what was counted since the last such reading. */
struct error *pieces_read(struct capture *capture, bool since_last, struct pieces *pieces);

/* By row, then event, then thread. */
void pieces_sort(struct pieces *pieces);

void pieces_warn_of_sharing(struct capture *capture, const struct selector *selector);
