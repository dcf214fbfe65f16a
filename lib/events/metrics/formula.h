/*
 * Arithmetic on events: numbers, names, + - * / and parentheses. Names can hold a hyphen, so the
 * operators stand between spaces. Every formula is armprof's own.
 */
#pragma once

#include "events/metric.h"

/* Writes the formula with the names that the supply has. False if it lacks an event. */
bool formula_bind(const char *formula, const struct event_supply *supply, struct metric *metric);

/* Whether that event is the first in the formula. */
bool formula_starts_with(const char *formula, const char *event);

/* Under any of its names. */
bool formula_is_supplied(const char *event, const struct event_supply *supply);
