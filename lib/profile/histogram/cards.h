/* Collects which functions and variables the rows of a histogram by card cover. */
#pragma once

#include "profile/histogram.h"

struct card_contents;

struct card_contents *card_contents_create(struct histogram *histogram);

/* Does nothing unless cards are a key. */
void card_contents_add(struct card_contents *contents, const struct row *row,
		       const struct tally *tally);

/* Fills in the rows' lists, before the rows are sorted. */
void card_contents_list(struct card_contents *contents);

void card_contents_destroy(struct card_contents *contents);
DEFINE_AUTO(card_contents)
