/* The frame of a text report. Functions that return a number give the lines that they take. */
#include "report_text.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "profile/quality.h"

#define OVERVIEW_FEWEST_ROWS 4
#define OVERVIEW_MOST_ROWS 20
#define OVERVIEW_PIPE_WIDTH 100
#define OVERVIEW_FRAME_LINES 9 /* titles, blank lines, the hint, and the shell's prompt */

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
	AUTO_FREE char *title = shorten(command, room, SHORTEN_END);

	terminal_put(terminal, STYLE_HEADING, title);
	fprintf(terminal->out, facts.size ? ":%s\n" : "%s\n", buffer_text(&facts) + !!facts.size);
	return 1;
}

static unsigned print_warnings(const struct terminal *terminal, const struct report *report)
{
	return terminal_warnings(terminal, &report->profile->recording->warnings);
}

static void describe_stacks(const struct profile *profile, uint32_t event, struct buffer *text)
{
	struct stack_quality quality = quality_of_stacks(profile, event);

	if (quality.complete || quality.truncated)
		buffer_printf(text, ", %g%% of stacks complete",
			      quality_complete_percent(&quality));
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

/* The rows that the overview's two tables have between them. */
static size_t overview_room(const struct terminal *terminal, const struct report *report,
			    const struct report_section *section)
{
	struct terminal counter = *terminal;

	counter.out = NULL;
	unsigned used = OVERVIEW_FRAME_LINES + print_section_head(&counter, report, section);

	if (section == report->sections.items)
		used += print_run(&counter, report) + print_warnings(&counter, report);
	unsigned room = terminal->height - MIN(used, terminal->height);

	return MIN(MAX(room, 2 * OVERVIEW_FEWEST_ROWS), 2 * OVERVIEW_MOST_ROWS);
}

static void print_hottest(const struct terminal *terminal, const struct histogram *histogram,
			  size_t count, const char *what)
{
	fputc('\n', terminal->out);
	terminal_paragraph(terminal, STYLE_PLAIN, "Hottest %s (%zu of %s)", what, count,
			   format_count(histogram->rows.count).text);
	print_histogram(terminal, histogram, count,
			terminal->is_terminal ? terminal->width : OVERVIEW_PIPE_WIDTH);
}

static void print_overview(const struct terminal *terminal, const struct report *report,
			   const struct report_section *section)
{
	size_t functions = report_row_count(report, section->histogram);
	size_t pcs = report_row_count(report, section->pcs);

	if (!report->options.top) {
		size_t room = overview_room(terminal, report, section);

		functions = MIN(functions, (room + 1) / 2);
		pcs = MIN(pcs, MIN(room - functions, OVERVIEW_MOST_ROWS));
	}
	print_hottest(terminal, section->histogram, functions, "functions");
	print_hottest(terminal, section->pcs, pcs, "program counters");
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
	if (section->pcs) {
		print_overview(terminal, report, section);
		return;
	}
	if (section->working_sets[0].cards)
		print_working_sets(terminal, section);
	fputc('\n', terminal->out);
	if (section->tree)
		print_tree(terminal, report, section);
	else if (report->options.view == VIEW_HEAT)
		print_heat(terminal, section->histogram);
	else
		print_histogram(terminal, section->histogram,
				report_row_count(report, section->histogram),
				table_width_for(terminal));
}

static void print_hint(const struct terminal *terminal, const struct report *report)
{
	const struct report_options *options = &report->options;

	if (options->view == VIEW_OVERVIEW) {
		fputc('\n', terminal->out);
		terminal_paragraph(terminal, STYLE_FAINT,
				   "More: -s symbol|pc|line, --children, --tree caller, --heat; "
				   "armprof annotate");
	} else if (options->percent_limit > 0) {
		fputc('\n', terminal->out);
		terminal_paragraph(terminal, STYLE_FAINT,
				   "Rows below %g%% are left out; --percent-limit 0 shows all.",
				   options->percent_limit);
	}
}

static size_t most_rows_shown(const struct terminal *terminal, const struct report *report)
{
	if (report->options.view != VIEW_OVERVIEW || report->options.top)
		return SIZE_MAX;
	return MIN(MAX(terminal->height / 3, OVERVIEW_FEWEST_ROWS), OVERVIEW_MOST_ROWS);
}

void report_print_text(const struct report *report, const struct terminal *terminal, bool quiet)
{
	bool has_several = report->sections.count > 1;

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
		if (report->profile->totals.items[section->event].kept_samples)
			print_body(terminal, report, section);
	}
	if (!quiet && report->profile->tallies.count)
		print_hint(terminal, report);
}
