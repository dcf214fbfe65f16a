/* Finds the functions that the user means. */
#include "base/text.h"
#include "listing.h"
#include "profile/histogram.h"
#include "profile/quality.h"
#include "script_listing.h"

/* Of a function that is inlined in several places. */
#define MOST_COPIES 3
#define LEAST_COPY_SHARE 10 /* one part in this many */

enum likeness {
	UNLIKE,
	LIKE_PART,  /* only good for a suggestion */
	LIKE_CLONE, /* gcc's leaf.constprop.0 and leaf.cold, or a method without its scope */
	LIKE_EXACTLY,
};

static enum likeness likeness(const struct source_function *function, const char *wanted)
{
	const char *name = function->short_name, *found = strstr(name, wanted);

	if (source_function_is_called(function, wanted))
		return LIKE_EXACTLY;
	if (!found || !*wanted)
		return UNLIKE;

	const char *after = found + strlen(wanted);
	bool starts_word = found == name || found[-1] == ':';

	return starts_word && (!*after || *after == '.' || *after == '<') ? LIKE_CLONE : LIKE_PART;
}

/* The rows that a name can mean: by function, and by symbol with all that is inlined there. */
struct choice {
	const struct histogram *functions, *symbols;
	struct listing_printer *printer;
	size_t shown;
};

static enum likeness row_likeness(const struct histogram *rows, const struct row *row,
				  const char *wanted)
{
	if (rows->options.keys == BIT(KEY_FUNCTION))
		return likeness(row_function(rows, row), wanted);
	if (!text_compare(profile_symbol(rows->profile, row->location)->mangled, wanted))
		return LIKE_EXACTLY;
	return likeness(profile_shown_symbol(rows->profile, row->location), wanted);
}

static enum likeness best_likeness(const struct histogram *rows, const char *wanted)
{
	enum likeness best = UNLIKE;

	array_for_each(row, &rows->rows)
		best = MAX(best, row_likeness(rows, row, wanted));
	return best;
}

static void annotate_code(struct choice *choice, const struct listing_subject *subject)
{
	struct listing_printer *printer = choice->printer;
	struct profile *profile = choice->functions->profile;
	AUTO(listing) *listing = listing_create(profile, subject, printer->options, printer->notes);

	if (choice->shown++)
		fputs("\n\n", printer->terminal->out);
	listing_print(listing, printer);
	symbolizer_explain_module(profile->symbolizer, listing->symbol->module);
}

/* A JIT method has a listing for each time that it was compiled. */
static void annotate_part(struct choice *choice, const struct listing_subject *part)
{
	struct profile *profile = choice->functions->profile;
	uint32_t symbol = symbolizer_symbol_id(profile->symbolizer, part->location);
	struct listing_subject subject = *part;
	struct map shown = {0};

	array_for_each(tally, &profile->tallies) {
		subject.location = profile_pc(profile, tally);

		uint32_t code = symbolizer_code_id(profile->symbolizer, subject.location);

		if (tally->event != choice->functions->options.event || map_get(&shown, code) ||
		    symbolizer_symbol_id(profile->symbolizer, subject.location) != symbol ||
		    (part->function &&
		     profile_function(profile, subject.location, 0) != part->function))
			continue;
		map_set(&shown, code, true);
		annotate_code(choice, &subject);
	}
	map_free(&shown, NULL);
}

/* A listing for each symbol that holds much of the function's code. */
static void annotate_function(struct choice *choice, const struct row *whole)
{
	struct profile *profile = choice->functions->profile;

	if (script_listing_print(profile, row_function(choice->functions, whole), NULL,
				 choice->printer))
		return;

	AUTO(histogram) *parts = histogram_create(
		profile, &(struct histogram_options){.event = choice->functions->options.event,
						     .keys = BIT(KEY_FUNCTION) | BIT(KEY_SYMBOL)});
	struct listing_subject subject = {.function = row_function(choice->functions, whole),
					  .samples = whole->samples,
					  .weight = whole->weight};
	uint64_t rest = whole->samples;
	size_t count = 0;

	array_for_each(part, &parts->rows) {
		if (row_function(parts, part) != subject.function)
			continue;
		if (count && !choice->printer->options->full &&
		    (count == MOST_COPIES || part->weight < whole->weight / LEAST_COPY_SHARE))
			break;
		subject.location = part->location;
		annotate_part(choice, &subject);
		rest -= part->samples;
		count++;
	}
	if (rest) {
		fputc('\n', choice->printer->terminal->out);
		terminal_paragraph(choice->printer->terminal, STYLE_FAINT,
				   "Other copies of it hold %s of its samples; --full shows all.",
				   format_count(rest).text);
	}
}

static struct error *explain_absence(const struct histogram *functions, const char *wanted)
{
	array_for_each(row, &functions->rows)
		if (row_likeness(functions, row, wanted) == LIKE_PART)
			return error_new("no sample landed in '%s'; did you mean '%s'?", wanted,
					 row_function(functions, row)->label);
	return error_new("no sample landed in '%s'; `armprof report -s function` lists the "
			 "functions that have some",
			 wanted);
}

/* An inlined function can have all its samples in what is inlined into it in turn. */
static bool annotate_inner(struct choice *choice, const char *wanted)
{
	const struct profile *profile = choice->functions->profile;

	array_for_each(row, &choice->functions->rows) {
		const uint32_t *ids;

		for (size_t i = source_functions_at(profile->functions, row->location, &ids);
		     i--;) {
			if (likeness(source_function(profile->functions, ids[i]), wanted) <
			    LIKE_CLONE)
				continue;
			terminal_paragraph(
				choice->printer->terminal, STYLE_FAINT,
				"No sample landed in %s itself; this is inlined in it:", wanted);
			annotate_function(choice, row);
			return true;
		}
	}
	return false;
}

static struct error *annotate_named(struct choice *choice, const char *wanted)
{
	enum likeness by_function = best_likeness(choice->functions, wanted);
	enum likeness by_symbol = best_likeness(choice->symbols, wanted);
	const struct histogram *rows =
		by_function >= by_symbol ? choice->functions : choice->symbols;

	if (MAX(by_function, by_symbol) < LIKE_CLONE)
		return annotate_inner(choice, wanted) ? NULL
						      : explain_absence(choice->functions, wanted);
	array_for_each(row, &rows->rows) {
		if (row_likeness(rows, row, wanted) != MAX(by_function, by_symbol))
			continue;
		if (rows == choice->functions)
			annotate_function(choice, row);
		else
			annotate_part(choice, &(struct listing_subject){.location = row->location,
									.samples = row->samples,
									.weight = row->weight});
	}
	return NULL;
}

struct error *annotate(struct profile *profile, const struct annotate_options *options,
		       const struct terminal *terminal, struct warnings *notes)
{
	struct histogram_options by_symbol = {.event = options->event, .keys = BIT(KEY_SYMBOL)};
	struct histogram_options by_function = {.event = options->event, .keys = BIT(KEY_FUNCTION)};
	AUTO(histogram) *functions = histogram_create(profile, &by_function);
	AUTO(histogram) *symbols = histogram_create(profile, &by_symbol);
	struct listing_printer printer = {
		.options = options,
		.terminal = terminal,
		.sources = {.dirs = options->source_dirs, .maps = options->source_maps},
		.notes = notes,
	};
	struct choice choice = {functions, symbols, &printer, 0};
	struct error *error = NULL;

	if (!functions->rows.count) {
		AUTO_FREE char *why = quality_explain_empty(profile, options->event);

		return error_new("nothing to annotate: %s", why);
	}
	if (!options->symbol)
		annotate_function(&choice, functions->rows.items);
	else if (!script_listing_print(profile, NULL, options->symbol, &printer))
		error = annotate_named(&choice, options->symbol);
	source_files_free(&printer.sources);
	return error;
}
