#include <string.h>

#include "base/parse.h"
#include "cmd/options/reading.h"
#include "cmd/options/result_file.h"
#include "output/folded.h"
#include "output/perf_export.h"
#include "output/pprof.h"

enum export_format {
	EXPORT_UNSET,
	EXPORT_FOLDED,
	EXPORT_PPROF,
	EXPORT_PERF,
};

struct export_options {
	enum export_format format;
	const char *output, *weight;
};

enum {
	OPTION_FORMAT = 0x100,
	OPTION_WEIGHT
};

static const struct argp_option options[] = {
	{"format", OPTION_FORMAT, "FORMAT", 0, "folded, pprof or perf", 0},
	{"output", 'o', "FILE", 0, "Write to FILE, not to standard output", 0},
	{"weight", OPTION_WEIGHT, "WHAT", 0,
	 "In folded stacks, sum `period' (the default) or count `samples'", 0},
	{0},
};

static struct error *parse_format(const char *text, enum export_format *format)
{
	if (names_match(text, "folded"))
		*format = EXPORT_FOLDED;
	else if (names_match(text, "pprof"))
		*format = EXPORT_PPROF;
	else if (names_match(text, "perf"))
		*format = EXPORT_PERF;
	else
		return error_new("'%s' is not one of folded, pprof and perf", text);
	return NULL;
}

static struct error *check_options(const struct export_options *export)
{
	if (export->format == EXPORT_UNSET)
		return error_new("no format was given; use --format folded, pprof or perf");
	if (!export->weight)
		return NULL;
	if (!names_match(export->weight, "samples") && !names_match(export->weight, "period"))
		return error_new("--weight: '%s' is neither period nor samples", export->weight);
	if (export->format != EXPORT_FOLDED)
		return error_new("--weight is only for --format folded; the others hold both");
	return NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct export_options *export = state->input;

	switch (key) {
	case OPTION_FORMAT:
		command_check_option("--format", parse_format(value, &export->format));
		return 0;
	case OPTION_WEIGHT:
		export->weight = value;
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
	struct output_options output = {.kind = export->format == EXPORT_PERF ? OUTPUT_PERF_DATA
									      : OUTPUT_RESULT,
					.shared = OUTPUT_SHARED,
					.allows_terminal = export->format == EXPORT_FOLDED};
	AUTO(output_file) *file = NULL;

	TRY(result_file_create(export->output, profile->recording, output, &file));

	FILE *out = output_file_stream(file);

	if (export->format == EXPORT_FOLDED)
		export_folded(profile, profile_first_event(profile),
			      export->weight && names_match(export->weight, "samples"), out);
	else if (export->format == EXPORT_PPROF)
		TRY(export_pprof(profile, out));
	else
		TRY(export_perf(profile, out));
	return result_file_finish(file);
}

static int run_export(int argc, char **argv)
{
	static const enum reading_extent extents[] = {[EXPORT_FOLDED] = READ_ONE_EVENT,
						      [EXPORT_PPROF] = READ_TALLIES,
						      [EXPORT_PERF] = READ_SAMPLES};
	struct export_options export = {0};
	AUTO(reading) *reading = reading_parse(&export_argp, argc, argv, &export);

	return reading_run(reading, extents[export.format], write_export, &export);
}

COMMAND(90, "export", "Write folded stacks, a pprof profile or a perf.data", run_export,
	EXIT_NO_RESULT)
