/* Judges one edge of a chain by the call instruction before its return address. */
#pragma once

#include "object/store.h"

enum edge_verdict {
	EDGE_PROVED,	/* the call goes to the callee, or to what jumps to it */
	EDGE_UNDECIDED, /* a pointer is in the way, or code that is not at hand */
	EDGE_FALSE,
	EDGE_VERDICT_COUNT
};

enum edge_verdict edge_judge(struct object_store *store, const struct location *caller,
			     const struct location *callee);
