#include "cards.h"

#include "base/text.h"

struct content {
	const char *name;
	uint32_t row, is_data;
	/* The key ends here. */
	uint64_t weight;
};

struct card_contents {
	struct histogram *histogram;
	struct intern_table table;
};

struct card_contents *card_contents_create(struct histogram *histogram)
{
	struct card_contents *contents = NEW(struct card_contents);

	contents->histogram = histogram;
	contents->table = INTERN_TABLE(offsetof(struct content, is_data) + sizeof(uint32_t),
				       sizeof(struct content));
	return contents;
}

static void add_content(struct card_contents *contents, struct content content)
{
	uint32_t id = intern(&contents->table, &content);

	((struct content *)intern_item(&contents->table, id))->weight += content.weight;
}

void card_contents_add(struct card_contents *contents, const struct row *row,
		       const struct tally *tally)
{
	const struct histogram *histogram = contents->histogram;
	const struct profile *profile = histogram->profile;
	uint32_t index = row - histogram->rows.items;

	if (histogram->options.keys & BIT(KEY_CARD)) {
		const char *name =
			histogram->options.for_people
				? profile_shown_symbol(profile, profile_pc(profile, tally))->label
				: profile_symbol(profile, profile_pc(profile, tally))->name;

		add_content(contents, (struct content){name, index, false, tally->weight});
	}
	if ((histogram->options.keys & BIT(KEY_DATA_CARD)) && tally->data) {
		const struct symbol_info *variable = profile_symbol(profile, tally->data);

		if (variable->mangled)
			add_content(contents,
				    (struct content){variable->name, index, true, tally->weight});
	}
}

static int compare_contents(const void *left, const void *right)
{
	const struct content *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: text_compare(a->name, b->name);
}

void card_contents_list(struct card_contents *contents)
{
	struct intern_table *table = &contents->table;

	array_sort_items(table->items, table->count, table->item_size, compare_contents);
	for (uint32_t id = 0; id < table->count; id++) {
		const struct content *content = intern_item(table, id);
		struct row *row = &contents->histogram->rows.items[content->row];

		array_push(content->is_data ? &row->data_symbols : &row->symbols, content->name);
	}
}

void card_contents_destroy(struct card_contents *contents)
{
	intern_free(&contents->table);
	free(contents);
}

static int compare_descending(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

size_t histogram_rows_holding(const struct histogram *histogram, unsigned percent)
{
	AUTO_ARRAY ARRAY(uint64_t) weights = {0};
	bool needs_data = histogram->options.keys & BIT(KEY_DATA_CARD);
	uint64_t total = 0, held = 0;
	size_t count = 0;

	array_for_each(row, &histogram->rows) {
		if (needs_data && !row->tally->data)
			continue;
		array_push(&weights, row->weight);
		total += row->weight;
	}
	array_sort(&weights, compare_descending);
	uint64_t wanted = total / 100 * percent + (total % 100 * percent + 99) / 100;

	while (count < weights.count && held < wanted)
		held += weights.items[count++];
	return count;
}
