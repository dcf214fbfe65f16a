/* armprof list: shows the events. */
#include "base/parse.h"
#include "command.h"
#include "output/event_list.h"

enum {
	OPTION_CORE = 0x100,
	OPTION_FORMAT
};

struct list_options {
	const char *core, *pattern;
	enum output_format format;
};

static const struct argp_option option_table[] = {
	{"core", OPTION_CORE, "NAME", 0,
	 "The table of a core instead, such as xscale, cortex-a53 or neoverse-n2", 0},
	{"format", OPTION_FORMAT, "FORMAT", 0, "text or json", 0},
	{0},
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct list_options *options = state->input;

	switch (key) {
	case OPTION_CORE:
		options->core = value;
		break;
	case OPTION_FORMAT:
		options->format = command_parse_format(value);
		if (options->format == FORMAT_CSV)
			command_check_option("--format", error_new("list prints text or json"));
		break;
	case ARGP_KEY_ARG:
		if (options->pattern)
			command_check_option(NULL,
					     error_new("'%s' is a second pattern; give one, and "
						       "quote it if it has a *",
						       value));
		/* perf's words for these. */
		options->pattern = names_match(value, "sw")	       ? "software"
				   : names_match(value, "hw")	       ? "hardware"
				   : names_match(value, "metricgroup") ? "metrics"
								       : value;
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp list_argp = {
	.options = option_table,
	.parser = parse_option,
	.args_doc = "[PATTERN]",
	.doc = "Show the events that this machine can count and sample, and why not the rest.\v"
	       "PATTERN is a part of the name of an event, a PMU, a metric or its group, or a glob "
	       "such as 'l1d*'; or `metrics`.",
};

static struct error *print_catalog(const struct event_catalog *catalog,
				   const struct list_options *options)
{
	struct terminal terminal;
	bool is_empty = !catalog->entries.count && !catalog->metrics.count;

	if (options->format == FORMAT_JSON) {
		event_list_print_json(stdout, catalog);
		return NULL;
	}
	if (is_empty && catalog->tracepoints_refusal) {
		command_note("no event matches '%s', but tracepoints were not searched: %s",
			     options->pattern, catalog->tracepoints_refusal);
		return NULL;
	}
	if (is_empty) {
		command_note("no event matches '%s'; `armprof list` shows all", options->pattern);
		return NULL;
	}
	terminal_open(&terminal, true);
	event_list_print_text(&terminal, catalog, options->pattern);
	return terminal_close(&terminal);
}

static int run_list(int argc, char **argv)
{
	struct list_options options = {0};
	struct event_catalog catalog = {0};

	argp_parse(&list_argp, argc, argv, 0, NULL, &options);

	struct error *error = event_catalog_read(options.core, options.pattern, &catalog);

	if (!error)
		error = print_catalog(&catalog, &options);
	event_catalog_free(&catalog);
	return error ? command_fail(error) : 0;
}

COMMAND(35, "list", "Show the events that this machine can count and sample", run_list,
	EXIT_NO_RESULT)
