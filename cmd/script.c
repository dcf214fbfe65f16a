#include "output/script.h"
#include "cmd/options/reading.h"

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
	struct script_options *script = state->input;

	switch (key) {
	case 'F':
		command_check_option("-F", script_parse_fields(value, &script->fields));
		return 0;
	case 'G':
		script->hide_call_graph = true;
		return 0;
	case OPTION_NS:
		script->nanoseconds = true;
		return 0;
	case OPTION_HEADER:
		script->header = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp script_argp = {
	.options = options,
	.parser = parse_option,
	.doc = "Print every sample in time order, in the layout of `perf script'.",
};

static struct error *show(struct profile *profile, void *script)
{
	script_write(profile, script, stdout);
	return NULL;
}

static int run_script(int argc, char **argv)
{
	struct script_options script = {0};
	AUTO(reading) *reading = reading_parse(&script_argp, argc, argv, &script);

	return reading_run(reading, READ_SAMPLES, show, &script);
}

COMMAND(80, "script", "Print every sample, as perf script does", run_script, EXIT_NO_RESULT)
