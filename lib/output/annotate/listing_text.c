/* The heading and the instructions of a listing. */
#include <inttypes.h>

#include "base/text.h"
#include "lib/output/text/shorten.h"
#include "listing.h"

#define SHORT_FUNCTION 40 /* instructions; shown whole */
#define CONTEXT_ROWS 3
#define MOST_PARTS 20

/* Rows around samples that lie close together. */
struct part {
	size_t start, end;
	uint64_t weight;
};

struct parts {
	struct part *items;
	size_t count, capacity;
};

static int compare_parts(const void *left, const void *right)
{
	const struct part *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->start, b->start);
}

/* In a long recording nearly every instruction has a sample, so a stray one starts no part. */
static void find_parts(const struct listing *listing, struct parts *parts)
{
	size_t context = listing->instruction_set ? CONTEXT_ROWS : 0;
	uint64_t hottest = 0;

	array_for_each(row, &listing->rows)
		hottest = MAX(hottest, row->weight);
	for (size_t i = 0; i < listing->rows.count; i++) {
		const struct listing_row *row = &listing->rows.items[i];
		size_t start = i - MIN(i, context);

		if (!row->samples || row->weight < MIN(listing->weight / 200, hottest / 4))
			continue;
		if (!parts->count || start > array_last(parts)->end)
			array_push(parts, (struct part){.start = start});
		array_last(parts)->end = MIN(i + context + 1, listing->rows.count);
	}
	array_for_each(part, parts) {
		for (size_t i = part->start; i < part->end; i++)
			part->weight += listing->rows.items[i].weight;
	}
	array_sort(parts, compare_parts);
}

static bool is_same_place(const struct listing_row *a, const struct listing_row *b)
{
	return a->inner->file == b->inner->file && a->inner->line == b->inner->line &&
	       a->outer->line == b->outer->line;
}

static void print_row(const struct listing *listing, const struct listing_row *row,
		      int address_width, const struct terminal *terminal)
{
	listing_print_share(listing, terminal, row->samples, row->weight);
	terminal_style(terminal, STYLE_FAINT);
	fprintf(terminal->out, "    %*" PRIx64 ":  ", address_width, row->address);
	terminal_style(terminal, row->samples ? STYLE_HEADING : STYLE_PLAIN);
	text_print(terminal->out,
		   row->instruction ? row->instruction->text : listing->symbol->bare_name);
	if (!row->instruction && listing->symbol->has_address)
		fputs(format_offset(listing->symbol->name, row->address - listing->symbol->address)
			      .text,
		      terminal->out);
	terminal_style(terminal, STYLE_PLAIN);
	if (row->target) {
		fputs(" <", terminal->out);
		listing_print_name(terminal->out, row->target);
		if (row->target_offset)
			fputs(format_offset(row->target, row->target_offset).text, terminal->out);
		fputc('>', terminal->out);
	}
	fputc('\n', terminal->out);
}

static void print_part(const struct listing *listing, struct listing_printer *printer,
		       const struct part *part)
{
	int address_width = snprintf(NULL, 0, "%" PRIx64, array_last(&listing->rows)->address);

	for (size_t i = part->start; i < part->end; i++) {
		const struct listing_row *row = &listing->rows.items[i];

		if (row->inner->file && row->inner->line &&
		    (i == part->start || !is_same_place(row, row - 1))) {
			fprintf(printer->terminal->out, "%18s", "");
			listing_print_place(printer, row->inner, row->outer);
		}
		print_row(listing, row, address_width, printer->terminal);
	}
}

static void print_hot_parts(const struct listing *listing, struct listing_printer *printer,
			    const char *heading)
{
	AUTO_ARRAY struct parts parts = {0};
	uint64_t rest = listing->weight;
	double scale = listing->weight ? 100.0 / listing->weight : 0;
	size_t rows = listing->rows.count;

	find_parts(listing, &parts);
	for (size_t i = 0; i < MIN(parts.count, MOST_PARTS); i++) {
		fputc('\n', printer->terminal->out);
		terminal_paragraph(printer->terminal, STYLE_HEADING, "%s, hot part %zu: %.1f%%",
				   heading, i + 1, parts.items[i].weight * scale);
		print_part(listing, printer, &parts.items[i]);
		rest -= parts.items[i].weight;
		rows -= parts.items[i].end - parts.items[i].start;
	}
	if (!rows)
		return;
	fputc('\n', printer->terminal->out);
	terminal_paragraph(printer->terminal, STYLE_FAINT,
			   "The other %s hold %.1f%%; --full shows all in address order.",
			   format_count(rows).text, rest * scale);
}

static uint64_t samples_in_symbol(const struct listing *listing, uint32_t event)
{
	uint64_t samples = 0;

	array_for_each(tally, &listing->profile->tallies)
		if (tally->event == event &&
		    profile_symbol(listing->profile, profile_pc(listing->profile, tally)) ==
			    listing->symbol)
			samples += tally->samples;
	return samples;
}

/* Says how the samples that are listed relate to those of the function and of the symbol. */
static void print_extent(const struct listing *listing, const struct listing_printer *printer,
			 const struct source_function *host)
{
	const uint32_t *ids;
	bool is_inlined = listing->subject.function &&
			  source_functions_at(listing->profile->functions,
					      listing->subject.location, &ids) > 1;
	uint64_t others = samples_in_symbol(listing, printer->options->event) - listing->samples;

	if (is_inlined || listing->samples < listing->subject.samples)
		terminal_paragraph(printer->terminal, STYLE_PLAIN,
				   "%s of them are in its copy in %s.",
				   format_count(listing->samples).text, host->label);
	if (!is_inlined && others)
		terminal_paragraph(
			printer->terminal, STYLE_PLAIN,
			"What is inlined in it has %s more; --no-inline counts those here.",
			format_count(others).text);
}

static void print_heading(const struct listing *listing, const struct listing_printer *printer)
{
	const struct recording *recording = listing->profile->recording;
	uint32_t id = printer->options->event;
	const struct event *event = &recording->events.items[id];
	const struct listing_subject *subject = &listing->subject;
	const struct source_function *host =
		profile_shown_symbol(listing->profile, subject->location);
	const struct source_function *function = subject->function ?: host;
	AUTO_FREE char *heading = must_asprintf(
		"%s%s in %s: %.2f%% of %s, %s sample%s", function->label,
		function->is_inlined ? INLINED_MARK : "",
		recording_module(recording, listing->symbol->module)->name,
		profile_percent(listing->profile, id, subject->weight), event->name,
		format_count(subject->samples).text, subject->samples == 1 ? "" : "s");

	/* Not wrapped, so that the name can be searched for and copied. */
	terminal_style(printer->terminal, STYLE_HEADING);
	text_print(printer->terminal->out, heading);
	terminal_style(printer->terminal, STYLE_PLAIN);
	fputc('\n', printer->terminal->out);
	print_extent(listing, printer, host);
	terminal_paragraph(printer->terminal, STYLE_FAINT, "Shares are of this %s.%s",
			   listing->samples < subject->samples ? "copy" : "function",
			   event->imprecise ? " The event is imprecise: its cause may lie a few "
					      "instructions before the one that has the samples."
					    : "");
	if (listing->instruction_set &&
	    module_is_kernel(recording_module(recording, listing->symbol->module)))
		terminal_paragraph(printer->terminal, STYLE_FAINT,
				   "Instructions are as built: the kernel may have patched some.");
}

void listing_print(const struct listing *listing, struct listing_printer *printer)
{
	AUTO_FREE char *heading = listing->instruction_set
					  ? must_asprintf("  Share  Samples  %s instructions",
							  listing->instruction_set)
					  : must_strdup("  Share  Samples  Addresses");

	print_heading(listing, printer);
	if (printer->options->metrics)
		listing_print_metrics(listing, printer);
	listing_print_lines(listing, printer);
	if (!printer->options->full && listing->rows.count > SHORT_FUNCTION) {
		print_hot_parts(listing, printer, heading);
		return;
	}
	fputc('\n', printer->terminal->out);
	terminal_paragraph(printer->terminal, STYLE_HEADING, "%s", heading);
	print_part(listing, printer, &(struct part){.end = listing->rows.count});
}
