/* A histogram as a table. The longest text, the function, comes last so that the rest aligns. */
#include <inttypes.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/text.h"
#include "report_text.h"

enum {
	DROPS_LAST = 1,
	DROPS_LATE,
	DROPS_EARLY,
	DROPS_FIRST
};

struct row_printer {
	struct table *table;
	const struct histogram *histogram;
	const struct module_labels *labels;
	const struct row *row;
};

static struct value value_of(const struct row_printer *printer, enum field field)
{
	return row_value(printer->histogram, printer->row, field);
}

static bool is_keyed_by(const struct histogram *histogram, enum sort_key_id key)
{
	return histogram->options.keys & BIT(key);
}

static void add_list(struct table *table, const struct string_list *names)
{
	AUTO_BUFFER struct buffer text = {0};

	array_for_each(name, names)
		buffer_printf(&text, "%s%s", text.size ? ", " : "", *name);
	table_add(table, STYLE_PLAIN, "%s", buffer_text(&text));
}

static void add_value(struct table *table, struct value value, enum style address_style)
{

	if (value.kind == VALUE_TEXT)
		table_add(table, STYLE_PLAIN, "%s", value.text);
	else if (value.kind == VALUE_NUMBER)
		table_add(table, STYLE_PLAIN, "%" PRIu64, value.number);
	else if (value.kind == VALUE_ADDRESS)
		table_add(table, address_style, "0x%" PRIx64, value.number);

	else if (value.kind == VALUE_LIST)
		add_list(table, value.list);
	else
		table_add(table, STYLE_FAINT, "-");
}

static void add_plain(const struct row_printer *printer, enum field field)
{
	add_value(printer->table, value_of(printer, field),
		  field == FIELD_SYMBOL_ADDRESS ? STYLE_FAINT : STYLE_PLAIN);
}

static void add_own_column(const struct row_printer *printer, const struct sort_key *key)
{
	struct value value = key->value(&printer->histogram->context, printer->row->tally);

	if (value.kind == VALUE_NUMBER && key->format_number)
		table_add(printer->table, STYLE_PLAIN, "%s", key->format_number(value.number).text);
	else
		add_value(printer->table, value, STYLE_PLAIN);
}

static void add_module(const struct row_printer *printer, enum field field)
{
	const struct row *row = printer->row;
	const struct histogram *histogram = printer->histogram;
	uint32_t module = field == FIELD_MODULE ? row_module(histogram, row)
						: recording_location(histogram->profile->recording,
								     row->tally->data)
							  ->module;

	if (row->mixed_fields & BIT(field))
		table_add(printer->table, STYLE_FAINT, "(several)");
	else
		table_add(printer->table, STYLE_PLAIN, "%s", printer->labels->by_module[module]);
}

static void add_path(const struct row_printer *printer, enum field field)
{
	if (value_of(printer, field).kind == VALUE_UNKNOWN)
		table_add_empty(printer->table);
	else
		add_plain(printer, field);
}

static void add_place(const struct row_printer *printer, struct value file, struct value line,
		      bool in_full)
{
	if (file.kind == VALUE_UNKNOWN) {
		table_add_empty(printer->table);
		return;
	}
	struct cell *cell = table_add(printer->table, STYLE_PLAIN, "%s",
				      in_full ? file.text : path_base_name(file.text));

	if (line.kind == VALUE_NUMBER)
		cell->text = arena_printf(&printer->table->arena, "%s:%" PRIu64, cell->text,
					  line.number);
}

static void add_source(const struct row_printer *printer, enum field field)
{
	const struct histogram *histogram = printer->histogram;
	bool has_line = histogram->fields & BIT(FIELD_LINE);

	add_place(printer, value_of(printer, field),
		  has_line ? value_of(printer, FIELD_LINE) : (struct value){0},
		  is_keyed_by(histogram, KEY_LINE) || is_keyed_by(histogram, KEY_FILE));
}

static void add_calling_line(const struct row_printer *printer, enum field field)
{
	struct value file = value_of(printer, field), line = value_of(printer, FIELD_OUTER_LINE);

	if (line.kind == VALUE_UNKNOWN || (file.text == value_of(printer, FIELD_FILE).text &&
					   line.number == value_of(printer, FIELD_LINE).number))
		table_add_empty(printer->table);
	else
		add_place(printer, file, line, false);
}

static void add_function(const struct row_printer *printer, enum field field)
{
	const struct source_function *function = row_function(printer->histogram, printer->row);

	(void)field;
	table_add(printer->table, STYLE_PLAIN, "%s", function->label)->suffix =
		function->is_inlined ? INLINED_MARK : "";
}

static void add_symbol(const struct row_printer *printer, enum field field)
{
	const struct histogram *histogram = printer->histogram;

	if (printer->row->mixed_fields & BIT(field)) {
		table_add(printer->table, STYLE_FAINT, "(several)");
		return;
	}
	const struct symbol_info *symbol = profile_code(histogram->profile, printer->row->location);
	struct cell *cell =
		table_add(printer->table, STYLE_PLAIN, "%s",
			  profile_shown_symbol(histogram->profile, printer->row->location)->label);

	if (is_keyed_by(histogram, KEY_PC) && symbol->has_address)
		cell->suffix = arena_printf(
			&printer->table->arena, "%s",
			format_offset(symbol->name,
				      value_of(printer, FIELD_PC).number - symbol->address)
				.text);
}

#define NUMBERS(title)                                                                             \
	{                                                                                          \
		title, .aligns_right = true                                                        \
	}
#define TEXT(title, shortening, width)                                                             \
	{                                                                                          \
		title, false, shortening, .comfortable = (width)                                   \
	}

static const struct layout {
	enum field field;
	void (*add)(const struct row_printer *printer, enum field field);
	struct column column;
} layouts[] = {
	{FIELD_PID, add_plain, NUMBERS("PID")},
	{FIELD_TID, add_plain, NUMBERS("TID")},
	{FIELD_COMM, add_plain, TEXT("Command", SHORTEN_END, 16)},
	{FIELD_CPU, add_plain, NUMBERS("CPU")},
	{FIELD_CORE_TYPE, add_plain, TEXT("Core type", SHORTEN_START, 16)},
	{FIELD_DATA_CARD, add_plain, NUMBERS("Data card")},
	{FIELD_DATA_MODULE, add_module, TEXT("Mapping", SHORTEN_END, 12)},
	{FIELD_DATA_SYMBOLS, add_plain, TEXT("Variables", SHORTEN_END, 24)},
	{FIELD_CARD, add_plain, NUMBERS("Card")},
	/* Of the addresses, only a 64-bit kernel's and JIT code's are long enough to be shortened.
	 */
	{FIELD_PC, add_plain, {"Address", true, SHORTEN_START, .comfortable = 18}},
	{FIELD_MODULE, add_module, TEXT("Module", SHORTEN_END, 16)},
	{FIELD_PATH, add_path, TEXT("Path", SHORTEN_START, 30)},
	{FIELD_FILE, add_source, TEXT("Source", SHORTEN_START, 18)},
	{FIELD_OUTER_FILE,
	 add_calling_line,
	 {"Inlined at", false, SHORTEN_START, 16, .drop_rank = DROPS_EARLY}},
	{FIELD_SYMBOL_ADDRESS,
	 add_plain,
	 {"Start", true, SHORTEN_START, 10, DROPS_LATE, .is_essential = true}},
	{FIELD_FUNCTION, add_function, TEXT("Function", SHORTEN_LABEL, 32)},
	{FIELD_SYMBOL, add_symbol, TEXT("Function", SHORTEN_LABEL, 32)},
	{FIELD_SYMBOLS, add_plain, TEXT("Functions", SHORTEN_END, 24)},
};

static bool is_shown(const struct histogram *histogram, enum field field)
{
	unsigned fields = histogram->fields;

	if (field == FIELD_PATH && (fields & (BIT(FIELD_FUNCTION) | BIT(FIELD_SYMBOL) |
					      BIT(FIELD_CARD) | BIT(FIELD_FILE))))
		return false;
	if (field == FIELD_SYMBOLS && (fields & BIT(FIELD_SYMBOL)))
		return false;
	return fields & BIT(field);
}

static bool shows_arguments(const struct histogram *histogram)
{
	return histogram->options.keys == BIT(KEY_PID) ||
	       histogram->options.keys == (BIT(KEY_PID) | BIT(KEY_COMM));
}

static size_t core_columns(const struct histogram *histogram)
{
	return histogram->fields & BIT(FIELD_CORE_TYPE) ? 0 : histogram->core_types.count;
}

static void add_columns(struct table *table, const struct histogram *histogram)
{
	bool inclusive = histogram->options.inclusive;

	if (inclusive)
		table_add_column(table, (struct column)NUMBERS("Inclusive"));
	else
		table_add_column(table, (struct column)NUMBERS("Percent"));
	table_add_column(table, (struct column){KEPT_TITLE, true, .drop_rank = DROPS_EARLY});
	if (inclusive)
		table_add_column(table, (struct column)NUMBERS("Self"));
	if (!histogram->options.metrics)
		table_add_column(table, (struct column)NUMBERS("Samples"));
	add_side_columns(table, histogram);
	for (size_t i = 0; i < core_columns(histogram); i++)
		table_add_column(table, (struct column){histogram->core_types.items[i].name, true,
							.drop_rank = is_keyed_by(histogram, KEY_PC)
									     ? DROPS_FIRST
									     : DROPS_LAST});
	for (enum sort_key_id id = 0; id < KEY_COUNT; id++)
		if (histogram_column(histogram, id))
			table_add_column(table,
					 (struct column)TEXT(sort_key(id)->title, SHORTEN_END, 24));
	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		struct column column = layouts[i].column;

		/* Beside a function and its line, a narrow terminal can do without the module. */
		if (layouts[i].field == FIELD_MODULE && (histogram->fields & BIT(FIELD_LINE)) &&
		    !is_keyed_by(histogram, KEY_MODULE)) {
			column.drop_rank = DROPS_LAST;
			column.is_essential = is_keyed_by(histogram, KEY_PC);
		}
		if (column.shortening == SHORTEN_LABEL &&
		    histogram->profile->options->naming.full_names)
			column.shortening = SHORTEN_NAME;
		if (layouts[i].field == FIELD_SYMBOL && (histogram->fields & BIT(FIELD_FUNCTION)))
			column.title = "Symbol";
		if (is_shown(histogram, layouts[i].field))
			table_add_column(table, column);
	}
	if (shows_arguments(histogram))
		table_add_column(table, (struct column)TEXT("Arguments", SHORTEN_COMMAND, 24));
}

void add_kept_share(struct table *table, const struct profile *profile, uint32_t event,
		    uint64_t weight)
{
	const struct profile_totals *totals = &profile->totals.items[event];

	if (totals->kept_weight == totals->weight || !totals->kept_weight)
		table_add_empty(table);
	else
		table_add(table, STYLE_PLAIN, "%.1f%%",
			  100 * (double)weight / (double)totals->kept_weight);
}

static void add_share(const struct row_printer *printer, uint64_t weight, bool stands_out)
{
	const struct histogram *histogram = printer->histogram;
	double percent = profile_percent(histogram->profile, histogram->options.event, weight);

	table_add(printer->table, stands_out ? style_of_percent(percent) : STYLE_PLAIN, "%.2f%%",
		  percent);
}

static void add_row(const struct row_printer *printer)
{
	const struct histogram *histogram = printer->histogram;
	const struct row *row = printer->row;
	bool inclusive = histogram->options.inclusive;
	uint64_t first = inclusive ? row->inclusive : row->weight;

	add_share(printer, first, !inclusive);
	add_kept_share(printer->table, histogram->profile, histogram->options.event, first);
	if (inclusive)
		add_share(printer, row->weight, true);
	if (!histogram->options.metrics)
		table_add(printer->table, STYLE_PLAIN, "%s", format_count(row->samples).text);
	add_side_cells(printer->table, histogram, row);
	for (size_t i = 0; i < core_columns(histogram); i++)
		add_share(printer, row->core_weights ? row->core_weights[i] : 0, false);
	for (enum sort_key_id id = 0; id < KEY_COUNT; id++)
		if (histogram_column(histogram, id))
			add_own_column(printer, sort_key(id));
	for (size_t i = 0; i < COUNT_OF(layouts); i++)
		if (is_shown(histogram, layouts[i].field))
			layouts[i].add(printer, layouts[i].field);
	if (shows_arguments(histogram))
		table_add(printer->table, STYLE_PLAIN, "%s",
			  recording_thread(histogram->profile->recording, row->tally->thread)
					  ->arguments
				  ?: "");
}

void print_histogram(const struct terminal *terminal, const struct histogram *histogram,
		     size_t count)
{
	AUTO_TABLE struct table table = {0};
	AUTO_MODULE_LABELS struct module_labels labels = module_labels_create(histogram->profile);

	add_columns(&table, histogram);
	for (size_t i = 0; i < count; i++)
		add_row(&(struct row_printer){&table, histogram, &labels,
					      &histogram->rows.items[i]});
	table_print(&table, terminal);
}
