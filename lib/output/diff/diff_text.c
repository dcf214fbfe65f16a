/* A diff as text. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "lib/output/text/table.h"
#include "output/diff.h"

static struct short_text format_amount(const struct diff_event *event, double amount)
{
	uint64_t whole = (uint64_t)fmin(round(amount), 0x1p64 - 0x1p11);

	return whole && strcmp(event->unit, "ns") == 0 ? format_duration(whole)
						       : format_count(whole);
}

static void add_percent(struct table *table, enum style style, const char *sign, double percent)
{
	if (isnan(percent))
		table_add(table, STYLE_FAINT, "-");
	else
		table_add(table, style, "%s%.2f%%", sign, fabs(percent));
}

static void add_columns(struct table *table, const struct diff *diff)
{
	static const char *const figures[] = {"Change", "Error", "Spread", "Old", "New"};

	for (size_t i = 0; i < COUNT_OF(figures); i++)
		table_add_column(table, (struct column){figures[i], .aligns_right = true});
	table_add_column(table, (struct column){"Module", false, SHORTEN_END, .comfortable = 10});
	table_add_column(table, (struct column){diff->of_counts ? "Event" : "Function", false,
						SHORTEN_LABEL, .comfortable = 30});
}

static void add_row(struct table *table, const struct diff_event *event, const struct diff_row *row,
		    const char *name)
{
	const struct change *change = &row->change;
	double delta = diff_event_is_paired(event) ? change_delta(change) : NAN;
	enum style style = delta > 0 ? STYLE_HOT : STYLE_GOOD;

	add_percent(table, row->significant ? style : STYLE_PLAIN, delta < 0 ? "-" : "+",
		    diff_percent(event, delta));
	add_percent(table, STYLE_PLAIN, "",
		    isnan(delta) ? NAN : diff_percent(event, change_error(change)));
	if (isnan(change->spread))
		table_add_empty(table);
	else
		add_percent(table, STYLE_PLAIN, "", diff_percent(event, change->spread));
	for (enum side side = 0; side < SIDE_COUNT; side++)
		table_add(table, STYLE_PLAIN, "%s",
			  event->has_side[side] ? format_amount(event, change->mean[side]).text
						: "-");
	table_add(table, STYLE_PLAIN, "%s", row->module ?: "");
	struct cell *cell = table_add(table, row->failed ? STYLE_HOT : STYLE_PLAIN, "%s", name);
	bool is_real = row->significant && !isnan(delta) && row->change.error > 0;

	cell->suffix = arena_printf(&table->arena, "%s%s", row->is_inlined ? INLINED_MARK : "",
				    row->failed ? "  FAILED"
				    : is_real	? " *"
						: "");
}

static void print_counts(const struct diff *diff, const struct terminal *terminal)
{
	AUTO_TABLE struct table table = {0};

	add_columns(&table, diff);
	array_for_each(event, &diff->events)
		add_row(&table, event, &event->total, event->name);
	fputc('\n', terminal->out);
	table_print(&table, terminal);
}

static void print_functions(const struct diff *diff, const struct diff_event *event, uint64_t top,
			    const struct terminal *terminal)
{
	AUTO_TABLE struct table table = {0};
	size_t hidden = 0;

	add_columns(&table, diff);
	add_row(&table, event, &event->total, "(total)");
	array_for_each(row, diff_shown_rows(diff, event)) {
		if (diff_shows_row(diff_shown_rows(diff, event), row, top))
			add_row(&table, event, row, row->label);
		else
			hidden++;
	}
	fputc('\n', terminal->out);
	terminal_paragraph(terminal, STYLE_PLAIN,
			   "%s, in percent of the old total; * is more than noise", event->name);
	table_print(&table, terminal);
	if (hidden)
		terminal_paragraph(terminal, STYLE_FAINT,
				   "%s more changed less; --top N shows them.",
				   format_count(hidden).text);
}

static void print_side(const struct terminal *terminal, const char *label,
		       const struct diff_side *side)
{
	AUTO_BUFFER struct buffer text = {0};

	buffer_printf(&text, "%s: %s", label, side->path);
	if (side->runs > 1)
		buffer_printf(&text, ", the mean of %u runs", side->runs);
	if (side->elapsed_ns)
		buffer_printf(&text, ", %s elapsed",
			      format_duration((uint64_t)fmin(side->elapsed_ns, 0x1p63)).text);
	if (side->command)
		buffer_printf(&text, " (%s)", side->command);
	AUTO_FREE char *escaped = text_escape(buffer_text(&text));
	AUTO_FREE char *line = shorten(escaped, terminal->width,
				       terminal->is_terminal ? SHORTEN_END : SHORTEN_NEVER);

	fprintf(terminal->out, "%s\n", line);
}

static void print_failure(const struct terminal *terminal, const struct diff *diff,
			  const struct diff_event *event, const struct diff_row *row)
{
	if (row->moved && diff->gate == GATE_PASS)
		terminal_paragraph(terminal, STYLE_PLAIN,
				   "- %s: %s grew, but its callers did not: work moved, or another "
				   "function saved as much",
				   event->name, row->label);
	if (!row->failed)
		return;
	double delta = change_delta(&row->change), percent = diff_percent(event, delta);
	AUTO_FREE char *share = isnan(percent) ? must_strdup("from none")
					       : must_asprintf("%.1f%% of the old total", percent);

	terminal_paragraph(terminal, STYLE_PLAIN, "- %s: %s grew by %s, %s; the limit is %g%%",
			   event->name, row->label ?: "the total", format_amount(event, delta).text,
			   share, diff->gate_percent);
}

void diff_print_rates(const struct diff *diff, const struct terminal *terminal)
{
	if (diff->rate_ns)
		terminal_paragraph(
			terminal, STYLE_PLAIN,
			"The durations were chosen, so rates are compared: all figures are per %s.",
			format_duration((uint64_t)fmin(diff->rate_ns, 0x1p63)).text);
}

void diff_print_verdict(const struct diff *diff, const struct terminal *terminal)
{
	if (diff->gate == GATE_PASS)
		terminal_paragraph(terminal, STYLE_GOOD,
				   "gate: pass, nothing grew by more than %g%% of the old total",
				   diff->gate_percent);
	else if (diff->gate == GATE_FAIL)
		terminal_paragraph(terminal, STYLE_HOT, "gate: fail");
	else if (diff->gate == GATE_INCONCLUSIVE)
		terminal_paragraph(terminal, STYLE_WARNING, "gate: inconclusive");
	else if (diff->doubts.count)
		terminal_paragraph(terminal, STYLE_WARNING, "The comparison is in doubt:");
	array_for_each(doubt, &diff->doubts)
		terminal_paragraph(terminal, STYLE_PLAIN, "- %s", *doubt);
	array_for_each(event, &diff->events) {
		print_failure(terminal, diff, event, &event->total);
		array_for_each(row, &event->symbols)
			print_failure(terminal, diff, event, row);
	}
}

void diff_print_text(const struct diff *diff, uint64_t top, const struct terminal *terminal)
{
	print_side(terminal, "OLD", &diff->sides[SIDE_OLD]);
	print_side(terminal, "NEW", &diff->sides[SIDE_NEW]);
	diff_print_rates(diff, terminal);
	terminal_warnings(terminal, &diff->warnings, UINT_MAX);
	terminal_notes(terminal, "", &diff->warnings);
	if (diff->of_counts)
		print_counts(diff, terminal);
	else
		array_for_each(event, &diff->events)
			print_functions(diff, event, top, terminal);
	if (diff->gate != GATE_NONE || diff->doubts.count)
		fputc('\n', terminal->out);
	diff_print_verdict(diff, terminal);
}
