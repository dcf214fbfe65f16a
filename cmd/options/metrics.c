#include "metrics.h"

#include "events/cpu_info.h"

enum {
	OPTION_TOPDOWN = 0x5000,
	OPTION_CORE
};

static const struct argp_option option_table[] = {
	{"metrics", 'M', "GROUP,...", 0,
	 "Metrics from the events that were sampled, or none; see `armprof list metrics`", 0},
	{"topdown", OPTION_TOPDOWN, NULL, 0, "-M topdown", 0},
	{"core", OPTION_CORE, "NAME", 0, "The core for those, where the file does not tell", 0},
	{0},
};

static struct error *set_metrics(const char *text, struct metric_choice *choice)
{
	if (choice->text)
		return error_new("give it once, with commas between the groups");
	choice->text = text;
	return names_match(text, "none") ? NULL : metric_request_check(text);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct metric_choice *choice = state->input;

	if (key == 'M' || key == OPTION_TOPDOWN)
		command_check_option("-M", set_metrics(value ?: "topdown", choice));
	else if (key == OPTION_CORE)
		command_check_option(NULL, core_option_parse(value, &choice->core));
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

const struct argp metrics_argp = {.options = option_table, .parser = parse_option};
