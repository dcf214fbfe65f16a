#include "output/annotate.h"
#include "cmd/options/metrics.h"
#include "cmd/options/reading.h"

struct annotate_arguments {
	struct annotate_options wanted;
	struct metric_choice metrics;
};

enum {
	OPTION_OBJDUMP = 0x100,
	OPTION_FULL,
	OPTION_STDIO,
};

static const struct argp_option options[] = {
	{"objdump", OPTION_OBJDUMP, "PATH", 0, "Disassemble with this objdump or llvm-objdump", 0},
	{"full", OPTION_FULL, NULL, 0, "All of a long function, not only its hot parts", 0},
	{"stdio", OPTION_STDIO, NULL, OPTION_HIDDEN, NULL, 0},
	{0},
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct annotate_arguments *arguments = state->input;
	struct annotate_options *wanted = &arguments->wanted;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &arguments->metrics;
		return 0;
	case OPTION_OBJDUMP:
		wanted->objdump = value;
		return 0;
	case OPTION_FULL:
		wanted->full = true;
		return 0;
	case OPTION_STDIO:
		return 0;
	case ARGP_KEY_ARG:
		if (wanted->symbol)
			command_check_option(
				NULL, error_new("unexpected '%s'; give one function, and quote a "
						"name that has spaces",
						value));
		wanted->symbol = value;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp annotate_argp = {
	.options = options,
	.parser = parse_option,
	.children = (const struct argp_child[]){{.argp = &metrics_argp}, {0}},
	.args_doc = "[FUNCTION]",
	.doc = "Show a function's source and instructions with their share of samples; by default "
	       "the hottest function's.",
};

static struct error *show(struct profile *profile, void *context)
{
	struct annotate_arguments *arguments = context;
	struct annotate_options *wanted = &arguments->wanted;
	AUTO(sampled_metrics) *metrics = NULL;
	struct warnings notes = {0};
	struct terminal terminal;

	TRY(sampled_metrics_create(profile, &arguments->metrics, &metrics));
	wanted->metrics = metrics;
	wanted->event = profile_first_event(profile);
	terminal_open(&terminal, true);

	struct error *error = annotate(profile, wanted, &terminal, &notes);

	error = error_first(error, terminal_close(&terminal));
	error = error_first(error, reading_flush());
	array_for_each(note, &notes) {
		AUTO_FREE char *text = warning_text(note);

		command_note("%s", text);
	}
	warnings_free(&notes);
	return error;
}

static int run_annotate(int argc, char **argv)
{
	struct annotate_arguments arguments = {0};
	AUTO(reading) *reading = reading_parse(&annotate_argp, argc, argv, &arguments);

	arguments.wanted.source_dirs = &reading->source_dirs;
	arguments.wanted.source_maps = &reading->source_maps;
	reading->session.metrics = &arguments.metrics;
	return reading_run(reading, READ_ONE_EVENT, show, &arguments);
}

COMMAND(40, "annotate", "Show a function's hot lines and instructions", run_annotate,
	EXIT_NO_RESULT)
