/* A recorder writes a long wait in pieces, so that a crash loses little. This makes them one. */
#pragma once

#include "base/hash.h"
#include "model/recording.h"

/* Zeroed but for the first two members, it holds nothing. */
struct wait_joiner {
	const struct recording *recording;
	struct sample_sink sink;
	struct map indexes;	   /* by tid, plus one */
	ARRAY(struct sample) held; /* those without a period are free */
};

/* Passes the sample on, unless more of it is to come. */
struct error *wait_joiner_take(struct wait_joiner *joiner, const struct sample *sample);

/* Passes on the waits whose ends never came. */
struct error *wait_joiner_finish(struct wait_joiner *joiner);

void wait_joiner_free(struct wait_joiner *joiner);
