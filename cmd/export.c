#include "output/export.h"

#include "base/parse.h"
#include "cmd/options/reading.h"
#include "cmd/options/result_file.h"

struct export_options {
	const struct export_format *format;
	const char *output, *weight;
	bool redacts;
};

enum {
	OPTION_FORMAT = 0x100,
	OPTION_WEIGHT,
	OPTION_REDACT
};

static const struct argp_option options[] = {
	{"format", OPTION_FORMAT, "FORMAT", 0, "folded, pprof, perf or firefox", 0},
	{"output", 'o', "FILE", 0, "Write to FILE, not to standard output", 0},
	{"weight", OPTION_WEIGHT, "WHAT", 0,
	 "In folded stacks, sum `period' (the default) or count `samples'", 0},
	REDACT_OPTION(OPTION_REDACT),
	{0},
};

static struct error *check_options(struct export_options *export)
{
	if (!export->format)
		return export_format_find(NULL, &export->format);
	if (!export->weight)
		return NULL;
	if (!names_match(export->weight, "samples") && !names_match(export->weight, "period"))
		return error_new("--weight: '%s' is neither period nor samples", export->weight);
	if (!export->format->write_counts)
		return error_new("--weight is only for --format folded");
	return NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct export_options *export = state->input;

	switch (key) {
	case OPTION_FORMAT:
		command_check_option("--format", export_format_find(value, &export->format));
		return 0;
	case OPTION_WEIGHT:
		export->weight = value;
		return 0;
	case OPTION_REDACT:
		export->redacts = true;
		return 0;
	case 'o':
		export->output = value;
		return 0;
	case ARGP_KEY_END:
		command_check_option(NULL, check_options(export));
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp export_argp = {
	.options = options,
	.parser = parse_option,
	.doc = "Write a recording in another tool's format.",
};

static struct error *write_export(struct profile *profile, void *arguments)
{
	const struct export_options *export = arguments;
	const struct export_format *format = export->format;
	bool counts = export->weight && names_match(export->weight, "samples");
	struct output_options output = format->output;
	AUTO(output_file) *file = NULL;

	output.shared = OUTPUT_SHARED;
	TRY(result_file_create(export->output, profile->recording, output, &file));
	TRY((counts ? format->write_counts : format->write)(profile, output_file_stream(file)));
	return result_file_finish(file);
}

static int run_export(int argc, char **argv)
{
	struct export_options export = {0};
	AUTO(reading) *reading = reading_parse(&export_argp, argc, argv, &export);
	enum read_extent extent = export.format->holds_one_event ? READ_ONE_EVENT : READ_TALLIES;

	reading->session.options.redacts = export.redacts;
	if (export.format->needs_samples)
		extent = export.format->holds_one_event ? READ_ONE_EVENTS_SAMPLES : READ_SAMPLES;
	return reading_run(reading, extent, write_export, &export);
}

COMMAND(90, "export", "Write folded stacks, or a file for pprof, perf or Firefox", run_export,
	EXIT_NO_RESULT)
