/* Makes fewer tallies stand for the same samples. */
#pragma once

#include "profile/profile.h"

/*
 * A tally that has one part in `parts` of its event's weight stays. Lighter ones are put together
 * with their neighbours in the code until they have as much, and one of them, drawn by weight,
 * takes the samples of all. So every stack is true, sums are exact, and no share is biased.
 *
 * Returns how many are left at the start of `tallies`: at most 2 * `parts` + 1 for each event.
 */
size_t thin_tallies(const struct recording *recording, struct tally *tallies, size_t count,
		    size_t parts);
