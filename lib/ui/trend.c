#include "trend.h"

#include <string.h>

/* A row is drawn against its own peak, but one that never gets this far stays low. */
#define LEAST_FULL_SHARE 100

static uint64_t hash_value(struct value value, uint64_t hash)
{
	if (value.kind == VALUE_TEXT)
		return hash_bytes(value.text, strlen(value.text), hash);
	return hash_u64(hash + 1) ^
	       (value.kind == VALUE_NUMBER || value.kind == VALUE_ADDRESS ? value.number : 0);
}

uint64_t row_identity(const struct histogram *histogram, const struct row *row)
{
	unsigned keys = histogram->options.keys, fields = histogram->fields;
	uint64_t hash = 0;

	/* These follow from the others, and cost a look-up. */
	fields &= ~(BIT(FIELD_BUILD_ID) | BIT(FIELD_INLINED) | BIT(FIELD_OUTER_FILE) |
		    BIT(FIELD_OUTER_LINE));
	if (keys & BIT(KEY_PC))
		fields &= ~(BIT(FIELD_FILE) | BIT(FIELD_LINE));
	for (; fields; fields &= fields - 1)
		hash = hash_value(row_value(histogram, row, __builtin_ctz(fields)), hash);
	for (; keys; keys &= keys - 1) {
		const struct sort_key *key = histogram_column(histogram, __builtin_ctz(keys));

		if (key)
			hash = hash_value(key->value(&histogram->context, row->tally), hash);
	}
	return hash;
}

static void measure(struct trend_step *step, struct profile *view,
		    const struct histogram_options *options)
{
	AUTO(histogram) *histogram = histogram_create(view, options);
	double total = (double)view->totals.items[options->event].weight;

	array_for_each(row, &histogram->rows) {
		uint64_t weight = options->inclusive ? row->inclusive : row->weight;

		map_set(&step->shares, row_identity(histogram, row),
			1 + (weight ? per_mille((double)weight, total) : 0));
	}
}

void trend_update(struct trend *trend, const struct excerpt *excerpt,
		  const struct histogram_options *options)
{
	struct histogram_options plain = {.event = options->event,
					  .keys = options->keys,
					  .card_size = options->card_size,
					  .inclusive = options->inclusive && !options->by_self};
	uint64_t newest = history_count(excerpt_history(excerpt));

	if (trend->question != excerpt->question || trend->keys != plain.keys ||
	    trend->is_inclusive != plain.inclusive) {
		trend_free(trend);
		*trend = (struct trend){.question = excerpt->question,
					.keys = plain.keys,
					.is_inclusive = plain.inclusive};
	}
	for (unsigned age = 0; age < MIN(HISTORY_INTERVALS, newest); age++) {
		struct trend_step *step = &trend->steps[(newest - age) % HISTORY_INTERVALS];

		if (step->interval == newest - age)
			continue;

		AUTO(profile) *view = excerpt_interval(excerpt, age);

		map_free(&step->shares, NULL);
		*step = (struct trend_step){.interval = newest - age};
		if (view)
			measure(step, view, &plain);
	}
}

struct short_text trend_draw(const struct trend *trend, const struct excerpt *excerpt,
			     uint64_t identity, bool has_unicode)
{
	static const char *const glyphs[2][8] = {{"_", "_", ".", "-", "=", "+", "*", "#"},
						 {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "▇"}};
	uint64_t newest = history_count(excerpt_history(excerpt));
	uint64_t shares[HISTORY_INTERVALS], peak = LEAST_FULL_SHARE;
	struct short_text result;
	char *end = result.text;

	for (size_t i = 0; i < HISTORY_INTERVALS; i++) {
		shares[i] = map_get(&trend->steps[(newest + 1 + i) % HISTORY_INTERVALS].shares,
				    identity);
		peak = MAX(peak, shares[i]);
	}
	for (size_t i = 0; i < HISTORY_INTERVALS; i++)
		end = stpcpy(
			end,
			shares[i] ? glyphs[has_unicode][shares[i] * COUNT_OF(*glyphs) / (peak + 1)]
				  : " ");
	return result;
}

void trend_free(struct trend *trend)
{
	for (size_t i = 0; i < HISTORY_INTERVALS; i++)
		map_free(&trend->steps[i].shares, NULL);
}
