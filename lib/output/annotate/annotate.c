/* Finds the functions that the user means. */
#include "base/text.h"
#include "listing.h"
#include "profile/histogram.h"
#include "profile/quality.h"

enum likeness {
	UNLIKE,
	LIKE_PART,  /* only good for a suggestion */
	LIKE_CLONE, /* gcc's leaf.constprop.0 and leaf.cold, or a method without its scope */
	LIKE_EXACTLY,
};

static enum likeness likeness(const struct symbol_info *symbol, const char *wanted)
{
	const char *name = symbol->bare_name, *found = strstr(name, wanted);

	if (!strcmp(name, wanted) || !strcmp(symbol->name, wanted) ||
	    !text_compare(symbol->mangled, wanted))
		return LIKE_EXACTLY;
	if (!found || !*wanted)
		return UNLIKE;

	const char *after = found + strlen(wanted);
	bool starts_word = found == name || found[-1] == ':';

	return starts_word && (!*after || *after == '.' || *after == '<') ? LIKE_CLONE : LIKE_PART;
}

static const struct symbol_info *symbol_of(const struct histogram *functions, const struct row *row)
{
	return profile_symbol(functions->profile, row->location);
}

/* The function with the most samples in code inlined from `wanted`, or NULL. */
static const struct symbol_info *find_host(const struct histogram *functions, const char *wanted)
{
	struct profile *profile = functions->profile;
	struct map weights = {0};
	const struct symbol_info *host = NULL;
	uint64_t most = 0;

	array_for_each(tally, &profile->tallies) {
		uint32_t location = profile_pc(profile, tally);
		uint32_t id = symbolizer_symbol_id(profile->symbolizer, location);
		const struct source_frame *frames;
		size_t count = symbolizer_frames(profile->symbolizer, location, false, &frames);

		while (count && strcmp(frames[count - 1].function, wanted) != 0)
			count--;
		if (!count || tally->event != functions->options.event)
			continue;
		map_set(&weights, id, map_get(&weights, id) + tally->weight);
		if (map_get(&weights, id) > most) {
			most = map_get(&weights, id);
			host = symbolizer_symbol(profile->symbolizer, id);
		}
	}
	map_free(&weights, NULL);
	return host;
}

static struct error *explain_absence(const struct histogram *functions, const char *wanted)
{
	const struct symbol_info *host = find_host(functions, wanted);

	if (host)
		return error_new("'%s' is inlined; annotate '%s', which has most of its samples",
				 wanted, host->bare_name);
	array_for_each(row, &functions->rows) {
		if (likeness(symbol_of(functions, row), wanted) == LIKE_PART)
			return error_new("no sample landed in '%s'; did you mean '%s'?", wanted,
					 symbol_of(functions, row)->bare_name);
	}
	return error_new("no sample landed in '%s'; `armprof report -s symbol` lists the functions "
			 "that have some",
			 wanted);
}

/* A JIT method has a listing for each time that it was compiled. */
static void annotate_row(const struct histogram *functions, const struct row *row,
			 struct listing_printer *printer)
{
	struct profile *profile = functions->profile;
	uint32_t symbol = symbolizer_symbol_id(profile->symbolizer, row->location);
	struct map shown = {0};

	array_for_each(tally, &profile->tallies) {
		uint32_t location = profile_pc(profile, tally);
		uint32_t code = symbolizer_code_id(profile->symbolizer, location);

		if (tally->event != functions->options.event || map_get(&shown, code) ||
		    symbolizer_symbol_id(profile->symbolizer, location) != symbol)
			continue;
		if (shown.count)
			fputs("\n\n", printer->terminal->out);
		map_set(&shown, code, true);

		AUTO(listing) *listing =
			listing_create(profile, code, printer->options, printer->notes);

		listing_print(listing, printer);
		symbolizer_explain_module(profile->symbolizer, listing->symbol->module);
	}
	map_free(&shown, NULL);
}

static struct error *annotate_named(const struct histogram *functions, const char *wanted,
				    struct listing_printer *printer)
{
	enum likeness best = UNLIKE;
	size_t shown = 0;

	array_for_each(row, &functions->rows)
		best = MAX(best, likeness(symbol_of(functions, row), wanted));
	if (best < LIKE_CLONE)
		return explain_absence(functions, wanted);
	array_for_each(row, &functions->rows) {
		if (likeness(symbol_of(functions, row), wanted) != best)
			continue;
		if (shown++)
			fputs("\n\n", printer->terminal->out);
		annotate_row(functions, row, printer);
	}
	return NULL;
}

struct error *annotate(struct profile *profile, const struct annotate_options *options,
		       const struct terminal *terminal, struct warnings *notes)
{
	struct histogram_options by_symbol = {.event = options->event, .keys = BIT(KEY_SYMBOL)};
	AUTO(histogram) *functions = histogram_create(profile, &by_symbol);
	struct listing_printer printer = {
		.options = options,
		.terminal = terminal,
		.sources = {.dirs = options->source_dirs, .maps = options->source_maps},
		.notes = notes,
	};
	struct error *error = NULL;

	if (!functions->rows.count) {
		AUTO_FREE char *why = quality_explain_empty(profile, options->event);

		return error_new("nothing to annotate: %s", why);
	}
	if (options->symbol)
		error = annotate_named(functions, options->symbol, &printer);
	else
		annotate_row(functions, functions->rows.items, &printer);
	source_files_free(&printer.sources);
	return error;
}
