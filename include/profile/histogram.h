/* One event's samples, summed by a set of sort keys. */
#pragma once

#include "profile/profile.h"
#include "profile/sort_key.h"

struct histogram_options {
	uint32_t event;
	unsigned keys;	    /* BIT(KEY_SYMBOL) | ... */
	uint64_t card_size; /* a power of two; 0 for CARD_SIZE */
	bool inclusive;	    /* callers get rows too */
};

struct row {
	uint64_t samples, weight;
	uint64_t inclusive;	/* counts a sample once, however often its stack passes the row */
	uint64_t *core_weights; /* for each of the histogram's core types; NULL if all are 0 */
	struct string_list symbols, data_symbols; /* in a card, hottest first */
	/* One of the row's samples, from which row_value() takes the fields. */
	uint32_t location, inline_level, thread, cpu, data;
	unsigned mixed_fields; /* those in which its samples differ */
};

struct core_share {
	const char *name;
	uint64_t samples, weight;
};

struct histogram {
	struct profile *profile;
	struct histogram_options options;
	unsigned fields;
	ARRAY(struct row) rows;		     /* heaviest first; ties by name, then address */
	ARRAY(struct core_share) core_types; /* by name; empty unless the system has several */
	struct arena arena;
};

/* Source lines are read only if they are a key. */
struct histogram *histogram_create(struct profile *profile,
				   const struct histogram_options *options);

/* The first address of a location's card. */
uint64_t histogram_card(const struct histogram *histogram, uint32_t location);

/* The order in which a histogram is created. */
void histogram_sort_by_weight(struct histogram *histogram);

/* For a histogram by card or data card: orders the rows by module, then address. */
void histogram_sort_by_address(struct histogram *histogram);

void histogram_keep_first(struct histogram *histogram, size_t count);

/* How many of the heaviest rows hold `percent` of the weight, samples without a data card aside. */
size_t histogram_rows_holding(const struct histogram *histogram, unsigned percent);

void histogram_destroy(struct histogram *histogram);
DEFINE_AUTO(histogram)

struct value {
	enum {
		VALUE_UNKNOWN,
		VALUE_TEXT,
		VALUE_NUMBER,
		VALUE_ADDRESS, /* in `number` */
		VALUE_LIST,
	} kind;
	union {
		const char *text; /* lasts as long as the recording */
		uint64_t number;
		const struct string_list *list;
	};
};

/* Looks the field up, reading source lines if it needs them. */
struct value row_value(const struct histogram *histogram, const struct row *row, enum field field);

/* FIELD_MODULE, FIELD_PATH or FIELD_BUILD_ID of a module. */
struct value module_value(struct recording *recording, uint32_t module, enum field field);
