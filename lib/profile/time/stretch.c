#include "stretch.h"

#include <math.h>

#define PIECES 32
#define FEWEST_BLOCKS 16

/* A stretch ends at a gap of this many steps, or of a quarter of its length. */
#define SHORTEST_GAP 4

/* In standard errors. The second is only estimated, so it needs more. */
#define SAMPLING_ERRORS 5
#define WANDER_ERRORS 6

#define QUARTILE_OF_DIFFERENCE 1.627 /* of two normal variables, in their standard errors */
#define LONGEST_PART 0.75

/* Peers have at least this part of a stretch's excess. So many, for so long, make a rhythm. */
#define PEER_PART 0.25
#define RHYTHM_PEERS 4
#define RHYTHM_PART 0.05

static double sum(const float *values, size_t first, size_t end)
{
	double total = 0;

	for (size_t i = first; i < end; i++)
		total += values[i];
	return total;
}

static int compare_numbers(const void *left, const void *right)
{
	return COMPARE(*(const double *)left, *(const double *)right);
}

double series_usual_ratio(const struct ratio_series *series)
{
	double size = sum(series->whole, 0, series->count) / PIECES, part = 0, whole = 0;
	double ratios[PIECES];
	size_t count = 0;

	for (size_t i = 0; i < series->count && count < PIECES; i++) {
		part += series->part[i];
		whole += series->whole[i];
		if (whole > 0 && whole >= size) {
			ratios[count++] = part / whole;
			part = whole = 0;
		}
	}
	array_sort_items(ratios, count, sizeof(*ratios), compare_numbers);
	return count ? ratios[(count - 1) / 2] : 0;
}

/* The end of the stretch from `first` that is furthest beyond the bound, or else `first`. */
static size_t best_end(const struct ratio_series *series, size_t first, double bound, int sign,
		       double least_whole)
{
	double score = 0, best = 0;
	size_t end = first;

	for (size_t i = first; i < series->count; i++) {
		score += sign * (series->part[i] - bound * fmax(series->whole[i], least_whole));
		if (score > best) {
			best = score;
			end = i + 1;
		}
		if (score <= 0 || i + 1 - end >= MAX(SHORTEST_GAP, (end - first) / 4))
			break;
	}
	return end;
}

/*
 * A program stays in a function for many samples, so its series wanders further than sampling alone
 * would make it. This is the standard error of a sum of `length` steps, from the differences
 * between neighbouring blocks. Their upper quartile is deaf to a few other spans and changes of
 * phase.
 */
static double wander_of(const struct ratio_series *series, const struct stretch *stretch,
			double ratio)
{
	size_t length = stretch->end - stretch->first;
	size_t block = MAX(MIN(length, series->count / FEWEST_BLOCKS), 1);
	AUTO_ARRAY ARRAY(double) differences = {0};

	for (size_t first = 0, end = 2 * block; end <= series->count; first++, end++) {
		size_t middle = first + block;
		double part = sum(series->part, first, middle) - sum(series->part, middle, end);
		double whole = sum(series->whole, first, middle) - sum(series->whole, middle, end);

		if (end <= stretch->first || first >= stretch->end)
			array_push(&differences, fabs(part - ratio * whole));
	}
	if (!differences.count)
		return 0;
	array_sort(&differences, compare_numbers);
	return differences.items[differences.count * 3 / 4] / QUARTILE_OF_DIFFERENCE *
	       sqrt((double)length / (double)block);
}

static bool is_beyond_noise(const struct ratio_series *series, const struct stretch *stretch,
			    int sign)
{
	double part = sum(series->part, stretch->first, stretch->end);
	double whole = sum(series->whole, stretch->first, stretch->end);
	double other_whole = sum(series->whole, 0, series->count) - whole;

	if (other_whole < (1 - LONGEST_PART) * (whole + other_whole))
		return false;

	double ratio = (sum(series->part, 0, series->count) - part) / other_whole;
	double excess = sign * (part - ratio * whole);

	return excess > SAMPLING_ERRORS * sqrt(series->grain * (part + ratio * whole) / 2) &&
	       excess > WANDER_ERRORS * wander_of(series, stretch, ratio);
}

void series_find_stretches(const struct ratio_series *series, double usual, double bound,
			   struct stretches *found)
{
	AUTO_ARRAY struct stretches all = {0};
	int sign = bound > usual ? 1 : -1;
	/* Or else a stretch would reach across any idle time for free. */
	double least_whole = sum(series->whole, 0, series->count) / (double)series->count / 4;

	for (size_t first = 0, end; first < series->count; first = MAX(end, first + 1)) {
		end = best_end(series, first, bound, sign, least_whole);
		if (end > first)
			array_push(&all,
				   (struct stretch){
					   first, end,
					   .excess = fabs(sum(series->part, first, end) -
							  usual * sum(series->whole, first, end))});
	}
	array_for_each(stretch, &all) {
		size_t peers = 0, steps = 0;

		array_for_each(other, &all) {
			if (other != stretch && other->excess >= PEER_PART * stretch->excess) {
				peers++;
				steps += other->end - other->first;
			}
		}
		stretch->is_alone = !peers;
		if ((peers < RHYTHM_PEERS || (double)steps < RHYTHM_PART * (double)series->count) &&
		    is_beyond_noise(series, stretch, sign))
			array_push(found, *stretch);
	}
}
