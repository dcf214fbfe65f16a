#include "output/annotate.h"
#include "reading.h"

struct annotate_command {
	struct reading *reading;
	struct annotate_options options;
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
	struct annotate_command *command = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = command->reading;
		return 0;
	case OPTION_OBJDUMP:
		command->options.objdump = value;
		return 0;
	case OPTION_FULL:
		command->options.full = true;
		return 0;
	case OPTION_STDIO:
		return 0;
	case ARGP_KEY_ARG:
		if (command->options.symbol)
			command_check_option(
				NULL, error_new("unexpected '%s'; give one function, and quote a "
						"name that has spaces",
						value));
		command->options.symbol = value;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp annotate_argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[SYMBOL]",
	.doc = "Show a function's source and instructions with their share of samples; by default "
	       "the hottest function's.",
	.children = (const struct argp_child[]){{.argp = &reading_argp}, {0}},
};

static struct error *show(struct annotate_command *command, struct profile *profile)
{
	struct warnings notes = {0};
	struct terminal terminal;

	command->options.event = reading_single_event(command->reading, profile);
	command->options.source_dirs = reading_source_dirs(command->reading);
	command->options.source_maps = reading_source_maps(command->reading);
	terminal_open(&terminal, true);

	struct error *error = annotate(profile, &command->options, &terminal, &notes);

	error = error_first(error, terminal_close(&terminal));
	fflush(stdout);
	array_for_each(note, &notes)
		command_note("%s", note->message);
	warnings_free(&notes);
	return error;
}

static int run_annotate(int argc, char **argv)
{
	AUTO(reading) *reading = reading_create();
	AUTO(profile) *profile = NULL;
	struct annotate_command command = {.reading = reading};

	argp_parse(&annotate_argp, argc, argv, 0, NULL, &command);

	struct error *error = reading_load(reading, false, &profile);

	if (!error)
		error = show(&command, profile);
	return error ? command_fail(error) : reading_finish(profile);
}

COMMAND(40, "annotate", "Show a function's hot lines and instructions", run_annotate,
	EXIT_NO_RESULT)
