/* The frame of a text report. Functions that return a number give the lines that they take. */
#include "report_text.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "profile/quality.h"

#define OVERVIEW_FEWEST_ROWS 4
#define OVERVIEW_MOST_ROWS 20
#define OVERVIEW_PIPE_WIDTH 100 /* for sentences; a pipe's tables are as wide as they need */
#define OVERVIEW_TABLE_LINES 6	/* a blank line, a title and the columns' titles, twice */
#define OVERVIEW_FEWEST_WARNING_LINES 3

static void describe_run(const struct run *run, struct buffer *text)
{
	if (run->duration_ns)
		buffer_printf(text, ", %s", format_duration(run->duration_ns).text);
	if (arch_id_name(run->arch))
		buffer_printf(text, ", %s", arch_id_name(run->arch));
	if (run->exit_status != NO_EXIT_STATUS)
		buffer_printf(text, ", exit status %d", run->exit_status);
}

static unsigned print_run(const struct terminal *terminal, const struct report *report)
{
	size_t runs = report->profile->recording->runs.count;
	struct run run = report_merged_run(report);
	AUTO_BUFFER struct buffer facts = {0};

	if (!terminal->out)
		return 1;
	if (runs > 1)
		buffer_printf(&facts, ", %zu recordings merged", runs);
	describe_run(&run, &facts);
	AUTO_FREE char *command = text_escape(run.command
						      ?: runs > 1 ? "several commands"
								  : run.path);
	size_t room = terminal->width - MIN(facts.size + 1, terminal->width / 4 * 3);
	AUTO_FREE char *title =
		shorten(command, room, terminal->is_terminal ? SHORTEN_END : SHORTEN_NEVER);

	terminal_put(terminal, STYLE_HEADING, title);
	fprintf(terminal->out, facts.size ? ":%s\n" : "%s\n", buffer_text(&facts) + !!facts.size);
	return 1;
}

static void describe_stacks(const struct profile *profile, uint32_t event, struct buffer *text)
{
	struct stack_quality quality = quality_of_stacks(profile, event);

	if (quality.complete || quality.truncated)
		buffer_printf(text, ", %g%% of stacks complete",
			      quality_complete_percent(&quality));
	else if (profile->totals.items[event].kept_samples)
		buffer_printf(text, ", recorded without call chains");
	if (quality.module &&
	    !warnings_have(&profile->recording->warnings, WARNING_TRUNCATED_STACKS))
		buffer_printf(text, " (cut in %s)",
			      recording_module(profile->recording, quality.module)->name);
}

static unsigned print_event(const struct terminal *terminal, const struct profile *profile,
			    uint32_t index)
{
	const struct event *event = &profile->recording->events.items[index];
	const struct profile_totals *totals = &profile->totals.items[index];
	AUTO_BUFFER struct buffer text = {0};

	buffer_printf(&text, "%s", event->name);
	if (event->scope != SCOPE_ALL)
		buffer_printf(&text, " in %s code", event_scope_name(event->scope));
	buffer_printf(&text, ": %s", format_count(totals->kept_samples).text);
	if (totals->kept_samples != totals->recorded_samples)
		buffer_printf(&text, " of %s", format_count(totals->recorded_samples).text);
	buffer_printf(&text, " sample%s", totals->recorded_samples == 1 ? "" : "s");
	if (totals->kept_samples && event->counts_ns)
		buffer_printf(&text, " (%s)", format_duration(totals->kept_weight).text);
	else if (totals->kept_samples)
		buffer_printf(&text, " (%s events)", format_count(totals->kept_weight).text);
	if (event->totals.lost)
		buffer_printf(&text, ", %s lost", format_count(event->totals.lost).text);
	describe_stacks(profile, index, &text);
	return terminal_paragraph(terminal, STYLE_PLAIN, "%s", buffer_text(&text));
}

static unsigned print_core_types(const struct terminal *terminal, const struct histogram *histogram)
{
	AUTO_BUFFER struct buffer text = {0};

	array_for_each(share, &histogram->core_types)
		buffer_printf(&text, "%s%s %.1f%% (%s samples)", text.size ? ", " : "", share->name,
			      profile_percent(histogram->profile, histogram->options.event,
					      share->weight),
			      format_count(share->samples).text);
	return text.size ? terminal_paragraph(terminal, STYLE_PLAIN, "by core type: %s",
					      buffer_text(&text))
			 : 0;
}

static unsigned print_section_head(const struct terminal *terminal, const struct report *report,
				   const struct report_section *section)
{
	const struct event *event = &report->profile->recording->events.items[section->event];
	const struct histogram *finest = section->pcs ?: section->histogram;
	unsigned lines = print_event(terminal, report->profile, section->event);

	if (!finest || !finest->rows.count)
		return lines;
	lines += print_core_types(terminal, finest);
	if (event->imprecise && (finest->fields & BIT(FIELD_LINE)))
		lines += terminal_paragraph(terminal, STYLE_PLAIN,
					    "This event is imprecise: the cause may lie a few "
					    "instructions before the pc.");
	return lines;
}

static unsigned print_hint(const struct terminal *terminal, const struct report *report)
{
	const struct report_options *options = &report->options;

	if (options->view == VIEW_OVERVIEW)
		return terminal_paragraph(terminal, STYLE_FAINT,
					  "More: -s symbol|pc|line, --children, --tree caller, "
					  "--heat; armprof annotate");
	return terminal_paragraph(terminal, STYLE_FAINT,
				  "Rows below %g%% are left out; --percent-limit 0 shows all.",
				  options->percent_limit);
}

static bool fills_one_screen(const struct report *report)
{
	return report->options.view == VIEW_OVERVIEW && !report->options.top;
}

/* A pipe loses nothing by a warning on one line, so it can afford another row in each table. */
static size_t fewest_rows(const struct terminal *terminal)
{
	return OVERVIEW_FEWEST_ROWS + !terminal->is_terminal;
}

/* The lines of a section's screen that are left for warnings and rows. */
static unsigned spare_lines(const struct terminal *terminal, const struct report *report,
			    const struct report_section *section)
{
	struct terminal counter = *terminal;

	counter.out = NULL;
	unsigned used = OVERVIEW_TABLE_LINES + print_section_head(&counter, report, section) +
			print_hint(&counter, report);

	used += terminal->is_terminal;	    /* the shell's prompt */
	used += report->sections.count > 1; /* the blank line before the section */
	if (section == report->sections.items)
		used += print_run(&counter, report);
	return terminal->height - MIN(used, terminal->height);
}

static unsigned print_warnings(const struct terminal *terminal, const struct report *report)
{
	const struct warnings *warnings = &report->profile->recording->warnings;
	const struct report_section *first = report->sections.items;

	if (!fills_one_screen(report) || !report->profile->tallies.count)
		return terminal_warnings(terminal, warnings);
	size_t fewest = fewest_rows(terminal);
	unsigned rows = MIN(report_row_count(report, first->histogram), fewest) +
			MIN(report_row_count(report, first->pcs), fewest);
	unsigned spare = spare_lines(terminal, report, first);

	return terminal_warnings_within(
		terminal, warnings, MAX(spare - MIN(rows, spare), OVERVIEW_FEWEST_WARNING_LINES));
}

/* The rows that the overview's two tables have between them. */
static size_t overview_room(const struct terminal *terminal, const struct report *report,
			    const struct report_section *section)
{
	struct terminal counter = *terminal;

	counter.out = NULL;
	unsigned spare = spare_lines(terminal, report, section);

	if (section == report->sections.items)
		spare -= MIN(print_warnings(&counter, report), spare);
	return MAX(spare, 2 * OVERVIEW_FEWEST_ROWS);
}

static void print_hottest(const struct terminal *terminal, const struct histogram *histogram,
			  size_t count, const char *what)
{
	fputc('\n', terminal->out);
	terminal_paragraph(terminal, STYLE_PLAIN, "Hottest %s (%zu of %s)", what, count,
			   format_count(histogram->rows.count).text);
	print_histogram(terminal, histogram, count);
}

/* Returns whether the screen has a line left. */
static bool print_overview(const struct terminal *terminal, const struct report *report,
			   const struct report_section *section)
{
	size_t functions = report_row_count(report, section->histogram);
	size_t pcs = report_row_count(report, section->pcs);
	size_t room = SIZE_MAX;

	if (fills_one_screen(report)) {
		room = overview_room(terminal, report, section);
		size_t rows = room - (room > 2 * fewest_rows(terminal));

		functions = MIN(functions, MIN((rows + 1) / 2, OVERVIEW_MOST_ROWS));
		pcs = MIN(pcs, MIN(rows - functions, OVERVIEW_MOST_ROWS));
	}
	print_hottest(terminal, section->histogram, functions, "functions");
	print_hottest(terminal, section->pcs, pcs, "program counters");
	return functions + pcs < room;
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
	if (section->working_sets[0].cards)
		print_working_sets(terminal, section);
	fputc('\n', terminal->out);
	if (section->tree)
		print_tree(terminal, report, section);
	else if (report->options.view == VIEW_HEAT)
		print_heat(terminal, section->histogram);
	else
		print_histogram(terminal, section->histogram,
				report_row_count(report, section->histogram));
}

static size_t most_rows_shown(const struct terminal *terminal, const struct report *report)
{
	if (!fills_one_screen(report))
		return SIZE_MAX;
	return MIN(MAX(terminal->height / 2, OVERVIEW_FEWEST_ROWS), OVERVIEW_MOST_ROWS);
}

void report_print_text(const struct report *report, const struct terminal *output, bool quiet)
{
	bool has_several = report->sections.count > 1, has_line_left = true;
	bool has_hint = report->options.view == VIEW_OVERVIEW || report->options.percent_limit > 0;
	struct terminal screen = *output;
	const struct terminal *terminal = &screen;

	if (!screen.is_terminal && report->options.view == VIEW_OVERVIEW)
		screen.width = OVERVIEW_PIPE_WIDTH;
	report_explain(report, most_rows_shown(terminal, report));
	if (!quiet)
		print_run(terminal, report);
	if (report->sections.count != 1)
		print_warnings(terminal, report);
	array_for_each(section, &report->sections) {
		if (has_several)
			fputc('\n', terminal->out);
		if (!quiet || has_several)
			print_section_head(terminal, report, section);
		if (!has_several)
			print_warnings(terminal, report);
		if (!report->profile->totals.items[section->event].kept_samples)
			continue;
		if (section->pcs)
			has_line_left = print_overview(terminal, report, section);
		else
			print_body(terminal, report, section);
	}
	if (quiet || !has_hint || !report->profile->tallies.count)
		return;
	if (has_line_left)
		fputc('\n', terminal->out);
	print_hint(terminal, report);
}
