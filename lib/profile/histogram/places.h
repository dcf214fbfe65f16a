/*
 * The half of a row's key that comes from a location. Each distinct value is a place, with a dense
 * id. By line or file, a location is at one place for each of its inlined frames.
 */
#pragma once

#include "profile/histogram.h"

/* For either half of a row's key: a part for each of the keys, 0 if it is of the other half. */
struct intern_table row_key_table(unsigned keys);

struct places;

struct places *places_create(const struct histogram *histogram);

/* Innermost first, and at least one. The ids last until the next call. */
size_t places_of(struct places *places, uint32_t location, const uint32_t **ids);

/* The fields in which two locations of one place differ. */
unsigned places_differences(const struct places *places, uint32_t a, uint32_t b);

void places_destroy(struct places *places);
DEFINE_AUTO(places)
