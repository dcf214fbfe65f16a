#include "places.h"

#include <string.h>

/* What is not a key stays 0. */
struct place {
	uint64_t pc, card;
	const char *file;
	uint32_t line, symbol, module;
};

struct places {
	const struct histogram *histogram;
	bool by_source; /* lines or files tell places apart */
	struct intern_table table;
	ARRAY(uint32_t) ids;
	struct {
		uint32_t first, count; /* in `ids`; no count until the location is asked for */
	} * of_location;
};

struct places *places_create(const struct histogram *histogram)
{
	struct places *places = NEW(struct places);
	unsigned keys = histogram->options.keys;

	places->histogram = histogram;
	places->by_source = !(keys & BIT(KEY_PC)) && (keys & (BIT(KEY_LINE) | BIT(KEY_FILE)));
	places->table = INTERN_TABLE(sizeof(struct place), sizeof(struct place));
	places->of_location = must_calloc(histogram->profile->recording->locations.count,
					  sizeof(*places->of_location));
	return places;
}

/* Code without lines falls back on its function, and code without files on its module. */
static unsigned keys_for(unsigned keys, const struct source_frame *frame)
{
	if (frame && (keys & BIT(KEY_LINE)) && !frame->line)
		keys |= BIT(KEY_SYMBOL);
	if (frame && !frame->file)
		keys |= BIT(KEY_MODULE);
	return keys;
}

static void add_place(struct places *places, uint32_t id, const struct source_frame *frame)
{
	const struct profile *profile = places->histogram->profile;
	struct location location = *recording_location(profile->recording, id);
	unsigned keys = keys_for(places->histogram->options.keys, frame);
	struct place place;

	memset(&place, 0, sizeof(place)); /* the padding is part of the key */
	if (keys & (BIT(KEY_PC) | BIT(KEY_CARD)))
		place.module = location.module;
	else if (keys & BIT(KEY_SYMBOL))
		place.module = profile_symbol(profile, id)->module;
	else if (keys & BIT(KEY_MODULE))
		place.module = location.module;
	if (keys & BIT(KEY_PC))
		place.pc = location.address;
	else if (keys & BIT(KEY_SYMBOL))
		place.symbol = symbolizer_symbol_id(profile->symbolizer, id);
	if (keys & BIT(KEY_CARD))
		place.card = histogram_card(places->histogram, id);
	if (frame) {
		place.file = frame->file;
		place.line = keys & BIT(KEY_LINE) ? frame->line : 0;
	}
	array_push(&places->ids, intern(&places->table, &place));
}

static void find_places(struct places *places, uint32_t location)
{
	const struct source_frame *frames = NULL;
	size_t count = 1;

	if (places->by_source)
		count = symbolizer_frames(places->histogram->profile->symbolizer, location, true,
					  &frames);
	places->of_location[location].first = places->ids.count;
	places->of_location[location].count = count;
	for (size_t i = 0; i < count; i++)
		add_place(places, location, frames ? &frames[i] : NULL);
}

size_t places_of(struct places *places, uint32_t location, const uint32_t **ids)
{
	if (!places->of_location[location].count)
		find_places(places, location);
	*ids = &places->ids.items[places->of_location[location].first];
	return places->of_location[location].count;
}

static const struct source_frame *outer_frame(struct symbolizer *symbolizer, uint32_t location)
{
	const struct source_frame *frames;
	size_t count = symbolizer_frames(symbolizer, location, true, &frames);

	return &frames[count - 1];
}

unsigned places_differences(const struct places *places, uint32_t a, uint32_t b)
{
	const struct profile *profile = places->histogram->profile;
	unsigned fields = 0;

	if (a == b || !places->by_source)
		return 0;
	const struct symbol_info *symbol_a = profile_symbol(profile, a);
	const struct symbol_info *symbol_b = profile_symbol(profile, b);
	const struct source_frame *outer_a = outer_frame(profile->symbolizer, a);
	const struct source_frame *outer_b = outer_frame(profile->symbolizer, b);

	if (symbol_a != symbol_b)
		fields |= BIT(FIELD_SYMBOL);
	if (symbol_a->module != symbol_b->module)
		fields |= BIT(FIELD_MODULE);
	if (outer_a->file != outer_b->file)
		fields |= BIT(FIELD_OUTER_FILE) | BIT(FIELD_OUTER_LINE);
	if (outer_a->line != outer_b->line)
		fields |= BIT(FIELD_OUTER_LINE);
	return fields;
}

void places_destroy(struct places *places)
{
	intern_free(&places->table);
	array_free(&places->ids);
	free(places->of_location);
	free(places);
}
