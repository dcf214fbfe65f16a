#include "profile/change.h"

#include <math.h>

/* A wait is timed exactly, but the next run's differs by this share for no reason of its own. */
#define WAIT_VARIATION 0.25

static double normal_tail(double z)
{
	return erfc(z / M_SQRT2) / 2;
}

/* The upper tail of Student's t, which for whole degrees of freedom is a finite series. */
static double student_tail(double t, uint32_t degrees)
{
	double angle = atan(t / sqrt(degrees)), cosine = cos(angle);
	double term = degrees % 2 ? cosine : 1, sum = 0;

	for (uint32_t power = degrees % 2; power + 2 <= degrees; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	double within = degrees % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;

	return fmax(0, (1 - within) / 2);
}

/*
 * A side that happened to get few samples would seem to be known too well, so the test also takes
 * the variance that both sides would have at their common mean.
 */
static double variance_if_equal(const struct series series[SIDE_COUNT])
{
	const struct series *old = &series[SIDE_OLD], *new = &series[SIDE_NEW];
	double mean = (old->sum + new->sum) / (old->runs + new->runs);

	return mean * (old->period / old->runs + new->period / new->runs);
}

struct change change_between(const struct series series[SIDE_COUNT])
{
	struct change change = {.spread = NAN};
	uint32_t degrees = series[SIDE_OLD].runs + series[SIDE_NEW].runs - 2;
	double sampling = 0, deviations = 0, per_run = 0;

	for (enum side side = 0; side < SIDE_COUNT; side++) {
		double runs = series[side].runs;

		change.mean[side] = series[side].sum / runs;
		sampling += series[side].sampling_variance / (runs * runs);
		if (runs > 1)
			deviations +=
				series[side].sum_of_squares - series[side].sum * change.mean[side];
		per_run += 1 / runs;
	}
	/* What the lower side lost could close that much of the gap. */
	const struct series *lower = &series[change_delta(&change) > 0 ? SIDE_OLD : SIDE_NEW];
	double size = fmax(fabs(change_delta(&change)) - lower->unseen / lower->runs, 0);

	if (!degrees)
		change.error_of_waits =
			WAIT_VARIATION * sqrt(2 * fmin(series[SIDE_OLD].wait_squares,
						       series[SIDE_NEW].wait_squares));

	double noise =
		hypot(sqrt(fmax(sampling, variance_if_equal(series))), change.error_of_waits);

	change.error = sqrt(sampling);
	change.p_value = noise > 0 ? normal_tail(size / noise) : size > 0 ? 0 : 0.5;
	if (!degrees)
		return change;

	change.spread = sqrt(fmax(deviations, 0) / degrees);
	noise = change.spread * sqrt(per_run);
	change.error = fmax(change.error, noise);
	if (noise > 0)
		change.p_value = fmax(change.p_value, student_tail(size / noise, degrees));
	return change;
}
