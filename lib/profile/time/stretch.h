/* Finds where one series of weights is an unusual part of another. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

struct ratio_series {
	const float *part, *whole;
	size_t count;
	double grain; /* the weight of one sample of the part */
};

struct stretch {
	size_t first, end;
	double excess; /* how far its part is from the usual one */
	bool is_alone; /* the series has none like it */
};

struct stretches {
	struct stretch *items;
	size_t count, capacity;
};

/* The median ratio, over pieces that are large enough to have one. */
double series_usual_ratio(const struct ratio_series *series);

/*
 * Appends the stretches whose ratio lies beyond `bound`, as seen from `usual`. It leaves out those
 * that sampling explains, and those that recur so often that they are the series' rhythm.
 */
void series_find_stretches(const struct ratio_series *series, double usual, double bound,
			   struct stretches *found);
