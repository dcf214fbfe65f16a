/* A row is a pair: the place where samples landed, and the setting in which they were taken. */
#include "profile/histogram.h"

#include "base/text.h"
#include "cards.h"
#include "model/script_code.h"
#include "places.h"
#include "stack_forest.h"

/* The half of a row's key that is the same for all frames of a stack. */
struct setting {
	const struct tally *example;
	uint32_t last_tally; /* an index plus one, the head of a list through `earlier` */
};

struct builder {
	struct histogram *histogram;
	struct places *places;
	struct intern_table setting_keys;
	ARRAY(struct setting) settings; /* by the id of their key */
	struct map rows;		/* an index plus one, by setting and place */
	struct map programs;		/* their weights, by process and arguments */
	uint32_t *earlier;
	uint32_t setting;	  /* the one being summed */
	ARRAY(uint32_t) on_stack; /* how often each place is in the chain of callers */
};

static uint64_t program_key(const struct thread *thread)
{
	return hash_u64(thread->pid) ^ (uintptr_t)thread->arguments;
}

/* A process goes by the heaviest program that it ran, by its main thread, and by the latest name.
 */
static bool names_better(const struct builder *builder, uint32_t candidate, uint32_t current)
{
	const struct recording *recording = builder->histogram->profile->recording;
	const struct thread *a = recording_thread(recording, candidate);
	const struct thread *b = recording_thread(recording, current);

	return candidate != current && (COMPARE(map_get(&builder->programs, program_key(a)), map_get(&builder->programs, program_key(b))) ?: COMPARE(a->tid == a->pid, b->tid == b->pid) ?: COMPARE(candidate, current)) > 0;
}

static void weigh_programs(struct builder *builder)
{
	const struct profile *profile = builder->histogram->profile;

	array_for_each(tally, &profile->tallies) {
		uint64_t key = program_key(recording_thread(profile->recording, tally->thread));

		if (tally->event == builder->histogram->options.event)
			map_set(&builder->programs, key,
				map_get(&builder->programs, key) + tally->weight);
	}
}

static void file_under_setting(struct builder *builder, uint32_t index)
{
	const struct profile *profile = builder->histogram->profile;
	const struct tally *tally = &profile->tallies.items[index];
	struct key_part parts[KEY_COUNT] = {0}, *part = parts;

	for (unsigned keys = builder->histogram->options.keys; keys; keys &= keys - 1, part++) {
		const struct sort_key *key = sort_key(__builtin_ctz(keys));

		if (key->of_tally)
			*part = key->of_tally(&builder->histogram->context, tally);
	}

	uint32_t id = intern(&builder->setting_keys, parts);

	array_extend(&builder->settings, (size_t)id + 1);
	struct setting *setting = &builder->settings.items[id];

	if (!setting->example || names_better(builder, tally->thread, setting->example->thread))
		setting->example = tally;
	builder->earlier[index] = setting->last_tally;
	setting->last_tally = index + 1;
}

static struct row *row_at(struct builder *builder, uint32_t place, uint32_t location,
			  uint32_t inline_level)
{
	struct histogram *histogram = builder->histogram;
	const struct setting *setting = &builder->settings.items[builder->setting];
	uint64_t key = key_pair(builder->setting, place), known = map_get(&builder->rows, key);

	if (known) {
		struct row *row = &histogram->rows.items[known - 1];

		row->mixed_fields |= places_differences(builder->places, row->location, location);
		return row;
	}
	array_push(&histogram->rows, (struct row){.location = location,
						  .inline_level = inline_level,
						  .tally = setting->example});
	if (histogram->options.all_events)
		array_last(&histogram->rows)->by_event =
			arena_alloc(&histogram->arena,
				    histogram->profile->totals.count * sizeof(struct event_share));
	map_set(&builder->rows, key, histogram->rows.count);
	return array_last(&histogram->rows);
}

static void add_by_core_type(struct histogram *histogram, struct row *row,
			     const struct tally *tally)
{
	const char *name = tally_core_type(histogram->profile, tally);

	for (size_t i = 0; i < histogram->core_types.count; i++) {
		struct core_share *share = &histogram->core_types.items[i];

		if (share->name != name)
			continue;
		if (!row->core_weights)
			row->core_weights = arena_alloc(
				&histogram->arena, histogram->core_types.count * sizeof(uint64_t));
		row->core_weights[i] += tally->weight;
		share->samples += tally->samples;
		share->weight += tally->weight;
	}
}

static void add_self(struct builder *builder, struct card_contents *contents,
		     const struct tally *tally)
{
	struct histogram *histogram = builder->histogram;
	uint32_t pc = profile_pc(histogram->profile, tally);
	const uint32_t *places;

	places_of(builder->places, pc, &places);
	struct row *row = row_at(builder, places[0], pc, 0);

	if (row->by_event) {
		row->by_event[tally->event].samples += tally->samples;
		row->by_event[tally->event].weight += tally->weight;
	}
	if (tally->event != histogram->options.event)
		return;
	row->samples += tally->samples;
	row->weight += tally->weight;
	add_by_core_type(histogram, row, tally);
	card_contents_add(contents, row, tally);
}

/* Symbols and addresses are the machine code's, so an interpreted frame has no row by those. */
static size_t places_of_caller(struct builder *builder, uint32_t location, const uint32_t **places)
{
	const struct histogram *histogram = builder->histogram;

	if (!histogram_is_by_source(histogram) &&
	    location_is_script(histogram->profile->recording, location))
		return 0;
	return places_of(builder->places, location, places);
}

static void enter_caller(void *context, uint32_t location)
{
	struct builder *builder = context;
	const uint32_t *places;

	for (size_t i = places_of_caller(builder, location, &places); i--;) {
		array_extend(&builder->on_stack, (size_t)places[i] + 1);
		builder->on_stack.items[places[i]]++;
	}
}

/* Only a place's outermost frame counts, so recursion adds nothing. */
static void leave_caller(void *context, uint32_t location, uint64_t weight)
{
	struct builder *builder = context;
	const uint32_t *places;
	size_t count = places_of_caller(builder, location, &places);

	for (size_t i = 0; i < count; i++)
		if (!--builder->on_stack.items[places[i]])
			row_at(builder, places[i], location, i)->inclusive += weight;
}

static void sum_settings(struct builder *builder)
{
	struct histogram *histogram = builder->histogram;
	const struct profile *profile = histogram->profile;
	const struct stack_visitor visitor = {enter_caller, leave_caller, builder};
	AUTO(card_contents) *contents = card_contents_create(histogram);
	AUTO(stack_forest) *forest =
		histogram->options.inclusive ? stack_forest_create(profile->recording) : NULL;

	for (; builder->setting < builder->settings.count; builder->setting++) {
		const struct setting *setting = &builder->settings.items[builder->setting];

		for (uint32_t at = setting->last_tally; at; at = builder->earlier[at - 1]) {
			const struct tally *tally = &profile->tallies.items[at - 1];

			add_self(builder, contents, tally);
			if (forest && tally->event == histogram->options.event)
				stack_forest_add(forest, tally);
		}
		if (forest)
			stack_forest_drain(forest, &visitor);
	}
	card_contents_list(contents);
}

static int compare_core_shares(const void *a, const void *b)
{
	return text_compare(((const struct core_share *)a)->name,
			    ((const struct core_share *)b)->name);
}

static void list_core_type(struct histogram *histogram, const char *name)
{
	array_for_each(share, &histogram->core_types)
		if (share->name == name)
			return;
	array_push(&histogram->core_types, (struct core_share){.name = name});
}

static void list_core_types(struct histogram *histogram)
{
	array_for_each(run, &histogram->profile->recording->runs)
		for (size_t i = 0; i < run->cpu_count; i++)
			if (run->cpus[i].name)
				list_core_type(histogram, run->cpus[i].name);
	array_sort(&histogram->core_types, compare_core_shares);
	if (histogram->core_types.count && (histogram->fields & BIT(FIELD_CPU)))
		histogram->fields |= BIT(FIELD_CORE_TYPE);
}

struct histogram *histogram_create(struct profile *profile, const struct histogram_options *options)
{
	struct histogram *histogram = NEW(struct histogram);

	histogram->profile = profile;
	histogram->options = *options;
	histogram->options.card_size = options->card_size ?: CARD_SIZE;
	histogram->context = (struct key_context){profile, histogram->options.card_size};
	histogram->fields = sort_keys_fields(options->keys);
	list_core_types(histogram);

	AUTO(places) *places = places_create(histogram);
	AUTO_FREE uint32_t *earlier = must_calloc(profile->tallies.count + 1, sizeof(*earlier));
	struct builder builder = {
		.histogram = histogram,
		.places = places,
		.setting_keys = row_key_table(options->keys),
		.earlier = earlier,
	};

	if (histogram->fields & BIT(FIELD_PID))
		weigh_programs(&builder);
	for (uint32_t i = 0; i < profile->tallies.count; i++)
		if (options->all_events || profile->tallies.items[i].event == options->event)
			file_under_setting(&builder, i);
	sum_settings(&builder);
	intern_free(&builder.setting_keys);
	array_free(&builder.settings);
	map_free(&builder.rows, NULL);
	map_free(&builder.programs, NULL);
	array_free(&builder.on_stack);
	histogram_sort_by_weight(histogram);
	return histogram;
}

void histogram_keep_first(struct histogram *histogram, size_t count)
{
	for (; histogram->rows.count > count; histogram->rows.count--) {
		array_free(&array_last(&histogram->rows)->symbols);
		array_free(&array_last(&histogram->rows)->data_symbols);
	}
}

void histogram_destroy(struct histogram *histogram)
{
	histogram_keep_first(histogram, 0);
	array_free(&histogram->rows);
	array_free(&histogram->core_types);
	arena_free(&histogram->arena);
	free(histogram);
}
