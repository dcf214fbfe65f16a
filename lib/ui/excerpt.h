/* The samples that all pages show: of which time, which event and which part. */
#pragma once

#include "profile/quality.h"
#include "ui/browser.h"

struct excerpt {
	const struct browser_options *options;
	struct profile *recording; /* or else: */
	const struct history *history;
	struct history *frozen; /* takes its place, unless NULL */
	bool shows_totals;
	uint32_t event;

	struct filter narrowing; /* what the user has zoomed in on */
	struct buffer narrowed_to;
	struct arena narrowing_texts;
	unsigned question; /* changes with the event and the narrowing */

	/* Made by excerpt_prepare(). There is no view before the first interval, or with a problem.
	 */
	struct profile *view;
	struct sampled_metrics *metrics;
	struct error *problem;
	struct stack_quality stacks;
	uint64_t duration_ns, lost;
	struct warnings warnings;
	struct call_tree *tree; /* see excerpt_tree() */
};

static inline const struct history *excerpt_history(const struct excerpt *excerpt)
{
	return excerpt->frozen ?: excerpt->history;
}

void excerpt_prepare(struct excerpt *excerpt);

/* Drops what excerpt_prepare() made. The pages must have dropped what they made of it. */
void excerpt_drop(struct excerpt *excerpt);

/* A live run's interval that ended `age` intervals ago, narrowed alike; NULL if there is none. */
struct profile *excerpt_interval(const struct excerpt *excerpt, unsigned age);

/* Top down and by function. */
const struct call_tree *excerpt_tree(struct excerpt *excerpt);

/* These take effect once the excerpt has been dropped. The first two return whether they can. */
bool excerpt_next_event(struct excerpt *excerpt);
bool excerpt_narrow(struct excerpt *excerpt, enum field field, struct value value,
		    const char *comm);
void excerpt_widen(struct excerpt *excerpt);

/* A function by what stays the same from one view to the next. */
struct subject {
	char *name, *label, *module;
};

struct subject subject_of(const struct excerpt *excerpt, const struct source_function *function);

/* Its id, or UINT32_MAX. Call excerpt_tree() first. */
uint32_t subject_find(const struct excerpt *excerpt, const struct subject *subject);

void subject_free(struct subject *subject);
