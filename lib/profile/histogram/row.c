/* The fields of a histogram's rows, and the orders that they give. */
#include "base/text.h"
#include "profile/histogram.h"

static const struct value unknown = {.kind = VALUE_UNKNOWN};

static struct value text_value(const char *text)
{
	return text ? (struct value){VALUE_TEXT, .text = text} : unknown;
}

static struct value number_value(uint32_t number, uint32_t if_unknown)
{
	return number == if_unknown ? unknown : (struct value){VALUE_NUMBER, .number = number};
}

static struct value address_value(uint64_t address, bool is_known)
{
	return is_known ? (struct value){VALUE_ADDRESS, .number = address} : unknown;
}

struct value module_value(struct recording *recording, uint32_t module, enum field field)
{
	const struct module *described = recording_module(recording, module);
	const struct build_id *id = &described->identity.build_id;

	if (field == FIELD_MODULE)
		return text_value(described->name);
	if (field == FIELD_PATH)
		return text_value(described->kind == MODULE_FILE ? described->path : NULL);
	if (!id->size)
		return unknown;
	return text_value(recording_string(recording, format_hex(id->bytes, id->size).text));
}

static struct value source_value(struct symbolizer *symbolizer, const struct row *row,
				 enum field field)
{
	const struct source_frame *frames;
	size_t count = symbolizer_frames(symbolizer, row->location, true, &frames);
	bool is_outer = field == FIELD_OUTER_FILE || field == FIELD_OUTER_LINE;
	const struct source_frame *frame = &frames[is_outer ? count - 1 : row->inline_level];

	if (field == FIELD_FILE || field == FIELD_OUTER_FILE)
		return text_value(frame->file);
	return number_value(frame->line, 0);
}

static struct value symbol_value(const struct profile *profile, const struct row *row,
				 enum field field)
{
	const struct symbol_info *symbol = profile_code(profile, row->location);

	if (field == FIELD_SYMBOL)
		return text_value(symbol->name);
	return address_value(symbol->address, symbol->has_address);
}

struct value row_value(const struct histogram *histogram, const struct row *row, enum field field)
{
	struct recording *recording = histogram->profile->recording;
	const struct location *data = recording_location(recording, row->tally->data);
	const struct thread *thread = recording_thread(recording, row->tally->thread);

	if (row->mixed_fields & BIT(field))
		return unknown;
	switch (field) {
	case FIELD_COMM:
		return text_value(thread->comm);
	case FIELD_PID:
		return number_value(thread->pid, UINT32_MAX);
	case FIELD_TID:
		return number_value(thread->tid, UINT32_MAX);
	case FIELD_CPU:
		return number_value(row->tally->cpu, NO_CPU);
	case FIELD_CORE_TYPE:
		return text_value(tally_core_type(histogram->profile, row->tally));
	case FIELD_PC:
		return address_value(
			symbolizer_address(histogram->profile->symbolizer, row->location),
			row->location);
	case FIELD_CARD:
		return address_value(key_card(&histogram->context, row->location), row->location);
	case FIELD_FUNCTION:
		return text_value(row_function(histogram, row)->name);
	case FIELD_INLINED:
		return number_value(row_function(histogram, row)->is_inlined, UINT32_MAX);
	case FIELD_SYMBOL:
	case FIELD_SYMBOL_ADDRESS:
		return symbol_value(histogram->profile, row, field);
	case FIELD_SYMBOLS:
		return (struct value){VALUE_LIST, .list = &row->symbols};
	case FIELD_MODULE:
	case FIELD_PATH:
	case FIELD_BUILD_ID:
		return module_value(recording, row_module(histogram, row), field);
	case FIELD_DATA_CARD:
		return address_value(key_card(&histogram->context, row->tally->data),
				     row->tally->data);
	case FIELD_DATA_SYMBOLS:
		return (struct value){VALUE_LIST, .list = &row->data_symbols};
	case FIELD_DATA_MODULE:
		return row->tally->data ? module_value(recording, data->module, FIELD_MODULE)
					: unknown;
	default:
		return source_value(histogram->profile->symbolizer, row, field);
	}
}

const struct sort_key *histogram_column(const struct histogram *histogram, enum sort_key_id id)
{
	return (histogram->options.keys & BIT(id)) && sort_key(id)->value ? sort_key(id) : NULL;
}

/* Unknown values come last. */
static int compare_values(struct value a, struct value b)
{
	if (a.kind != b.kind)
		return a.kind == VALUE_UNKNOWN ? 1 : -1;
	if (a.kind == VALUE_TEXT)
		return a.text == b.text ? 0 : text_compare(a.text, b.text);
	return a.kind == VALUE_UNKNOWN ? 0 : COMPARE(a.number, b.number);
}

struct row_order {
	const struct histogram *histogram;
	bool by_position, by_weight;
	enum field fields[FIELD_COUNT];
	size_t count;
};

static int compare_columns(const struct histogram *histogram, const struct row *a,
			   const struct row *b, bool leading)
{
	int result = 0;

	for (unsigned keys = histogram->options.keys; keys && !result; keys &= keys - 1) {
		const struct sort_key *key = histogram_column(histogram, __builtin_ctz(keys));

		if (key && key->leads_order == leading)
			result = compare_values(key->value(&histogram->context, a->tally),
						key->value(&histogram->context, b->tally));
	}
	return result;
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct row_order *order = context;
	const struct row *a = left, *b = right;
	int result = order->by_position ? compare_columns(order->histogram, a, b, true) : 0;

	if (order->by_weight && order->histogram->options.by_self && !result)
		result = COMPARE(b->weight, a->weight) ?: COMPARE(b->samples > 0, a->samples > 0);
	if (order->by_weight && !result)
		result = COMPARE(b->inclusive, a->inclusive) ?: COMPARE(b->weight, a->weight);
	for (size_t i = 0; i < order->count && !result; i++)
		result = compare_values(row_value(order->histogram, a, order->fields[i]),
					row_value(order->histogram, b, order->fields[i]));
	return result ?: compare_columns(order->histogram, a, b, true) ?: compare_columns(order->histogram, a, b, false) ?: COMPARE(a->location, b->location) ?: COMPARE(a->tally->data, b->tally->data);
}

/* Those of `fields` that are in the set `usable` decide, in their order. */
static void sort_rows(struct histogram *histogram, struct row_order order, const enum field *fields,
		      size_t count, unsigned usable)
{
	order.histogram = histogram;

	for (size_t i = 0; i < count; i++)
		if (usable & BIT(fields[i]))
			order.fields[order.count++] = fields[i];
	if (histogram->rows.count)
		qsort_r(histogram->rows.items, histogram->rows.count, sizeof(struct row),
			compare_rows, &order);
}

static void sort_heaviest_first(struct histogram *histogram, bool by_position)
{
	static const enum field ties[] = {
		FIELD_FILE,	FIELD_LINE,	 FIELD_FUNCTION,    FIELD_SYMBOL,
		FIELD_COMM,	FIELD_CORE_TYPE, FIELD_PC,	    FIELD_SYMBOL_ADDRESS,
		FIELD_MODULE,	FIELD_CARD,	 FIELD_DATA_MODULE, FIELD_DATA_CARD,
		FIELD_PID,	FIELD_TID,	 FIELD_CPU,	    FIELD_PATH,
		FIELD_BUILD_ID,
	};
	unsigned usable = histogram->fields;

	/* The order by pc must cost no look-up of lines, and hold without the debug files. */
	if (histogram->options.keys & BIT(KEY_PC))
		usable &= ~(BIT(FIELD_FILE) | BIT(FIELD_LINE));
	sort_rows(histogram, (struct row_order){.by_position = by_position, .by_weight = true},
		  ties, COUNT_OF(ties), usable);
}

void histogram_sort_by_weight(struct histogram *histogram)
{
	sort_heaviest_first(histogram, false);
}

void histogram_sort_by_leading_key(struct histogram *histogram)
{
	sort_heaviest_first(histogram, true);
}

void histogram_sort_by_address(struct histogram *histogram)
{
	static const enum field fields[] = {FIELD_MODULE, FIELD_PATH,	     FIELD_BUILD_ID,
					    FIELD_CARD,	  FIELD_DATA_MODULE, FIELD_DATA_CARD};

	sort_rows(histogram, (struct row_order){0}, fields, COUNT_OF(fields), histogram->fields);
}
