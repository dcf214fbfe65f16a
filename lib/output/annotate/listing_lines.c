/* The source lines of a listing. */
#include <inttypes.h>

#include "base/file.h"
#include "base/text.h"
#include "lib/output/text/shorten.h"
#include "listing.h"

#define HOTTEST_LINES 5
#define CONTEXT_LINES 3
#define PLACE_WIDTH 16
#define NAME_WIDTH 40
#define LONGEST_LINE 120 /* in bytes */

struct hot_line {
	const char *file;
	uint32_t line;
	/* The key ends here. */
	const struct listing_row *hottest;
	uint64_t samples, weight;
};

void listing_print_share(const struct listing *listing, const struct terminal *terminal,
			 uint64_t samples, uint64_t weight)
{
	double percent = listing->weight ? 100.0 * weight / listing->weight : 0;

	if (!samples) {
		fprintf(terminal->out, "%16s", "");
		return;
	}
	terminal_style(terminal, style_of_percent(percent));
	fprintf(terminal->out, "%6.2f%% %8s", percent, format_count(samples).text);
	terminal_style(terminal, STYLE_PLAIN);
}

void listing_print_name(FILE *out, const char *name)
{
	AUTO_FREE char *escaped = text_escape(name);
	AUTO_FREE char *brief = shorten(escaped, NAME_WIDTH, SHORTEN_NAME);

	fputs(brief, out);
}

/* Tabs are the one control character that source code is expected to have. */
static void print_source_text(FILE *out, const char *text)
{
	AUTO_BUFFER struct buffer expanded = {0};

	for (; *text && (expanded.size < LONGEST_LINE || (*text & 0xc0) == 0x80); text++) {
		if (*text == '\t')
			buffer_printf(&expanded, "%*s", 4 - (int)(expanded.size % 4), "");
		else
			buffer_put_u8(&expanded, *text);
	}
	text_print(out, buffer_text(&expanded));
	fputs(*text ? "..." : "", out);
}

void listing_print_place(struct listing_printer *printer, const struct source_frame *inner,
			 const struct source_frame *outer)
{
	FILE *out = printer->terminal->out;
	const char *text =
		source_file_line(source_files_get(&printer->sources, inner->file), inner->line);
	AUTO_FREE char *raw =
		must_asprintf("%s:%" PRIu32, path_base_name(inner->file), inner->line);
	AUTO_FREE char *place = text_escape(raw);

	terminal_style(printer->terminal, STYLE_GOOD);
	fprintf(out, "%-*s", text ? PLACE_WIDTH : 0, place);
	if (text) {
		fputc(' ', out);
		print_source_text(out, text + strspn(text, " \t"));
	}
	if (outer != inner && outer->file) {
		terminal_style(printer->terminal, STYLE_FAINT);
		fputs("  [", out);
		listing_print_name(out, inner->function);
		fputs(", from ", out);
		text_print(out, path_base_name(outer->file));
		fprintf(out, ":%" PRIu32 "]", outer->line);
	}
	terminal_style(printer->terminal, STYLE_PLAIN);
	fputc('\n', out);
}

static int compare_places(const void *left, const void *right)
{
	const struct hot_line *a = left, *b = right;

	return text_compare(a->file, b->file) ?: COMPARE(a->line, b->line);
}

static int compare_weights(const void *left, const void *right)
{
	const struct hot_line *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: compare_places(a, b);
}

static void sum_lines(const struct listing *listing, struct intern_table *lines)
{
	array_for_each(row, &listing->rows) {
		if (!row->samples || !row->inner->file || !row->inner->line)
			continue;

		uint32_t index =
			intern(lines, &(struct hot_line){row->inner->file, row->inner->line,
							 .hottest = NULL});
		struct hot_line *line = intern_item(lines, index);

		if (!line->hottest || row->weight > line->hottest->weight)
			line->hottest = row;
		line->samples += row->samples;
		line->weight += row->weight;
	}
}

static enum source_check flag_if_stale(const struct profile *profile, uint32_t location,
				       const struct source_file *file,
				       const struct terminal *terminal)
{
	enum source_check check = source_file_check(file, profile, location);
	uint32_t module = recording_location(profile->recording, location)->module;

	if (check == SOURCE_DIFFERS)
		terminal_paragraph(
			terminal, STYLE_WARNING,
			"Source is not what was compiled, so its lines may have moved: %s",
			file->path);
	if (check == SOURCE_NEWER)
		terminal_paragraph(terminal, STYLE_WARNING,
				   "Source is newer than the %s, so its lines may have moved: %s",
				   object_store_get(profile->store, module) ? "binary"
									    : "recording",
				   file->path);
	return check;
}

static void print_heading(const struct terminal *terminal, bool is_dated)
{
	fputc('\n', terminal->out);
	terminal_paragraph(terminal, STYLE_HEADING, "  Share  Samples  Hottest lines%s",
			   is_dated ? " (source checked by its date only)" : "");
}

/* Says which sampled files are missing or stale. Returns whether one has only its date for it. */
static bool check_sources(const struct listing *listing, struct listing_printer *printer,
			  const struct hot_line *lines, size_t count)
{
	struct map seen = {0};
	bool missed_one = false, is_dated = false;

	for (size_t i = 0; i < count; i++) {
		const struct source_file *file = source_files_get(&printer->sources, lines[i].file);

		if (map_get(&seen, (uintptr_t)file))
			continue;
		map_set(&seen, (uintptr_t)file, true);
		if (!file->path && !missed_one)
			WARN(printer->notes, source_not_found, FIGURE(path, file->named));
		missed_one |= !file->path;
		if (file->path)
			is_dated |= flag_if_stale(listing->profile, listing->subject.location, file,
						  printer->terminal) == SOURCE_OLDER;
	}
	map_free(&seen, NULL);
	return is_dated;
}

static void print_numbered_line(const struct listing *listing, struct listing_printer *printer,
				const struct hot_line *line, const char *text)
{
	listing_print_share(listing, printer->terminal, line->samples, line->weight);
	fprintf(printer->terminal->out, " %6" PRIu32 "%s", line->line, *text ? "  " : "");
	print_source_text(printer->terminal->out, text);
	fputc('\n', printer->terminal->out);
}

/* `lines` are the sampled ones of one file, in order. */
static void print_file(const struct listing *listing, struct listing_printer *printer,
		       const struct hot_line *lines, size_t count)
{
	const struct source_file *file = source_files_get(&printer->sources, lines->file);
	uint64_t number = 0;

	if (!file->path)
		return;
	fputc('\n', printer->terminal->out);
	terminal_paragraph(printer->terminal, STYLE_HEADING, "%s", file->path);
	for (const struct hot_line *line = lines; line < lines + count; line++) {
		uint64_t first = MAX(line->line, CONTEXT_LINES + 1) - CONTEXT_LINES;
		uint64_t end = MIN((uint64_t)line->line + CONTEXT_LINES, file->lines.count) + 1;

		if (line + 1 < lines + count)
			end = MIN(end, line[1].line);
		if (!number) {
			number = first;
		} else if (first > number + 1 && !printer->options->full) {
			fprintf(printer->terminal->out, "%23s\n", "...");
			number = first;
		}
		for (; number < end; number++)
			print_numbered_line(
				listing, printer,
				number == line->line ? line : &(struct hot_line){.line = number},
				source_file_line(file, number));
	}
}

static void print_files(const struct listing *listing, struct listing_printer *printer,
			struct hot_line *lines, size_t count)
{
	array_sort_items(lines, count, sizeof(*lines), compare_places);
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && lines[end].file == lines[start].file)
			end++;
		print_file(listing, printer, lines + start, end - start);
	}
}

void listing_print_lines(const struct listing *listing, struct listing_printer *printer)
{
	struct intern_table table = INTERN_TABLE(offsetof(struct hot_line, line) + sizeof(uint32_t),
						 sizeof(struct hot_line));

	sum_lines(listing, &table);

	struct hot_line *lines = table.items;

	array_sort_items(lines, table.count, sizeof(*lines), compare_weights);
	if (table.count)
		print_heading(printer->terminal,
			      check_sources(listing, printer, lines, table.count));
	else if (listing->object)
		WARN(printer->notes, no_source_lines, FIGURE(function, listing->symbol->bare_name));
	for (size_t i = 0; i < MIN(table.count, HOTTEST_LINES); i++) {
		listing_print_share(listing, printer->terminal, lines[i].samples, lines[i].weight);
		fputs("  ", printer->terminal->out);
		listing_print_place(printer, lines[i].hottest->inner, lines[i].hottest->outer);
	}
	if (!listing->instruction_set)
		print_files(listing, printer, lines, table.count);
	intern_free(&table);
}
