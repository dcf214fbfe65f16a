/* The change in a quantity between two sets of runs, and how likely noise alone is to give it. */
#pragma once

#include <math.h>
#include <stdint.h>

enum side {
	SIDE_OLD,
	SIDE_NEW,
	SIDE_COUNT
};

/* One side's values of a quantity, summed over its runs. */
struct series {
	double sum, sum_of_squares;
	double sampling_variance; /* the squares of the sample periods; 0 for exact counts */
	double wait_squares;	  /* the squares of the lengths of timed waits */
	double period;		  /* what a further sample would typically weigh */
	double unseen;		  /* what was lost, and may belong to the sum */
	uint32_t runs;
};

struct change {
	double mean[SIDE_COUNT];
	double error; /* standard error of the difference: of sampling or the spread, the larger */
	double error_of_waits; /* what they add to that where the spread is unknown */
	double spread;	       /* standard deviation between the runs of a side; NAN if unknown */
	double p_value; /* the chance of so large a difference, in this direction, from noise */
};

/* Each side has at least one run. */
struct change change_between(const struct series series[SIDE_COUNT]);

/* As it is shown. */
static inline double change_error(const struct change *change)
{
	return hypot(change->error, change->error_of_waits);
}

static inline double change_delta(const struct change *change)
{
	return change->mean[SIDE_NEW] - change->mean[SIDE_OLD];
}
