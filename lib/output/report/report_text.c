/* The frame of a text report. Functions that return a number give the lines that they take. */
#include "report_text.h"

#include <limits.h>

#include "report_timeline.h"

#include "output/metric_cells.h"

#define FEWEST_FUNCTIONS 9
#define FEWEST_PCS 4
#define MOST_FUNCTIONS 30
#define MOST_PCS 15
#define TABLE_HEADS 3 /* the columns' titles, twice, and the title of the program counters */

#define PIPE_SENTENCE_WIDTH 100
#define PIPE_TABLE_WIDTH 160

#define NOTABLE_WAITING_PERCENT 20

static bool has_states(const struct report *report)
{
	array_for_each(event, &report->profile->recording->events)
		if (event->has_states)
			return true;
	return false;
}

static unsigned print_hint(const struct terminal *terminal, const struct report *report)
{
	const struct report_options *options = &report->options;

	if (options->view == VIEW_OVERVIEW && has_states(report))
		return terminal_paragraph(
			terminal, STYLE_FAINT,
			"More: --tid N, --state blocked, -s wait|waker|function, --tree caller");
	if (options->view == VIEW_OVERVIEW &&
	    report_waiting_percent(report) >= NOTABLE_WAITING_PERCENT)
		return terminal_paragraph(terminal, STYLE_FAINT,
					  "More: --children, --tree caller; `armprof record "
					  "--wall` shows the waiting");
	if (options->view == VIEW_OVERVIEW)
		return terminal_paragraph(terminal, STYLE_FAINT,
					  "More: -s function|line|pc, --children, --tree caller, "
					  "--heat; armprof annotate");
	return terminal_paragraph(terminal, STYLE_FAINT,
				  "Rows below %g%% are left out; --percent-limit 0 shows all.",
				  options->percent_limit);
}

/* How a section of the overview shares out its screen. */
struct plan {
	size_t functions, pcs;
	unsigned warning_lines;
	bool has_hint, has_gaps;
};

static unsigned take(unsigned *spare, size_t wanted)
{
	unsigned taken = MIN(*spare, wanted);

	*spare -= taken;
	return taken;
}

/* Rows come first, then what changes their meaning, then comfort, and then more rows. */
static struct plan plan_screen(const struct terminal *terminal, const struct report *report,
			       const struct report_section *section)
{
	const struct warnings *warnings = &report->profile->recording->warnings;
	size_t functions = report_row_count(report, section->histogram),
	       pcs = report_row_count(report, section->pcs);
	struct plan plan = {MIN(functions, FEWEST_FUNCTIONS), MIN(pcs, FEWEST_PCS),
			    .warning_lines = 0};
	unsigned spare = terminal->height - terminal->is_terminal; /* the shell's prompt */
	struct terminal counter = *terminal;

	if (report->options.top)
		return (struct plan){functions, pcs, UINT_MAX, true, true};
	counter.out = NULL;
	take(&spare, print_section_head(&counter, report, section) + TABLE_HEADS + plan.functions +
			     plan.pcs + (report->sections.count > 1));
	if (section == report->sections.items) {
		take(&spare, (report->sections.count > 1) + terminal_notes(&counter, "", warnings));
		plan.warning_lines = spare;
		take(&spare, terminal_warnings(&counter, warnings, spare));
	}
	plan.has_hint = take(&spare, print_hint(&counter, report));
	plan.has_gaps = spare >= 2 && take(&spare, 2);
	plan.pcs += take(&spare, MIN(MIN(pcs, MOST_PCS) - plan.pcs, spare / 3));
	plan.functions += take(&spare, MIN(functions, MOST_FUNCTIONS) - plan.functions);
	plan.pcs += take(&spare, MIN(pcs, MOST_PCS) - plan.pcs);
	return plan;
}

static void print_overview(const struct terminal *terminal, const struct report *report,
			   const struct report_section *section, const struct plan *plan)
{
	bool is_imprecise = report->profile->recording->events.items[section->event].imprecise;

	fputs(plan->has_gaps ? "\n" : "", terminal->out);
	print_functions(terminal, section->histogram, plan->functions);
	fputs(plan->has_gaps ? "\n" : "", terminal->out);
	terminal_paragraph(terminal, STYLE_PLAIN, "Hottest program counters (%zu of %s)%s",
			   plan->pcs, format_count(section->pcs->rows.count).text,
			   is_imprecise ? "; the cause may lie a little before" : "");
	print_histogram(terminal, section->pcs, plan->pcs);
}

static void print_working_sets(const struct terminal *terminal,
			       const struct report_section *section)
{
	fputc('\n', terminal->out);
	for (size_t i = 0; i < COUNT_OF(section->working_sets); i++) {
		const struct working_set *set = &section->working_sets[i];

		terminal_paragraph(
			terminal, STYLE_PLAIN, "%u%% of the samples are in %s card%s (%s)",
			set->percent, format_count(set->cards).text, set->cards == 1 ? "" : "s",
			format_size(set->cards * section->histogram->options.card_size).text);
	}
}

static void print_body(const struct terminal *terminal, const struct report *report,
		       const struct report_section *section)
{
	const struct sampled_metrics *metrics = report->options.metrics;

	if (metrics)
		print_whole_metrics(terminal, metrics);
	if (section->working_sets[0].cards)
		print_working_sets(terminal, section);
	fputc('\n', terminal->out);
	if (section->tree)
		print_tree(terminal, report, section);
	else if (section->timeline)
		print_timeline(terminal, section->timeline);
	else if (report->options.view == VIEW_HEAT)
		print_heat(terminal, section->histogram);
	else
		print_histogram(terminal, section->histogram,
				report_row_count(report, section->histogram));
	if (!metrics)
		return;
	fputc('\n', terminal->out);
	print_metric_legend(terminal, metrics->columns.items, metrics->columns.count);
	terminal_paragraph(
		terminal, STYLE_FAINT,
		"More: -s line, --rank-by EVENT, --side-by-side, -M none; armprof annotate");
}

static size_t lines_for_threads(const struct terminal *terminal, const struct report *report,
				const struct report_section *section)
{
	const struct warnings *warnings = &report->profile->recording->warnings;
	unsigned spare = terminal->height - terminal->is_terminal;
	struct terminal counter = *terminal;

	counter.out = NULL;
	take(&spare, print_section_head(&counter, report, section) + print_hint(&counter, report) +
			     terminal_warnings(&counter, warnings, UINT_MAX) +
			     terminal_notes(&counter, "", warnings));
	return spare;
}

/* Returns whether there is room for a hint. */
static bool print_section(const struct terminal *terminal, const struct report *report,
			  const struct report_section *section, bool quiet)
{
	bool has_several = report->sections.count > 1;
	bool has_rows = report->profile->totals.items[section->event].kept_samples;
	const struct warnings *warnings = &report->profile->recording->warnings;
	struct plan plan = {.warning_lines = UINT_MAX, .has_hint = true};

	if (section->pcs && has_rows)
		plan = plan_screen(terminal, report, section);
	if (has_several && section == report->sections.items)
		terminal_warnings(terminal, warnings, plan.warning_lines);
	if (has_several)
		fputc('\n', terminal->out);
	if (!quiet || has_several)
		print_section_head(terminal, report, section);
	if (!has_several)
		terminal_warnings(terminal, warnings, plan.warning_lines);
	/* Below a long table, nobody would see them. */
	if (!has_several && !section->pcs)
		terminal_notes(terminal, "", warnings);
	if (has_rows && section->pcs &&
	    report->profile->recording->events.items[section->event].has_states)
		print_threads(terminal, report, section->event,
			      lines_for_threads(terminal, report, section));
	else if (has_rows && section->pcs)
		print_overview(terminal, report, section, &plan);
	else if (has_rows)
		print_body(terminal, report, section);
	return plan.has_hint;
}

void report_print_text(const struct report *report, const struct terminal *output, bool quiet)
{
	const struct warnings *warnings = &report->profile->recording->warnings;
	bool is_overview = report->options.view == VIEW_OVERVIEW, has_room = true;
	struct terminal screen = *output;
	const struct terminal *terminal = &screen;

	if (!screen.is_terminal && is_overview) {
		screen.width = PIPE_SENTENCE_WIDTH;
		screen.table_width =
			report->profile->options->naming.full_names ? 0 : PIPE_TABLE_WIDTH;
	}
	report_explain(report, is_overview && !report->options.top ? MOST_PCS : SIZE_MAX);
	if (!quiet && report->sections.count != 1)
		print_run(terminal, report);
	if (!report->sections.count)
		terminal_warnings(terminal, warnings, UINT_MAX);
	array_for_each(section, &report->sections)
		has_room = print_section(terminal, report, section, quiet);
	if (is_overview || report->sections.count != 1)
		terminal_notes(terminal, "", warnings);
	if (quiet || !has_room || !report->profile->tallies.count)
		return;
	if (!is_overview && report->options.percent_limit > 0)
		fputc('\n', terminal->out);
	if (is_overview || report->options.percent_limit > 0)
		print_hint(terminal, report);
}
