#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/parse.h"
#include "cmd/options/reading.h"
#include "cmd/options/result_file.h"
#include "output/flame.h"

struct flame_command {
	struct reading *reading;
	const char *output, *format, *old_path;
	bool redacts;
	struct flame_options options;
	struct output_options file_options;
};

enum {
	OPTION_DIFF = 0x100,
	OPTION_FORMAT,
	OPTION_TITLE,
	OPTION_WITH_SOURCE,
	OPTION_REDACT,
};

static const struct argp_option options[] = {
	{"output", 'o', "FILE", 0,
	 "FILE.html for a page to explore, or FILE.svg for a plain picture", 0},
	{"format", OPTION_FORMAT, "FORMAT", 0, "svg or html, where the file's name does not say",
	 0},
	{"diff", OPTION_DIFF, "OLD", 0, "Colour frames by their change since the recording OLD", 0},
	{"title", OPTION_TITLE, "TEXT", 0, "The heading, instead of the recorded command", 0},
	{"with-source", OPTION_WITH_SOURCE, NULL, 0, "Quote the hottest source lines in the page",
	 0},
	REDACT_OPTION(OPTION_REDACT),
	{0},
};

static struct error *choose_format(struct flame_command *flame)
{
	if (flame->format) {
		if (names_match(flame->format, "svg") || names_match(flame->format, "html"))
			return NULL;
		return error_new("--format: '%s' is neither svg nor html", flame->format);
	}
	if (!flame->output || !strcmp(flame->output, "-")) {
		flame->format = "svg";
		return NULL;
	}

	const char *ending = strrchr(path_base_name(flame->output), '.') ?: "";

	if (!strcasecmp(ending, ".svg"))
		flame->format = "svg";
	else if (!strcasecmp(ending, ".html") || !strcasecmp(ending, ".htm"))
		flame->format = "html";
	else
		return error_new("%s: the name must end in .svg or .html, unless --format is given",
				 flame->output);
	return NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct flame_command *flame = state->input;

	switch (key) {
	case 'o':
		flame->output = value;
		return 0;
	case OPTION_FORMAT:
		flame->format = value;
		return 0;
	case OPTION_DIFF:
		flame->old_path = value;
		return 0;
	case OPTION_TITLE:
		flame->options.title = value;
		return 0;
	case OPTION_WITH_SOURCE:
		flame->options.with_source = true;
		return 0;
	case OPTION_REDACT:
		flame->redacts = true;
		return 0;
	case ARGP_KEY_END:
		command_check_option(NULL, choose_format(flame));
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp flame_argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "-o FILE.svg|FILE.html",
	.doc = "Draw a flame graph, in one file that works offline.",
};

static struct error *find_old_event(struct flame_command *flame, const struct event *event)
{
	struct recording *old = flame->options.old->recording;

	array_for_each(candidate, &old->events) {
		if (names_match(candidate->name, event->name) && candidate->scope == event->scope) {
			flame->options.old_event = candidate - old->events.items;
			return NULL;
		}
	}
	return error_new("%s: has no event %s of scope '%s' to compare with; record both alike",
			 flame->old_path, event->name, event_scope_name(event->scope));
}

/* The old recording's warnings bear on the colours, so they join those of the new one. */
static struct error *load_old(struct flame_command *flame, struct recording *new)
{
	TRY(session_load(&flame->reading->session, &(struct string_list){&flame->old_path, 1, 1},
			 READ_TALLIES, &flame->options.old));
	TRY(result_file_derive(flame->output, flame->options.old->recording, &flame->file_options));

	AUTO_FREE char *origin = must_asprintf("in %s", flame->old_path);

	array_for_each(warning, &flame->options.old->recording->warnings)
		if (!warnings_have(&new->warnings, warning->code))
			warnings_add_copy(&new->warnings, warning, origin);
	return find_old_event(flame, &new->events.items[flame->options.event]);
}

static struct error *write_flame(struct profile *profile, void *arguments)
{
	struct flame_command *flame = arguments;
	AUTO(output_file) *file = NULL;

	flame->options.event = profile_first_event(profile);
	flame->options.source_dirs = &flame->reading->source_dirs;
	flame->options.source_maps = &flame->reading->source_maps;
	if (flame->old_path)
		TRY(load_old(flame, profile->recording));
	TRY(result_file_create(flame->output, profile->recording, flame->file_options, &file));
	if (names_match(flame->format, "html"))
		TRY(flame_write_page(profile, &flame->options, output_file_stream(file)));
	else
		flame_write_svg(profile, &flame->options, output_file_stream(file));
	return result_file_finish(file);
}

static int run_flame(int argc, char **argv)
{
	struct flame_command flame = {.file_options.shared = OUTPUT_SHARED};
	AUTO(reading) *reading = reading_parse(&flame_argp, argc, argv, &flame);

	flame.reading = reading;
	reading->session.options.redacts = flame.redacts;
	/* Two runs have no time in common. */
	reading->session.options.fits_time_quantum =
		names_match(flame.format, "html") && !flame.old_path;
	int status = reading_run(reading, READ_ONE_EVENT, write_flame, &flame);
	AUTO(profile) *old = flame.options.old;

	return status || !old ? status : reading_status(old);
}

COMMAND(70, "flame", "Draw a flame graph as SVG or HTML", run_flame, EXIT_NO_RESULT)
