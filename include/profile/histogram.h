/* One event's samples, summed by a set of sort keys. */
#pragma once

#include "profile/profile.h"
#include "profile/sort_key.h"

struct sampled_metrics;

struct histogram_options {
	uint32_t event;
	unsigned keys;	    /* BIT(KEY_SYMBOL) | ... */
	uint64_t card_size; /* a power of two; 0 for CARD_SIZE */
	bool inclusive;	    /* callers get rows too */
	bool by_self;	    /* inclusive rows too are ordered by their own weight */
	bool for_people;    /* a card lists its functions by their labels */
	bool all_events;    /* rows have `by_event`, and any of the view's events can make one */

	/* Further columns, which need `all_events`. */
	const struct sampled_metrics *metrics;
	bool side_by_side; /* each other event's share */
};

struct event_share {
	uint64_t samples, weight;
};

struct row {
	uint64_t samples, weight;
	uint64_t inclusive;	/* counts a sample once, however often its stack passes the row */
	uint64_t *core_weights; /* for each of the histogram's core types; NULL if all are 0 */
	struct event_share *by_event;		  /* by index of event, or NULL: see `all_events` */
	struct string_list symbols, data_symbols; /* in a card, hottest first */
	/* One of the row's samples, from which row_value() takes the fields. */
	const struct tally *tally;
	uint32_t location, inline_level;
	unsigned mixed_fields; /* those in which its samples differ */
};

struct core_share {
	const char *name;
	uint64_t samples, weight;
};

struct histogram {
	struct profile *profile;
	struct histogram_options options;
	struct key_context context;
	unsigned fields;
	ARRAY(struct row) rows;		     /* heaviest first; ties by name, then address */
	ARRAY(struct core_share) core_types; /* by name; empty unless the system has several */
	struct arena arena;
};

/* Of a view, which must outlive it. Source lines are read only if they are a key. */
struct histogram *histogram_create(struct profile *profile,
				   const struct histogram_options *options);

/* The order in which a histogram is created. */
void histogram_sort_by_weight(struct histogram *histogram);

/* By the keys that lead the order, such as time, and then by weight. */
void histogram_sort_by_leading_key(struct histogram *histogram);

/* For a histogram by card or data card: orders the rows by module, then address. */
void histogram_sort_by_address(struct histogram *histogram);

void histogram_keep_first(struct histogram *histogram, size_t count);

/* How many of the heaviest rows hold `percent` of the weight, samples without a data card aside. */
size_t histogram_rows_holding(const struct histogram *histogram, unsigned percent);

/* Whether its rows are places in the source, and not in the machine code. */
static inline bool histogram_is_by_source(const struct histogram *histogram)
{
	unsigned keys = histogram->options.keys;

	return (keys & (BIT(KEY_FUNCTION) | BIT(KEY_LINE) | BIT(KEY_FILE))) &&
	       !(keys & (BIT(KEY_SYMBOL) | BIT(KEY_MODULE) | BIT(KEY_PC) | BIT(KEY_CARD)));
}

/* By source, an interpreted function is in its own file, and not in its evaluator's. */
static inline uint32_t row_module(const struct histogram *histogram, const struct row *row)
{
	const struct recording *recording = histogram->profile->recording;
	const struct location *code = recording_location(recording, row->location);

	if (code->script && histogram_is_by_source(histogram))
		code = recording_location(recording, code->script);
	return code->module;
}

void histogram_destroy(struct histogram *histogram);
DEFINE_AUTO(histogram)

/* Looks the field up, reading source lines if it needs them. */
struct value row_value(const struct histogram *histogram, const struct row *row, enum field field);

static inline const struct source_function *row_function(const struct histogram *histogram,
							 const struct row *row)
{
	return profile_function(histogram->profile, row->location, row->inline_level);
}

/* The column that a key has of its own; NULL unless it has one and is the histogram's. */
const struct sort_key *histogram_column(const struct histogram *histogram, enum sort_key_id id);

/* FIELD_MODULE, FIELD_PATH or FIELD_BUILD_ID of a module. */
struct value module_value(struct recording *recording, uint32_t module, enum field field);

/* How many of the profile's `trace_fields` are columns. */
static inline size_t histogram_trace_fields(const struct histogram *histogram)
{
	return histogram->options.keys & BIT(KEY_TRACE)
		       ? histogram->profile->options->trace_fields.count
		       : 0;
}
