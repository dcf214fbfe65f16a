/* A row is a pair: the place where samples landed, and the setting in which they were taken. */
#include "profile/histogram.h"

#include <string.h>

#include "base/text.h"
#include "cards.h"
#include "places.h"
#include "stack_forest.h"

/* The half of a row's key that is the same for all frames of a stack. What is no key stays 0. */
struct setting_key {
	uint64_t data_card;
	const char *comm, *core_type;
	uint32_t pid, tid, cpu, data_module;
};

struct setting {
	struct setting_key key;
	uint32_t thread, cpu, data; /* of one of its samples */
	uint32_t last_tally;	    /* an index plus one, the head of a list through `earlier` */
};

struct builder {
	struct histogram *histogram;
	struct places *places;
	struct intern_table settings;
	struct map rows; /* an index plus one, by setting and place */
	uint32_t *earlier;
	uint32_t setting;	  /* the one being summed */
	ARRAY(uint32_t) on_stack; /* how often each place is in the chain of callers */
};

/* A process goes by its main thread, and a thread by its latest name. */
static bool names_better(const struct recording *recording, uint32_t candidate, uint32_t current)
{
	const struct thread *a = recording_thread(recording, candidate);
	const struct thread *b = recording_thread(recording, current);

	return (COMPARE(a->tid == a->pid, b->tid == b->pid) ?: COMPARE(candidate, current)) > 0;
}

static void fill_setting_key(const struct histogram *histogram, const struct tally *tally,
			     struct setting_key *key)
{
	const struct recording *recording = histogram->profile->recording;
	const struct thread *thread = recording_thread(recording, tally->thread);
	const struct location *data = recording_location(recording, tally->data);
	unsigned keys = histogram->options.keys;

	memset(key, 0, sizeof(*key));
	if (keys & BIT(KEY_COMM))
		key->comm = thread->comm;
	if (keys & (BIT(KEY_PID) | BIT(KEY_TID)))
		key->pid = thread->pid;
	if (keys & BIT(KEY_TID))
		key->tid = thread->tid;
	if (keys & BIT(KEY_CPU))
		key->cpu = tally->cpu;
	if (keys & BIT(KEY_CORE_TYPE))
		key->core_type = recording_core_type(recording, tally->cpu);
	if (keys & BIT(KEY_DATA_CARD)) {
		key->data_card = histogram_card(histogram, tally->data);
		key->data_module = tally->data ? data->module : UINT32_MAX;
	}
}

static void file_under_setting(struct builder *builder, uint32_t index)
{
	const struct profile *profile = builder->histogram->profile;
	const struct tally *tally = &profile->tallies.items[index];
	struct setting_key key;

	fill_setting_key(builder->histogram, tally, &key);
	uint32_t id = intern(&builder->settings, &key);
	struct setting *setting = intern_item(&builder->settings, id);

	if (!setting->last_tally ||
	    names_better(profile->recording, tally->thread, setting->thread))
		setting->thread = tally->thread;
	setting->cpu = tally->cpu;
	setting->data = tally->data;
	builder->earlier[index] = setting->last_tally;
	setting->last_tally = index + 1;
}

static struct row *row_at(struct builder *builder, uint32_t place, uint32_t location,
			  uint32_t inline_level)
{
	struct histogram *histogram = builder->histogram;
	const struct setting *setting = intern_item(&builder->settings, builder->setting);
	uint64_t key = key_pair(builder->setting, place), known = map_get(&builder->rows, key);

	if (known) {
		struct row *row = &histogram->rows.items[known - 1];

		row->mixed_fields |= places_differences(builder->places, row->location, location);
		return row;
	}
	array_push(&histogram->rows, (struct row){.location = location,
						  .inline_level = inline_level,
						  .thread = setting->thread,
						  .cpu = setting->cpu,
						  .data = setting->data});
	map_set(&builder->rows, key, histogram->rows.count);
	return array_last(&histogram->rows);
}

static void add_by_core_type(struct histogram *histogram, struct row *row,
			     const struct tally *tally)
{
	const char *name = recording_core_type(histogram->profile->recording, tally->cpu);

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

	row->samples += tally->samples;
	row->weight += tally->weight;
	add_by_core_type(histogram, row, tally);
	card_contents_add(contents, row, tally);
}

static void enter_caller(void *context, uint32_t location)
{
	struct builder *builder = context;
	const uint32_t *places;

	for (size_t i = places_of(builder->places, location, &places); i--;) {
		array_extend(&builder->on_stack, (size_t)places[i] + 1);
		builder->on_stack.items[places[i]]++;
	}
}

/* Only a place's outermost frame counts, so recursion adds nothing. */
static void leave_caller(void *context, uint32_t location, uint64_t weight)
{
	struct builder *builder = context;
	const uint32_t *places;
	size_t count = places_of(builder->places, location, &places);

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
		const struct setting *setting = intern_item(&builder->settings, builder->setting);

		for (uint32_t at = setting->last_tally; at; at = builder->earlier[at - 1]) {
			const struct tally *tally = &profile->tallies.items[at - 1];

			add_self(builder, contents, tally);
			if (forest)
				stack_forest_add(forest, tally->stack, tally->weight);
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

static void list_core_types(struct histogram *histogram)
{
	array_for_each(type, &histogram->profile->recording->core_types) {
		bool is_known = false;

		array_for_each(share, &histogram->core_types)
			is_known |= share->name == type->name;
		if (!is_known)
			array_push(&histogram->core_types, (struct core_share){.name = type->name});
	}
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
	histogram->fields = sort_keys_fields(options->keys);
	list_core_types(histogram);

	AUTO(places) *places = places_create(histogram);
	AUTO_FREE uint32_t *earlier = must_calloc(profile->tallies.count + 1, sizeof(*earlier));
	struct builder builder = {
		.histogram = histogram,
		.places = places,
		.settings = INTERN_TABLE(sizeof(struct setting_key), sizeof(struct setting)),
		.earlier = earlier,
	};

	for (uint32_t i = 0; i < profile->tallies.count; i++)
		if (profile->tallies.items[i].event == options->event)
			file_under_setting(&builder, i);
	sum_settings(&builder);
	intern_free(&builder.settings);
	map_free(&builder.rows, NULL);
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
