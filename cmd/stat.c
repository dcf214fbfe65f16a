/* armprof stat: counts events. */
#include <string.h>

#include "base/clock.h"
#include "base/output_file.h"
#include "cmd/options/measure.h"
#include "output/stat.h"

#define MOST_RUNS 1000000
#define SHORTEST_INTERVAL_NS NS_PER_MS

enum {
	OPTION_FORMAT = 0x100,
	OPTION_PER_THREAD,
	OPTION_APPEND,
	OPTION_TIMEOUT
};

struct stat_command {
	struct capture_options capture;
	uint64_t runs; /* 0 without -r */
	uint64_t interval_ns;
	const char *path, *separator;
	enum output_format format;
	bool append;

	struct output_file *file;
	bool has_printed;
	struct count_series series;
	struct warnings warnings;
	size_t warnings_printed;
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

static struct error *check_options(const struct stat_command *stat)
{
	const struct target_options *target = &stat->capture.target;
	bool by_thread = stat->capture.split == SPLIT_BY_THREAD;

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
	struct stat_command *stat = state->input;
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

static const struct argp stat_argp = {
	.options = option_table,
	.parser = parse_option,
	.args_doc = MEASURE_USAGE,
	.doc = "Count events while a command runs, or in running tasks or on CPUs.\v"
	       "Examples:\n"
	       "  armprof stat ./app\n"
	       "  armprof stat -r 5 -e cycles,instructions ./app\n"
	       "  armprof stat -a -I 1000 --format json -o -",
	.children = (const struct argp_child[]){{.argp = &measure_argp}, {0}},
};

/* Where a script reads the result from standard error, nothing is added that the result says. */
static void print_warnings(struct stat_command *stat)
{
	bool is_shared = !stat->path && (stat->separator || stat->format != FORMAT_TEXT);
	bool is_beyond_columns = warnings_have(&stat->warnings, WARNING_LOW_COVERAGE);

	if (!is_shared || (stat->format != FORMAT_JSON && is_beyond_columns))
		command_print_warnings(&stat->warnings, stat->warnings_printed);
	stat->warnings_printed = stat->warnings.count;
}

static struct error *print_counts(struct stat_command *stat, const struct capture *capture,
				  bool ended, uint64_t time_ns)
{
	struct stat_report report = {
		.command = capture_info(capture)->command,
		.series = &stat->series,
		.warnings = &stat->warnings,
		.exit_status = ended ? capture_outcome(capture).exit_status : NO_EXIT_STATUS,
		.is_repeated = stat->runs,
		.is_interval = stat->interval_ns,
		.is_first = !stat->has_printed,
		.time_ns = time_ns,
	};

	if (!stat->has_printed)
		TRY(output_file_create(stat->file));
	stat->has_printed = true;

	/* It has a buffer, so a result is not torn by the workload's output. */
	FILE *out = output_file_stream(stat->file);

	if (stat->separator)
		stat_print_separated(out, &report, stat->separator);
	else if (stat->format == FORMAT_JSON)
		stat_print_json(out, &report);
	else if (stat->format == FORMAT_CSV)
		stat_print_csv(out, &report);
	else
		stat_print_text(out, &report);
	TRY(output_file_publish(stat->file));
	print_warnings(stat);
	return NULL;
}

static struct error *take_counts(struct stat_command *stat, struct capture *capture)
{
	struct capture_outcome outcome = capture_outcome(capture);
	struct counts counts = {0};
	struct error *error = capture_read_counts(capture, &counts);

	if (stat->interval_ns) {
		count_series_free(&stat->series);
		outcome.has_cpu_time = false; /* it is known only for the whole */
	}
	/* What a failed run counted says nothing about the others. */
	if (stat->series.runs && (outcome.exit_status || outcome.signal))
		WARN(&stat->warnings, failed_run_left_out, FIGURE(run, stat->series.runs + 1),
		     FIGURE(status, outcome.exit_status), FIGURE(signal, outcome.signal));
	else if (!error)
		error = count_series_add(&stat->series, &counts, &outcome);
	counts_free(&counts);
	return error;
}

static bool is_last_run(const struct stat_command *stat, const struct capture *capture)
{
	struct capture_outcome outcome = capture_outcome(capture);

	return stat->series.runs >= stat->runs || outcome.exit_status || outcome.signal;
}

static struct error *count_to_end(struct stat_command *stat, struct capture *capture,
				  uint64_t start)
{
	uint64_t interval = stat->interval_ns;

	for (bool ended = false; !ended;) {
		uint64_t elapsed = clock_ns(CLOCK_MONOTONIC) - start;

		TRY(capture_wait(capture, interval ? interval - elapsed % interval : UINT64_MAX,
				 &ended));
		TRY(take_counts(stat, capture));
		if (is_last_run(stat, capture))
			TRY(print_counts(stat, capture, ended, clock_ns(CLOCK_MONOTONIC) - start));
	}
	return NULL;
}

static struct error *check_strict(const struct stat_command *stat)
{
	array_for_each(count, &stat->series.counts.rows)
		if (stat->capture.strict && count->status == COUNT_NOT_COUNTED &&
		    !stat->interval_ns)
			return error_new("--strict: %s went uncounted: %s", count->name,
					 count->reason);
	return NULL;
}

static struct error *open_output(struct stat_command *stat)
{
	struct output_options options = {
		.shared = OUTPUT_SHARED, .allows_terminal = true, .append = stat->append};

	return output_file_open(stat->path ?: "/dev/stderr", &options, &stat->file);
}

/* Returns the exit status, and says whether another run should follow. */
static int run_once(struct stat_command *stat, bool *again)
{
	AUTO(capture) *capture = NULL;
	struct error *error = capture_open(&stat->capture, &stat->warnings, &capture);

	*again = false;
	if (!error && !stat->file)
		error = open_output(stat);
	if (error)
		return command_fail(error);

	uint64_t start = clock_ns(CLOCK_MONOTONIC);

	error = capture_start(capture);
	if (error)
		return measure_fail_start(capture, error);
	error = count_to_end(stat, capture, start) ?: check_strict(stat);
	if (error) {
		int status = command_fail(error);

		measure_note_running(capture);
		return status;
	}
	*again = !is_last_run(stat, capture);
	return measure_finish(capture);
}

static int run_stat(int argc, char **argv)
{
	struct stat_command stat = {0};
	int status = 0;

	argp_parse(&stat_argp, argc, argv, ARGP_IN_ORDER, NULL, &stat);
	for (bool again = true; again;)
		status = run_once(&stat, &again);

	AUTO(output_file) *file = stat.file;
	struct error *error = stat.has_printed ? output_file_finish(file) : NULL;

	if (error && status != EXIT_MEASURE_FAILED)
		status = command_fail(TAKE(error));
	error_free(error);
	count_series_free(&stat.series);
	warnings_free(&stat.warnings);
	measure_options_free(&stat.capture);
	return status;
}

COMMAND(30, "stat", "Count events: cycles, instructions, cache misses, page faults", run_stat,
	EXIT_MEASURE_FAILED)
