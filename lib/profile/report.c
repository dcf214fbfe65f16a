#include "profile/report.h"

#include <math.h>

#include "profile/quality.h"

#define USUAL_TRACKS 12
#define MOST_TRACKS 256

static uint64_t min_weight(const struct report *report, uint32_t event)
{
	uint64_t total = report->profile->totals.items[event].weight;
	double weight = ceil((double)total * report->options.percent_limit / 100);

	return weight < (double)total ? (uint64_t)weight : total;
}

size_t report_row_count(const struct report *report, const struct histogram *histogram)
{
	uint64_t least = min_weight(report, histogram->options.event);
	size_t count = 0;

	array_for_each(row, &histogram->rows)
		count += (histogram->options.by_self ? row->weight
						     : MAX(row->weight, row->inclusive)) >= least;
	return report->options.top ? MIN(count, report->options.top) : count;
}

bool report_has_callers(const struct profile *profile, unsigned keys)
{
	bool has_chains = false, has_places = false;

	array_for_each(run, &profile->recording->runs)
		has_chains |= run->call_graph != CALL_GRAPH_NONE;
	for (; keys; keys &= keys - 1)
		has_places |= sort_key(__builtin_ctz(keys))->of_place != NULL;
	return has_chains && has_places;
}

static bool shares_table(const struct report_options *options)
{
	return options->metrics || options->side_by_side;
}

static struct histogram *create_histogram(const struct report *report, uint32_t event,
					  unsigned keys)
{
	return histogram_create(report->profile,
				&(struct histogram_options){
					.event = event,
					.keys = keys,
					.card_size = report->options.card_size,
					.inclusive = report->options.inclusive,
					.by_self = report->options.by_self,
					.for_people = report->options.for_people,
					.all_events = shares_table(&report->options),
					.metrics = report->options.metrics,
					.side_by_side = report->options.side_by_side,
				});
}

/* The functions that have samples of their own, by those. */
static struct histogram *create_function_table(const struct report *report, uint32_t event)
{
	struct histogram *functions = histogram_create(
		report->profile, &(struct histogram_options){.event = event,
							     .keys = BIT(KEY_FUNCTION),
							     .inclusive = true,
							     .by_self = true});
	size_t count = 0;

	array_for_each(row, &functions->rows)
		count += row->samples > 0;
	histogram_keep_first(functions, count);
	return functions;
}

static void keep_first_children(struct call_tree *tree, uint64_t most)
{
	for (uint32_t index = 0; index < tree->nodes.count; index++) {
		uint32_t child = call_tree_node(tree, index)->first_child;

		for (uint64_t rank = 1; child && rank < most; rank++)
			child = call_tree_node(tree, child)->next_sibling;
		call_tree_node(tree, child)->next_sibling = 0;
	}
}

static struct call_tree *create_tree(const struct report *report, uint32_t event)
{
	const struct call_tree_options options = {
		.event = event,
		.bottom_up = report->options.view == VIEW_CALLEES,
		.by_function = report->options.keys & BIT(KEY_FUNCTION),
		.folds = report->options.folds,
		.min_weight = min_weight(report, event),
	};
	struct call_tree *tree = call_tree_create(report->profile, &options);

	if (report->options.top)
		keep_first_children(tree, report->options.top);
	return tree;
}

static void measure_working_sets(struct report_section *section)
{
	static const unsigned percents[COUNT_OF(section->working_sets)] = {50, 90, 99};

	for (size_t i = 0; i < COUNT_OF(percents); i++)
		section->working_sets[i] = (struct working_set){
			percents[i], histogram_rows_holding(section->histogram, percents[i])};
}

static void warn_without_data_addresses(const struct profile *profile, uint32_t event)
{
	struct recording *recording = profile->recording;

	array_for_each(tally, &profile->tallies)
		if (tally->event == event && tally->data)
			return;
	if (profile->totals.items[event].kept_samples)
		WARN(&recording->warnings, no_address_recorded,
		     FIGURE(event, recording->events.items[event].name));
}

static struct report_section create_section(const struct report *report, uint32_t event)
{
	const struct report_options *options = &report->options;
	struct report_section section = {.event = event};

	if (options->view == VIEW_TIMELINE) {
		section.timeline = timeline_create(report->profile, event,
						   MIN(options->top ?: USUAL_TRACKS, MOST_TRACKS));
		return section;
	}
	if (options->view == VIEW_CALLERS || options->view == VIEW_CALLEES) {
		section.tree = create_tree(report, event);
		return section;
	}
	if (options->view == VIEW_OVERVIEW) {
		section.histogram = create_function_table(report, event);
		section.pcs = create_histogram(report, event, BIT(KEY_PC));
		return section;
	}
	section.histogram = create_histogram(report, event, options->keys);
	if (options->keys == BIT(KEY_CARD) || options->keys == BIT(KEY_DATA_CARD))
		measure_working_sets(&section);
	if (options->keys & BIT(KEY_DATA_CARD))
		warn_without_data_addresses(report->profile, event);
	if (options->view == VIEW_HEAT || sort_keys_lead(options->keys))
		histogram_keep_first(section.histogram,
				     report_row_count(report, section.histogram));
	if (options->view == VIEW_HEAT)
		histogram_sort_by_address(section.histogram);
	else if (sort_keys_lead(options->keys))
		histogram_sort_by_leading_key(section.histogram);
	return section;
}

struct report *report_create(struct profile *profile, const struct report_options *options)
{
	struct report *report = NEW(struct report);

	report->profile = profile;
	report->options = *options;
	for (uint32_t event = 0; event < profile->totals.count; event++)
		if (shares_table(options) ? event == options->first_event
					  : profile->totals.items[event].selected)
			array_push(&report->sections, create_section(report, event));
	return report;
}

void report_explain(const struct report *report, size_t most_rows)
{
	array_for_each(section, &report->sections) {
		const struct histogram *histogram = section->pcs ?: section->histogram;

		if (!histogram || !(histogram->fields & BIT(FIELD_LINE)))
			continue;
		size_t count = report_row_count(report, histogram);

		/* A module's lines are missed only once they have been asked for. */
		for (size_t i = 0; i < MIN(count, most_rows); i++)
			row_value(histogram, &histogram->rows.items[i], FIELD_LINE);
	}
	quality_explain_modules(report->profile);
}

struct run report_merged_run(const struct report *report)
{
	const struct recording *recording = report->profile->recording;
	struct run merged = recording->runs.items[0];

	for (size_t i = 1; i < recording->runs.count; i++) {
		const struct run *run = &recording->runs.items[i];
		bool has_cpu_time =
			merged.user_ns + merged.system_ns && run->user_ns + run->system_ns;

		merged.duration_ns += run->duration_ns;
		merged.user_ns = has_cpu_time ? merged.user_ns + run->user_ns : 0;
		merged.system_ns = has_cpu_time ? merged.system_ns + run->system_ns : 0;
		if (merged.exit_status <= 0)
			merged.exit_status = MAX(merged.exit_status, run->exit_status);
		if (merged.command != run->command)
			merged.command = NULL;
		if (merged.cpu_name != run->cpu_name)
			merged.cpu_name = NULL;
		if (merged.arch != run->arch)
			merged.arch = ARCH_UNKNOWN;
	}
	return merged;
}

double report_waiting_percent(const struct report *report)
{
	struct run run = report_merged_run(report);
	uint64_t cpu_ns = run.user_ns + run.system_ns;

	return cpu_ns && cpu_ns < run.duration_ns
		       ? 100 - 100 * (double)cpu_ns / (double)run.duration_ns
		       : 0;
}

void report_destroy(struct report *report)
{
	array_for_each(section, &report->sections) {
		if (section->histogram)
			histogram_destroy(section->histogram);
		if (section->pcs)
			histogram_destroy(section->pcs);
		if (section->tree)
			call_tree_destroy(section->tree);
		timeline_destroy(section->timeline);
	}
	array_free(&report->sections);
	free(report);
}
