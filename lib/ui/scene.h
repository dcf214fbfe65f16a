/* The samples that all pages show: of which time, which event and which part. */
#pragma once

#include "profile/quality.h"
#include "ui/browser.h"

struct scene {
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

	/* Made by scene_prepare(). There is no view before the first interval, or with a problem.
	 */
	struct profile *view;
	struct sampled_metrics *metrics;
	struct error *problem;
	struct stack_quality stacks;
	uint64_t duration_ns, lost;
	struct warnings warnings;
	struct call_tree *tree; /* see scene_tree() */
};

static inline const struct history *scene_history(const struct scene *scene)
{
	return scene->frozen ?: scene->history;
}

void scene_prepare(struct scene *scene);

/* Drops what scene_prepare() made. The pages must have dropped what they made of it. */
void scene_drop(struct scene *scene);

/* A live run's interval that ended `age` intervals ago, narrowed alike; NULL if there is none. */
struct profile *scene_interval(const struct scene *scene, unsigned age);

/* Top down and by function. */
const struct call_tree *scene_tree(struct scene *scene);

/* These take effect once the scene has been dropped. The first two return whether they can. */
bool scene_next_event(struct scene *scene);
bool scene_narrow(struct scene *scene, enum field field, struct value value, const char *comm);
void scene_widen(struct scene *scene);

/* A function by what stays the same from one view to the next. */
struct subject {
	char *name, *label, *module;
};

struct subject subject_of(const struct scene *scene, const struct source_function *function);

/* Its id, or UINT32_MAX. Call scene_tree() first. */
uint32_t subject_find(const struct scene *scene, const struct subject *subject);

void subject_free(struct subject *subject);
