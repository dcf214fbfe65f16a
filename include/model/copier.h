/* Carries samples from one recording of a live run into another, with all that they refer to. */
#pragma once

#include "model/recording.h"

/* Set `from` and `to`; the rest starts as zero. */
struct copier {
	const struct recording *from;
	struct recording *to;
	bool named_late; /* a location that `to` had without a function has got one */
	struct map modules, locations, stacks, threads;
};

/* Gives `to` the run and its events, or brings them up to date. The warnings are replaced. */
void copier_copy_run(struct copier *copier);

/* The result has no payload. */
struct sample copier_copy_sample(struct copier *copier, const struct sample *sample);

/* Also for when the ids of `from` have become void: it can be used again afterwards. */
void copier_clear(struct copier *copier);
