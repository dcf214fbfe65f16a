#include "stat.h"

#include <string.h>

#include "base/clock.h"

#define MOST_RUNS 1000000
#define SHORTEST_INTERVAL_NS NS_PER_MS

enum {
	OPTION_FORMAT = 0x100,
	OPTION_PER_THREAD,
	OPTION_APPEND,
	OPTION_TIMEOUT,
	OPTION_INPUT,
	OPTION_CORE
};

static const struct argp_option option_table[] = {
	{.doc = "How to count:", .group = 10},
	{"repeat", 'r', "RUNS", 0, "Run COMMAND this often, and give the mean and the spread", 0},
	{"interval-print", 'I', "MS", 0, "Print the counts of each interval as it ends", 0},
	{"per-cpu", 'A', NULL, 0, "One row for each CPU", 0},
	{"no-aggr", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
	{"per-thread", OPTION_PER_THREAD, NULL, 0, "One row for each thread", 0},
	{"detailed", 'd', NULL, 0, "Add cache events; up to three times for more", 0},
	{"timeout", OPTION_TIMEOUT, "MS", 0, "--duration, in milliseconds", 0},
	{.doc = "Saved counts:"},
	{"input", OPTION_INPUT, "FILE", 0,
	 "Count nothing, but read stat's JSON or what `perf stat` printed; - is standard input", 0},
	{"core", OPTION_CORE, "NAME", 0, "The core that they are from, such as neoverse-n2-r0p3",
	 0},
	{.doc = "Output:"},
	{"output", 'o', "FILE", 0, "Instead of standard error; - is standard output", 0},
	{"append", OPTION_APPEND, NULL, 0, "Add to the end of FILE", 0},
	{"format", OPTION_FORMAT, "FORMAT", 0, "text, csv or json", 0},
	{"field-separator", 'x', "SEP", 0, "The columns of `perf stat -x`", 0},
	{0},
};

static struct error *set_split(struct capture_options *options, enum count_split split)
{
	if (options->split != SPLIT_NONE && options->split != split)
		return error_new("give one of --per-cpu and --per-thread");
	options->split = split;
	return NULL;
}

static struct error *check_options(const struct stat_options *stat)
{
	const struct target_options *target = &stat->capture.target;
	bool by_thread = stat->capture.split == SPLIT_BY_THREAD;

	if (stat->input &&
	    (target->command || target_is_attached(target) || stat->capture.events.count ||
	     stat->runs || stat->interval_ns || stat->capture.split != SPLIT_NONE))
		return error_new("--input counts nothing, so it takes only -M, --core and the "
				 "options for output");
	if (stat->core && !stat->input)
		return error_new(
			"--core is for --input; this machine's cores are found by themselves");
	if (stat->runs && !target->command && !stat->capture.schedule.duration_ns)
		return error_new("-r needs something to repeat; give a command or --duration");
	if (stat->runs && (stat->interval_ns || by_thread))
		return error_new("-r cannot be combined with -I or --per-thread; drop one");
	if (by_thread && target_is_cpus(target))
		return error_new("--per-thread needs a command, -p or -t; for CPUs use --per-cpu");
	if (stat->interval_ns && stat->interval_ns < SHORTEST_INTERVAL_NS)
		return error_new("-I: the shortest interval is 1 ms");
	if (stat->separator && (stat->format != FORMAT_TEXT || !*stat->separator))
		return error_new("-x needs a separator such as ',', and no --format");
	return NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct stat_options *stat = state->input;
	struct capture_options *capture = &stat->capture;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = capture;
		break;
	case 'r':
		command_check_option("-r", parse_count(value, 1, MOST_RUNS, &stat->runs));
		break;
	case 'I':
		command_check_option("-I",
				     measure_parse_span(value, NS_PER_MS, &stat->interval_ns));
		break;
	case 'A':
	case OPTION_PER_THREAD:
		command_check_option(
			NULL, set_split(capture, key == 'A' ? SPLIT_BY_CPU : SPLIT_BY_THREAD));
		break;
	case 'd':
		capture->detail++;
		break;
	case OPTION_TIMEOUT:
		command_check_option(
			"--timeout",
			measure_parse_span(value, NS_PER_MS, &capture->schedule.duration_ns));
		break;
	case OPTION_INPUT:
		stat->input = value;
		capture->target.is_optional = true;
		break;
	case OPTION_CORE:
		stat->core = value;
		break;
	case 'o':
		stat->path = value;
		capture->target.output_to_stderr = !strcmp(value, "-");
		break;
	case OPTION_APPEND:
		stat->append = true;
		break;
	case OPTION_FORMAT:
		stat->format = command_parse_format(value);
		break;
	case 'x':
		stat->separator = strcmp(value, "\\t") ? value : "\t";
		break;
	case ARGP_KEY_SUCCESS:
		command_check_option(NULL, check_options(stat));
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

const struct argp stat_argp = {
	.options = option_table,
	.parser = parse_option,
	.args_doc = MEASURE_USAGE "\n--input FILE",
	.doc = "Count events while a command runs, or in running tasks or on CPUs.\v"
	       "Examples:\n"
	       "  armprof stat ./app\n"
	       "  armprof stat -M topdown ./app\n"
	       "  armprof stat -r 5 -e cycles,instructions ./app\n"
	       "  armprof stat -a -I 1000 --format json -o -",
	.children = (const struct argp_child[]){{.argp = &measure_argp}, {0}},
};
