#include "output/script.h"
#include "reading.h"

struct script_command {
	struct reading *reading;
	struct script_options options;
};

enum {
	OPTION_NS = 0x100,
	OPTION_HEADER,
};

static const struct argp_option options[] = {
	{"fields", 'F', "FIELD,...", 0,
	 "Print only these, or add +FIELD and remove -FIELD: comm, pid, tid, cpu, time, period, "
	 "event, addr, ip, sym, symoff, dso, srcline",
	 0},
	{"hide-call-graph", 'G', NULL, 0, "One line a sample", 0},
	{"ns", OPTION_NS, NULL, 0, "Times to the nanosecond", 0},
	{"header", OPTION_HEADER, NULL, 0, "Begin with what was recorded, as comments", 0},
	{0},
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct script_command *script = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = script->reading;
		return 0;
	case 'F':
		command_check_option("-F", script_parse_fields(value, &script->options.fields));
		return 0;
	case 'G':
		script->options.hide_call_graph = true;
		return 0;
	case OPTION_NS:
		script->options.nanoseconds = true;
		return 0;
	case OPTION_HEADER:
		script->options.header = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp script_argp = {
	.options = options,
	.parser = parse_option,
	.doc = "Print every sample in time order, in the layout of `perf script'.",
	.children = (const struct argp_child[]){{.argp = &reading_argp}, {0}},
};

static int run_script(int argc, char **argv)
{
	AUTO(reading) *reading = reading_create();
	AUTO(profile) *profile = NULL;
	struct script_command script = {.reading = reading};

	argp_parse(&script_argp, argc, argv, 0, NULL, &script);

	struct error *error = reading_load(reading, true, &profile);

	if (error)
		return command_fail(error);
	script_write(profile, &script.options, stdout);
	return reading_finish(profile);
}

COMMAND(80, "script", "Print every sample, as perf script does", run_script, EXIT_NO_RESULT)
