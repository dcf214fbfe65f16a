#include "places.h"

struct places {
	const struct histogram *histogram;
	unsigned keys;		  /* those that tell places apart */
	bool by_frame, by_source; /* inlined frames do; lines or files do */
	struct intern_table table;
	ARRAY(uint32_t) ids;
	struct {
		uint32_t first, count; /* in `ids`; no count until the location is asked for */
	} * of_location;
};

struct intern_table row_key_table(unsigned keys)
{
	size_t size = MAX(__builtin_popcount(keys), 1) * sizeof(struct key_part);

	return INTERN_TABLE(size, size);
}

struct places *places_create(const struct histogram *histogram)
{
	struct places *places = NEW(struct places);
	unsigned keys = histogram->options.keys;

	places->histogram = histogram;
	for (unsigned id = 0; id < KEY_COUNT; id++) {
		if (!(keys & BIT(id)) || !sort_key(id)->of_place ||
		    ((keys & BIT(KEY_PC)) && id != KEY_PC && id != KEY_CARD))
			continue;
		places->keys |= BIT(id);
		places->by_frame |= sort_key(id)->tells_frames_apart;
	}
	places->by_source = places->keys & (BIT(KEY_LINE) | BIT(KEY_FILE));
	places->table = row_key_table(places->keys);
	places->of_location = must_calloc(histogram->profile->recording->locations.count,
					  sizeof(*places->of_location));
	return places;
}

static void add_place(struct places *places, struct code_place place)
{
	struct key_part parts[KEY_COUNT] = {0}, *part = parts;

	for (unsigned keys = places->keys; keys; keys &= keys - 1)
		*part++ =
			sort_key(__builtin_ctz(keys))->of_place(&places->histogram->context, place);
	array_push(&places->ids, intern(&places->table, parts));
}

static void find_places(struct places *places, uint32_t location)
{
	const struct source_frame *frames;
	uint32_t count = 1;

	if (places->by_frame)
		count = symbolizer_frames(places->histogram->profile->symbolizer, location,
					  places->by_source, &frames);
	places->of_location[location].first = places->ids.count;
	places->of_location[location].count = count;
	for (uint32_t level = 0; level < count; level++)
		add_place(places, (struct code_place){location, level});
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
