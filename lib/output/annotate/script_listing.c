#include "script_listing.h"

#include "base/text.h"
#include "model/script_code.h"

/* 0 if the stack has none. */
static uint32_t innermost_script(const struct recording *recording, uint32_t stack)
{
	for (; !stack_is_empty(stack); stack = recording_stack(recording, stack)->caller) {
		uint32_t location = recording_stack(recording, stack)->location;

		if (recording_location(recording, location)->script)
			return recording_location(recording, location)->script;
	}
	return 0;
}

static void print_heading(const struct listing *listing, const struct listing_printer *printer)
{
	const struct recording *recording = listing->profile->recording;
	const struct source_function *function = listing->subject.function;
	uint32_t event = printer->options->event;

	terminal_paragraph(printer->terminal, STYLE_HEADING, "%s in %s: %.2f%% of %s, %s sample%s",
			   function->label, recording_module(recording, function->module)->name,
			   profile_percent(listing->profile, event, listing->weight),
			   recording->events.items[event].name, format_count(listing->samples).text,
			   listing->samples == 1 ? "" : "s");
	terminal_paragraph(printer->terminal, STYLE_FAINT,
			   "Shares are of this function, with the native code that it calls.");
}

static int compare_weights(const void *left, const void *right)
{
	const struct listing *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->subject.location, b->subject.location);
}

static void add_row(struct listing *listing, uint32_t location, const struct tally *tally)
{
	struct listing_row row = {.samples = tally->samples, .weight = tally->weight};

	symbolizer_frames(listing->profile->symbolizer, location, true, &row.inner);
	row.outer = row.inner;
	array_push(&listing->rows, row);
	listing->samples += tally->samples;
	listing->weight += tally->weight;
}

bool script_listing_print(struct profile *profile, const struct source_function *function,
			  const char *name, struct listing_printer *printer)
{
	AUTO_ARRAY ARRAY(struct listing) listings = {0};
	struct map numbers = {0}; /* of listings, from 1, by function */

	if (!profile->recording->has_scripts)
		return false;
	array_for_each(tally, &profile->tallies) {
		uint32_t location = innermost_script(profile->recording, tally->stack);

		if (!location || tally->event != printer->options->event)
			continue;

		const struct source_function *own = profile_function(profile, location, 0);

		if (function ? own != function : !source_function_is_called(own, name))
			continue;

		size_t number = map_get(&numbers, (uintptr_t)own) ?: listings.count + 1;

		map_set(&numbers, (uintptr_t)own, number);
		array_extend(&listings, number);

		struct listing *listing = &listings.items[number - 1];

		listing->profile = profile;
		listing->subject = (struct listing_subject){location, .function = own};
		add_row(listing, location, tally);
	}
	array_sort(&listings, compare_weights);
	array_for_each(listing, &listings) {
		if (listing != listings.items)
			fputs("\n\n", printer->terminal->out);
		print_heading(listing, printer);
		listing_print_lines(listing, printer);
		array_free(&listing->rows);
	}
	map_free(&numbers, NULL);
	return listings.count;
}
