/* The page's heat map: each module's cards in address order. */
#include <inttypes.h>

#include "flame_graph.h"
#include "markup.h"
#include "profile/histogram.h"

#define CARDS_PER_LINE 64 /* as in assets/page.css */
#define LINE_SIZE ((uint64_t)CARDS_PER_LINE * CARD_SIZE)
#define HEAT_LEVELS 6
#define MOST_MODULES 12
#define MOST_LINES 256
#define MOST_NAMES 4

/* Neighbouring rows of the histogram. */
struct module_cards {
	const struct row *first, *end;
	uint64_t weight;
};

struct heat {
	const struct histogram *histogram;
	uint64_t hottest;
	FILE *out;
};

static uint32_t module_of(const struct histogram *histogram, const struct row *row)
{
	return recording_location(histogram->profile->recording, row->location)->module;
}

static double percent_of(const struct heat *heat, uint64_t weight)
{
	return profile_percent(heat->histogram->profile, heat->histogram->options.event, weight);
}

/* Each level stands for a third of the weight of the one above. */
static unsigned level_of(const struct heat *heat, uint64_t weight)
{
	unsigned level = HEAT_LEVELS;

	for (uint64_t bound = heat->hottest / 3; level > 1 && weight <= bound; bound /= 3)
		level--;
	return level;
}

static void print_card(const struct heat *heat, const struct row *row, uint64_t address)
{
	fprintf(heat->out,
		"<i class=\"heat%u\" style=\"grid-column:%" PRIu64 "\" title=\"0x%" PRIx64
		": %.2f%%, %s samples",
		level_of(heat, row->weight), address % LINE_SIZE / CARD_SIZE + 1, address,
		percent_of(heat, row->weight), format_count(row->samples).text);
	for (size_t i = 0; i < MIN(row->symbols.count, MOST_NAMES); i++) {
		fputs("&#10;", heat->out);
		markup_print(heat->out, row->symbols.items[i]);
	}
	fputs("\"></i>", heat->out);
}

static void print_module(const struct heat *heat, const struct module_cards *cards)
{
	const struct histogram *histogram = heat->histogram;
	const struct row *row = cards->first;
	uint64_t previous = 0;

	fputs("<figure>\n<figcaption><b>", heat->out);
	markup_print(
		heat->out,
		recording_module(histogram->profile->recording, module_of(histogram, row))->name);
	fprintf(heat->out, "</b> %.1f%% in %s card%s</figcaption>\n",
		percent_of(heat, cards->weight), format_count(cards->end - row).text,
		cards->end - row == 1 ? "" : "s");
	for (unsigned lines = 0; row < cards->end && lines < MOST_LINES; lines++) {
		uint64_t line = row_value(histogram, row, FIELD_CARD).number / LINE_SIZE;

		fprintf(heat->out, "<div class=\"line%s\"><code>%" PRIx64 "</code><div>",
			lines && line != previous + 1 ? " apart" : "", line * LINE_SIZE);
		for (; row < cards->end; row++) {
			uint64_t address = row_value(histogram, row, FIELD_CARD).number;

			if (address / LINE_SIZE != line)
				break;
			print_card(heat, row, address);
		}
		fputs("</div></div>\n", heat->out);
		previous = line;
	}
	if (row < cards->end)
		fprintf(heat->out,
			"<p>%s more cards: see <code>armprof report --heat</code>.</p>\n",
			format_count(cards->end - row).text);
	fputs("</figure>\n", heat->out);
}

static void print_working_set(const struct histogram *histogram, FILE *out)
{
	static const unsigned percents[] = {50, 90, 99};

	fprintf(out, "<h2>Cards</h2>\n<p>Code in address order, %d bytes a square.", CARD_SIZE);
	for (size_t i = 0; i < COUNT_OF(percents) && histogram->rows.count; i++) {
		size_t count = histogram_rows_holding(histogram, percents[i]);

		fprintf(out, " %u%% %s in <b>%s card%s</b> (%s)%s", percents[i],
			i ? "" : "of the samples lie", format_count(count).text,
			count == 1 ? "" : "s", format_size((uint64_t)count * CARD_SIZE).text,
			i + 1 < COUNT_OF(percents) ? "," : ".");
	}
	fputs(" <span class=\"scale\">cold ", out);
	for (unsigned level = 1; level <= HEAT_LEVELS; level++)
		fprintf(out, "<i class=\"heat%u\"></i>", level);
	fputs(" hot</span></p>\n", out);
}

static int compare_modules(const void *left, const void *right)
{
	const struct module_cards *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->first, b->first);
}

void flame_print_heat(const struct flame_graph *graph, FILE *out)
{
	struct histogram_options options = {.event = graph->options->event, .keys = BIT(KEY_CARD)};
	AUTO(histogram) *histogram = histogram_create(graph->profile, &options);
	AUTO_ARRAY ARRAY(struct module_cards) modules = {0};
	struct heat heat = {.histogram = histogram, .out = out};

	print_working_set(histogram, out);
	histogram_sort_by_address(histogram);
	array_for_each(row, &histogram->rows) {
		if (!modules.count || module_of(histogram, row) != module_of(histogram, row - 1))
			array_push(&modules, (struct module_cards){.first = row});
		array_last(&modules)->end = row + 1;
		array_last(&modules)->weight += row->weight;
		heat.hottest = MAX(heat.hottest, row->weight);
	}
	array_sort(&modules, compare_modules);
	fputs("<div class=\"modules\">\n", out);
	for (size_t i = 0; i < MIN(modules.count, MOST_MODULES); i++)
		print_module(&heat, &modules.items[i]);
	fputs("</div>\n", out);
	if (modules.count > MOST_MODULES)
		fprintf(out, "<p>%zu colder modules: see <code>armprof report --heat</code>.</p>\n",
			modules.count - MOST_MODULES);
}
