#include "page_cards.h"

#include "markup.h"
#include "profile/histogram.h"

#define CARDS_PER_LINE 64 /* as in assets/viewer.css */
#define LINE_SIZE ((uint64_t)CARDS_PER_LINE * CARD_SIZE)
#define MOST_MODULES 12
#define MOST_LINES 256
#define MOST_NAMES 3

/* Neighbouring rows of the histogram. */
struct module_cards {
	const struct row *first, *end;
	uint64_t weight;
};

static uint32_t module_of(const struct histogram *histogram, const struct row *row)
{
	return recording_location(histogram->profile->recording, row->location)->module;
}

static uint64_t address_of(const struct histogram *histogram, const struct row *row)
{
	return row_value(histogram, row, FIELD_CARD).number;
}

static void put_card(struct json *json, const struct row *row, uint64_t address)
{
	AUTO_BUFFER struct buffer names = {0};

	for (size_t i = 0; i < MIN(row->symbols.count, MOST_NAMES); i++)
		buffer_printf(&names, "%s%s", i ? ", " : "", row->symbols.items[i]);
	json_begin_array(json, NULL);
	json_address(json, NULL, address);
	json_unsigned(json, NULL, address % LINE_SIZE / CARD_SIZE);
	json_unsigned(json, NULL, row->samples);
	json_unsigned(json, NULL, row->weight);
	markup_put_json_text(json, NULL, buffer_text(&names));
	json_end_array(json);
}

static void put_module(struct json *json, const struct histogram *histogram,
		       const struct module_cards *cards)
{
	const struct recording *recording = histogram->profile->recording;
	const struct row *row = cards->first;
	uint64_t previous = 0;

	json_begin_object(json, NULL);
	markup_put_json_text(json, "name",
			     recording_module(recording, module_of(histogram, row))->name);
	json_unsigned(json, "weight", cards->weight);
	json_unsigned(json, "count", cards->end - row);
	json_begin_array(json, "lines");
	for (unsigned lines = 0; row < cards->end && lines < MOST_LINES; lines++) {
		uint64_t line = address_of(histogram, row) / LINE_SIZE;

		json_begin_object(json, NULL);
		json_address(json, "address", line * LINE_SIZE);
		json_bool(json, "apart", lines && line != previous + 1);
		json_begin_array(json, "cards");
		for (; row < cards->end && address_of(histogram, row) / LINE_SIZE == line; row++)
			put_card(json, row, address_of(histogram, row));
		json_end_array(json);
		json_end_object(json);
		previous = line;
	}
	json_end_array(json);
	json_end_object(json);
}

static void put_working_set(struct json *json, const struct histogram *histogram)
{
	static const unsigned percents[] = {50, 90, 99};

	json_unsigned(json, "size", CARD_SIZE);
	json_unsigned(json, "hottest", histogram->rows.count ? histogram->rows.items->weight : 0);
	json_begin_array(json, "holding");
	for (size_t i = 0; i < COUNT_OF(percents); i++) {
		json_begin_array(json, NULL);
		json_unsigned(json, NULL, percents[i]);
		json_unsigned(json, NULL, histogram_rows_holding(histogram, percents[i]));
		json_end_array(json);
	}
	json_end_array(json);
}

static int compare_modules(const void *left, const void *right)
{
	const struct module_cards *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->first, b->first);
}

void page_put_cards(struct json *json, struct profile *profile, uint32_t event)
{
	struct histogram_options options = {
		.event = event, .keys = BIT(KEY_CARD), .for_people = true};
	AUTO(histogram) *histogram = histogram_create(profile, &options);
	AUTO_ARRAY ARRAY(struct module_cards) modules = {0};

	json_begin_object(json, "cards");
	put_working_set(json, histogram);
	histogram_sort_by_address(histogram);
	array_for_each(row, &histogram->rows) {
		if (!modules.count || module_of(histogram, row) != module_of(histogram, row - 1))
			array_push(&modules, (struct module_cards){.first = row});
		array_last(&modules)->end = row + 1;
		array_last(&modules)->weight += row->weight;
	}
	array_sort(&modules, compare_modules);
	json_unsigned(json, "colder", modules.count - MIN(modules.count, MOST_MODULES));
	json_begin_array(json, "modules");
	for (size_t i = 0; i < MIN(modules.count, MOST_MODULES); i++)
		put_module(json, histogram, &modules.items[i]);
	json_end_array(json);
	json_end_object(json);
}
