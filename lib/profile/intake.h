/* What a growing profile shares with the queries on it. */
#pragma once

#include "profile/profile.h"

struct intake {
	const struct profile *growing; /* NULL once it is destroyed */
	size_t users;		       /* it and its views */
	struct intern_table tallies;   /* holds the growing profile's */
	ARRAY(uint64_t) run_starts;
	struct map shown_stacks; /* for stack_for_views() */
	struct time_range range;
};

#define TALLY_TABLE INTERN_TABLE(offsetof(struct tally, samples), sizeof(struct tally))

/* Before a sample with these offsets is tallied. */
void intake_fit_quantum(struct intake *intake, uint64_t first, uint64_t last);

void tally_sample(const struct profile *profile, struct intern_table *tallies,
		  const struct sample *sample);
