/* A live run's last few intervals, and its totals since the start, in memory that stays level. */
#pragma once

#include "model/parcel.h"
#include "profile/profile.h"

#define HISTORY_INTERVALS 8

struct history;

/* `options` must outlive it and its views, and split tallies by neither time nor fields. */
struct history *history_create(const struct profile_options *options);

void history_add(struct history *history, const struct parcel *parcel);

/* How many intervals have ended, and for how long they lasted in all. */
uint64_t history_count(const struct history *history);
uint64_t history_duration(const struct history *history);

/*
 * Views, once an interval has ended. They share a recording, whose duration, totals and warnings
 * are then those of the view that was taken last. Ids hold only within one view.
 *
 * The first is of `count` intervals, of which the newest ended `age` intervals ago. The sum of
 * those two is at most HISTORY_INTERVALS.
 */
struct error *history_recent(const struct history *history, unsigned age, unsigned count,
			     const struct filter *filter, struct profile **view);
struct error *history_totals(const struct history *history, const struct filter *filter,
			     struct profile **view);

/* Whether rare stacks in the totals stand for others too, which makes shares there estimates. */
bool history_is_thinned(const struct history *history);

/* A copy for views only, which stays as it is. */
struct history *history_freeze(const struct history *history);

void history_destroy(struct history *history);
DEFINE_AUTO(history)
