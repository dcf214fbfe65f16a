#include "output/diff.h"

#include <unistd.h>

#include "base/text.h"
#include "cmd/options/metrics.h"
#include "cmd/options/reading.h"
#include "output/metric_changes.h"
#include "profile/sort_key.h"
#include "session/metric_sides.h"

#define DEFAULT_NEW DEFAULT_INPUT
#define DEFAULT_OLD DEFAULT_NEW ".old"
#define TEXT_ROWS 10
#define LARGEST_LIMIT 1e6

struct diff_arguments {
	struct reading *reading;
	const char *paths[SIDE_COUNT];
	size_t path_count;
	enum output_format format;
	unsigned keys;
	bool has_gate;
	double gate_percent;
	uint64_t top;
	struct metric_choice metrics;
};

enum {
	OPTION_FAIL_ABOVE = 0x100,
	OPTION_FORMAT,
	OPTION_TOP,
};

static const struct argp_option options[] = {
	{NULL, 0, NULL, 0, "Comparing:", 1},
	{"fail-above", OPTION_FAIL_ABOVE, "PCT", 0,
	 "Exit with 1 if the total or a function grew by over PCT percent of OLD's total, and "
	 "with 2 if that cannot be told",
	 0},
	{"sort", 's', "KEY", 0, "Rows by function (the default in text) or by symbol", 0},
	{"top", OPTION_TOP, "N", 0, "At most N functions (default 10 in text, else all)", 0},
	{"format", OPTION_FORMAT, "FORMAT", 0, "text, csv or json", 0},
	{0},
};

static void add_path(struct diff_arguments *arguments, const char *path)
{
	if (arguments->path_count == SIDE_COUNT)
		command_check_option(NULL,
				     error_new("'%s' is a third side; put the runs of a side in a "
					       "folder, and give the two folders",
					       path));
	else
		arguments->paths[arguments->path_count++] = path;
}

static struct error *settle_paths(struct diff_arguments *arguments)
{
	const struct string_list *inputs = &arguments->reading->inputs;

	/* Which of the two came first is lost by now, and a guess could turn the gate around. */
	if (inputs->count && arguments->path_count)
		return error_new("'%s' has -i and '%s' has not; give OLD and NEW alike",
				 inputs->items[0], arguments->paths[0]);
	array_for_each(path, inputs)
		add_path(arguments, *path);
	if (arguments->path_count == 1)
		return error_new("'%s' is only one side; give OLD and NEW, or neither",
				 arguments->paths[0]);
	if (!arguments->path_count && access(DEFAULT_OLD, F_OK))
		return error_new("there is no " DEFAULT_OLD "; record twice, or give OLD and NEW");
	return NULL;
}

static struct error *parse_key(const char *text, unsigned *keys)
{
	*keys = 0;
	TRY(sort_keys_parse(text, keys));
	if (*keys != BIT(KEY_FUNCTION) && *keys != BIT(KEY_SYMBOL))
		return error_new("runs are not compared by '%s'; give function or symbol", text);
	return NULL;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct diff_arguments *arguments = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &arguments->metrics;
		return 0;
	case OPTION_FAIL_ABOVE:
		command_check_option("--fail-above",
				     parse_percent(arg, LARGEST_LIMIT, &arguments->gate_percent));
		arguments->has_gate = true;
		return 0;
	case 's':
		command_check_option("-s", parse_key(arg, &arguments->keys));
		return 0;
	case OPTION_TOP:
		command_check_option("--top", parse_count(arg, 1, UINT32_MAX, &arguments->top));
		return 0;
	case OPTION_FORMAT:
		arguments->format = command_parse_format(arg);
		return 0;
	case ARGP_KEY_ARG:
		add_path(arguments, arg);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static struct error *add_counts(struct diff *diff, enum side side, struct reading *reading,
				struct input *input)
{
	AUTO(stat_file) *file = NULL;

	TRY(stat_file_read(input, &file));
	return diff_add_counts(diff, side, file, &reading->session.filter);
}

static struct error *add_file(struct diff *diff, enum side side, struct reading *reading,
			      const char *path, bool may_be_counts)
{
	AUTO(input) *input = NULL;
	AUTO(profile) *profile = NULL;
	bool is_text = false;

	TRY(error_wrap(input_open(path, &input) ?: stat_file_detect(input, &is_text), "%s", path));
	if (is_text && may_be_counts)
		return error_wrap(add_counts(diff, side, reading, input), "%s", path);
	TRY(session_load_input(&reading->session, input, path, &profile));
	return error_wrap(diff_add_profile(diff, side, profile), "%s", path);
}

static struct error *add_parts(struct diff *diff, enum side side, struct reading *reading,
			       const struct string_list *parts)
{
	AUTO(profile) *profile = NULL;

	TRY(session_load(&reading->session, parts, READ_TALLIES, &profile));
	return error_wrap(diff_add_profile(diff, side, profile), "%s", parts->items[0]);
}

static struct error *add_side(struct diff *diff, enum side side, struct reading *reading,
			      const char *path)
{
	AUTO_ARRAY struct string_list files = {0};
	struct arena arena = {0};
	struct error *error = session_list_files(path, &arena, &files);
	AUTO_ARRAY struct files_by_run runs =
		error ? (struct files_by_run){0} : session_group_by_run(&files);

	array_for_each(run, &runs) {
		if (!error && run->count > 1)
			error = add_parts(diff, side, reading, run);
		else if (!error)
			error = add_file(diff, side, reading, *run->items, *run->items == path);
		array_free(run);
	}
	arena_free(&arena);
	return error;
}

static struct error *compare(struct diff *diff, const struct diff_arguments *arguments)
{
	for (enum side side = 0; side < SIDE_COUNT; side++)
		TRY(add_side(diff, side, arguments->reading, arguments->paths[side]));
	diff_finish(diff);
	if (arguments->has_gate) {
		diff_judge(diff, arguments->gate_percent);
		return NULL;
	}
	array_for_each(event, &diff->events)
		if (diff_event_is_paired(event))
			return NULL;
	return error_new("no event to compare: %s",
			 diff->doubts.count ? *array_last(&diff->doubts)
					    : "neither side could measure one; see `armprof list`");
}

static struct error *show(const struct diff *diff, const struct diff_arguments *arguments)
{
	uint64_t top = arguments->top ?: arguments->format == FORMAT_TEXT ? TEXT_ROWS : UINT64_MAX;
	struct terminal terminal = {.out = stderr, .width = UINT16_MAX};

	if (arguments->format == FORMAT_JSON) {
		diff_write_json(diff, top, stdout);
	} else if (arguments->format == FORMAT_CSV) {
		diff_write_csv(diff, top, stdout);
		TRY(reading_flush());
		reading_print_warnings(arguments->reading, &diff->warnings);
		diff_print_rates(diff, &terminal);
		diff_print_verdict(diff, &terminal);
	} else {
		/* A gate runs in scripts, which a pager would hold up. */
		terminal_open(&terminal, !arguments->has_gate);
		terminal.verbose = arguments->reading->verbose;
		diff_print_text(diff, top, &terminal);
		return terminal_close(&terminal);
	}
	return NULL;
}

static int exit_status(const struct diff *diff)
{
	if (diff->gate == GATE_FAIL)
		return EXIT_GATE_FAILED;
	if (diff->gate == GATE_INCONCLUSIVE)
		return EXIT_NO_RESULT;
	return diff->is_damaged ? EXIT_PARTIAL : 0;
}

static struct error *compare_metrics(const struct diff_arguments *arguments,
				     struct metric_diff *diff)
{
	uint64_t top = arguments->top ?: arguments->format == FORMAT_TEXT ? TEXT_ROWS : UINT64_MAX;
	struct terminal terminal;

	if (arguments->has_gate)
		return error_new("--fail-above judges events, not metrics; leave out -M, and name "
				 "one with --event");
	for (enum side side = 0; side < SIDE_COUNT; side++)
		TRY(session_load_metric_side(&arguments->reading->session, arguments->paths[side],
					     &arguments->metrics, side, diff));
	metric_diff_finish(diff);
	if (arguments->format == FORMAT_JSON) {
		metric_changes_write_json(diff, top, stdout);
		return NULL;
	}
	if (arguments->format == FORMAT_CSV) {
		metric_changes_write_csv(diff, top, stdout);
		TRY(reading_flush());
		command_print_warnings(&diff->warnings, 0);
		return NULL;
	}
	terminal_open(&terminal, true);
	metric_changes_print_text(diff, top, &terminal);
	return terminal_close(&terminal);
}

static int run_metric_diff(const struct diff_arguments *arguments)
{
	struct metric_diff diff = {0};
	struct error *error = compare_metrics(arguments, &diff);
	int status = error ? command_fail(error) : diff.is_damaged ? EXIT_PARTIAL : 0;

	metric_diff_free(&diff);
	return status;
}

static int run_diff(int argc, char **argv)
{
	static const struct argp_child children[] = {{.argp = &metrics_argp, .group = 1}, {0}};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.children = children,
		.args_doc = "[OLD NEW]",
		.doc = "Show the change in each function's weight, with its error; by default "
		       "from " DEFAULT_OLD " to " DEFAULT_NEW ".\v"
		       "A side is a recording, a folder of *.data files, or JSON from stat.",
	};
	struct diff_arguments arguments = {.paths = {DEFAULT_OLD, DEFAULT_NEW}};
	AUTO(reading) *reading = reading_parse(&argp, argc, argv, &arguments);

	arguments.reading = reading;
	command_check_option(NULL, settle_paths(&arguments));
	if (arguments.metrics.text && !names_match(arguments.metrics.text, "none"))
		return run_metric_diff(&arguments);
	AUTO(diff) *diff = diff_create(arguments.paths[SIDE_OLD], arguments.paths[SIDE_NEW],
				       arguments.keys ? arguments.keys == BIT(KEY_FUNCTION)
						      : arguments.format == FORMAT_TEXT);
	struct error *error = compare(diff, &arguments) ?: show(diff, &arguments);

	return error ? command_fail(error) : exit_status(diff);
}

COMMAND(50, "diff", "Compare two recordings, or gate on a regression", run_diff, EXIT_NO_RESULT)
