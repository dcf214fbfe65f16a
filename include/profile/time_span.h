/* A span of a run that differs from the rest. */
#pragma once

#include "base/text.h"
#include "profile/time_grid.h"

#define ALL_TRACKS UINT32_MAX

enum span_kind {
	SPAN_SPIKE,
	SPAN_STALL,
	SPAN_PHASE
};

struct time_span {
	enum span_kind kind;
	uint64_t from, to;
	uint32_t track; /* or ALL_TRACKS */
	/* What sets it apart; NULL if nothing shows that, as in a stall without states. */
	const struct source_function *function;
	double percent, percent_elsewhere; /* the function's, with its callees */
	enum thread_state state;	   /* of a stall, if the event has states */
	const char *wait;		   /* its longest, or NULL */

	/* For choosing among them. */
	double strength;
	bool is_alone;
};

struct time_spans {
	struct time_span *items;
	size_t count, capacity;
};

const char *span_kind_name(enum span_kind kind);

/* The value of --time that selects it. */
struct short_text span_option(const struct time_span *span);

/* Fills in what sets it apart within `frame`, and its track if one has nearly all of that. */
void span_explain(struct time_span *span, const struct time_span *frame,
		  const struct time_grid *grid);
