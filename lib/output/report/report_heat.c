/* Draws cards in address order: a line for each stretch of addresses that has samples. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "report_text.h"

#define CARDS_IN_A_LINE 32

static const struct {
	double from_percent;
	char glyph;
} shades[] = {{0, '.'}, {0.1, ':'}, {0.3, '+'}, {1, '*'}, {3, '#'}, {10, '@'}};

struct heat_line {
	uint32_t module;
	uint64_t address, weight, module_weight;
	const struct row *hottest;
	char glyphs[CARDS_IN_A_LINE + 1];
};

static char glyph_of(double percent)
{
	size_t shade = COUNT_OF(shades) - 1;

	while (shade && percent < shades[shade].from_percent)
		shade--;
	return shades[shade].glyph;
}

static bool shows_data(const struct histogram *histogram)
{
	return histogram->options.keys & BIT(KEY_DATA_CARD);
}

static double percent_of(const struct histogram *histogram, uint64_t weight)
{
	return profile_percent(histogram->profile, histogram->options.event, weight);
}

static void add_line(struct table *table, const struct histogram *histogram,
		     const struct module_labels *labels, const struct heat_line *line)
{
	const struct string_list *names =
		shows_data(histogram) ? &line->hottest->data_symbols : &line->hottest->symbols;
	double percent = percent_of(histogram, line->weight);

	table_add(table, style_of_percent(percent), "%.2f%%", percent);
	table_add(table, STYLE_PLAIN, "%s", labels->by_module[line->module]);
	table_add(table, STYLE_PLAIN, "0x%" PRIx64, line->address);
	table_add(table, style_of_percent(percent_of(histogram, line->hottest->weight)), "|%s|",
		  line->glyphs);
	table_add(table, STYLE_PLAIN, "%s", names->count ? names->items[0] : "");
}

static int compare_lines(const void *left, const void *right)
{
	const struct heat_line *a = left, *b = right;

	return COMPARE(b->module_weight, a->module_weight) ?: COMPARE(a->hottest, b->hottest);
}

/* The heaviest module comes first. */
static void add_lines(struct table *table, const struct histogram *histogram)
{
	const struct recording *recording = histogram->profile->recording;
	AUTO_MODULE_LABELS struct module_labels labels = module_labels_create(histogram->profile);
	AUTO_FREE uint64_t *module_weights =
		must_calloc(recording->modules.count, sizeof(uint64_t));
	AUTO_ARRAY ARRAY(struct heat_line) lines = {0};
	uint64_t card_size = histogram->options.card_size, span = card_size * CARDS_IN_A_LINE;
	struct heat_line *last = NULL;

	array_for_each(row, &histogram->rows) {
		uint32_t id = shows_data(histogram) ? row->tally->data : row->location;
		uint32_t module = recording_location(recording, id)->module;
		uint64_t card = key_card(&histogram->context, id), start = card - card % span;

		if (!id)
			continue;
		if (!last || last->module != module || last->address != start) {
			array_push(&lines, (struct heat_line){module, start, .hottest = row});
			last = array_last(&lines);
			memset(last->glyphs, ' ', CARDS_IN_A_LINE);
		}
		last->glyphs[card % span / card_size] =
			glyph_of(percent_of(histogram, row->weight));
		last->weight += row->weight;
		module_weights[module] += row->weight;
		if (row->weight > last->hottest->weight)
			last->hottest = row;
	}
	array_for_each(line, &lines)
		line->module_weight = module_weights[line->module];
	array_sort(&lines, compare_lines);
	array_for_each(line, &lines)
		add_line(table, histogram, &labels, line);
}

static void print_legend(const struct terminal *terminal)
{
	fprintf(terminal->out, "\nA card's share:   %c any", shades[0].glyph);
	for (size_t i = 1; i < COUNT_OF(shades); i++)
		fprintf(terminal->out, "   %c %g%%", shades[i].glyph, shades[i].from_percent);
	fputs(" or more\n", terminal->out);
}

void print_heat(const struct terminal *terminal, const struct histogram *histogram)
{
	AUTO_TABLE struct table table = {0};
	AUTO_FREE char *title = must_asprintf("%d cards of %s", CARDS_IN_A_LINE,
					      format_size(histogram->options.card_size).text);

	table_add_column(&table, (struct column){"Percent", .aligns_right = true});
	table_add_column(&table, (struct column){shows_data(histogram) ? "Mapping" : "Module",
						 false, SHORTEN_END, .comfortable = 10});
	table_add_column(&table, (struct column){"Address", .aligns_right = true});
	table_add_column(&table, (struct column){.title = title});
	table_add_column(&table,
			 (struct column){"Hottest", false, SHORTEN_NAME, 10, .drop_rank = 1});
	add_lines(&table, histogram);
	table_print(&table, terminal);
	if (table.cells.count)
		print_legend(terminal);
}
