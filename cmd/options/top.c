/* Each option is taken here by its name, and then handed to the parser of `record` or `report`. */
#include "top.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "metrics.h"
#include "ui/screen.h"

#define SHORTEST_INTERVAL (100 * NS_PER_MS)
#define BATCH_ROWS 20

enum {
	OPTION_INTERVAL = 0x100,
	OPTION_ITERATIONS,
	OPTION_BATCH,
	OPTION_OBJDUMP,
	OPTION_KEEP_LAST,
	FIRST_BORROWED_KEY = 0x200
};

static const struct argp_option own_options[] = {
	{NULL, 0, NULL, 0, "The screen:", 1},
	{"interval", OPTION_INTERVAL, "TIME", 0, "Between two updates or tables (default 1s)", 0},
	{"batch", OPTION_BATCH, NULL, 0, "Print a table at each interval, even on a terminal", 0},
	{"stdio", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
	{"iterations", OPTION_ITERATIONS, "N", 0, "End after N intervals", 0},
	{"output", 'o', "FILE", 0, "The w key saves to this name, numbered (default armprof.data)",
	 0},
	{"keep-last", OPTION_KEEP_LAST, "TIME|SIZE", 0,
	 "How much of the past it saves (default 30s)", 0},
	{"objdump", OPTION_OBJDUMP, "PATH", 0, "Disassemble with this objdump or llvm-objdump", 0},
};

struct given_option {
	const char *name, *word;
};

struct top_parser {
	struct top_options *options;
	ARRAY(struct argp_option) table;
	ARRAY(struct given_option) given;
	char **command;
};

/* `name` NULL looks for `key`. Of `record`, only the options that say what to sample count. */
static const struct argp_option *find_in(const struct argp *argp, const char *name, int key)
{
	const struct argp_option *found = NULL;

	if (argp == &record_files_argp)
		return NULL;
	for (const struct argp_option *option = argp->options;
	     option->name || option->key || option->doc; option++)
		if (name ? !text_compare(option->name, name)
			 : option->key == key && !(option->flags & OPTION_HIDDEN))
			return option;
	for (const struct argp_child *child = argp->children; child && child->argp && !found;
	     child++)
		found = find_in(child->argp, name, key);
	return found;
}

static const struct argp_option *find_in_report(const char *name, int key)
{
	return find_in(&report_argp, name, key) ?: find_in(&reading_argp, name, key);
}

static bool keeps_letter(const struct argp_option *option)
{
	const struct argp_option *recorded = find_in(&record_argp, NULL, option->key);
	const struct argp_option *reported = find_in_report(NULL, option->key);

	return option->key <= CHAR_MAX && isalpha(option->key) &&
	       !(option->flags & OPTION_HIDDEN) &&
	       (!recorded || !reported || !text_compare(recorded->name, reported->name));
}

static bool is_listed(const struct top_parser *parser, const char *name)
{
	array_for_each(option, &parser->table)
		if (name && !text_compare(option->name, name))
			return true;
	return false;
}

static void borrow(struct top_parser *parser, const struct argp *argp)
{
	for (const struct argp_option *option = argp->options;
	     option->name || option->key || option->doc; option++) {
		struct argp_option copy = *option;

		copy.group = 0;
		if (copy.key && !keeps_letter(option))
			copy.key = FIRST_BORROWED_KEY + (int)parser->table.count;
		if (!is_listed(parser, copy.name))
			array_push(&parser->table, copy);
	}
}

static void give(struct top_parser *parser, const struct argp_option *option, const char *value)
{
	struct arena *arena = &parser->options->arena;
	const char *word = option->name ? arena_printf(arena, "--%s%s%s", option->name,
						       value ? "=" : "", value ?: "")
					: arena_printf(arena, "-%c", option->key);

	array_push(&parser->given, (struct given_option){option->name, word});
}

static struct error *parse_interval(const char *text, uint64_t *ns)
{
	TRY(parse_duration(text, NS_PER_S, ns));
	return *ns < SHORTEST_INTERVAL ? error_new("'%s' is too short; give 100ms or more", text)
				       : NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct top_parser *parser = state->input;
	struct top_options *options = parser->options;

	switch (key) {
	case OPTION_BATCH:
		options->is_batch = true;
		return 0;
	case OPTION_OBJDUMP:
		options->objdump = value;
		return 0;
	case OPTION_INTERVAL:
		command_check_option("--interval", parse_interval(value, &options->interval_ns));
		return 0;
	case OPTION_ITERATIONS:
		command_check_option("--iterations",
				     parse_count(value, 1, UINT64_MAX, &options->iterations));
		return 0;
	case ARGP_KEY_ARG:
		parser->command = &state->argv[state->next - 1];
		state->next = state->argc;
		return 0;
	default:
		break;
	}
	array_for_each(option, &parser->table) {
		if (!key || option->key != key)
			continue;
		give(parser, option, value);
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static bool was_given(const struct top_parser *parser, const char *name)
{
	array_for_each(given, &parser->given)
		if (!text_compare(given->name, name))
			return true;
	return false;
}

static struct error *share_out(struct top_parser *parser)
{
	struct top_options *options = parser->options;

	options->is_live = !was_given(parser, "input");
	options->keeps_past = was_given(parser, "output") || was_given(parser, "keep-last");
	options->has_target = parser->command || was_given(parser, "pid") ||
			      was_given(parser, "tid") || was_given(parser, "all-cpus") ||
			      was_given(parser, "cpu") || was_given(parser, "cgroup");
	array_for_each(given, &parser->given) {
		bool is_reported = given->name && find_in_report(given->name, 0);

		if (!is_reported && !options->is_live)
			return error_new("%s is for a live run; leave out that, or --input",
					 given->word);
		if (!is_reported || (options->is_live && find_in(&record_argp, given->name, 0)))
			array_push(&options->record_words, given->word);
		else
			array_push(&options->report_words, given->word);
	}
	if (parser->command && !options->is_live)
		return error_new("unexpected '%s'; give a command or --input, not both",
				 *parser->command);
	if (!options->has_target || parser->command)
		array_push(&options->record_words, parser->command ? "--" : "-a");
	for (char **word = parser->command; word && *word; word++)
		array_push(&options->record_words, *word);
	return NULL;
}

static struct error *check_live(struct top_options *options)
{
	const struct session *session = &options->reading->session;

	if (options->record.sampling.call_graph == CALL_GRAPH_DWARF)
		return error_new("--call-graph dwarf puts off unwinding, and top shows stacks at "
				 "once; give auto, which uses DWARF too");
	if (!strcmp(options->record.archive.path, "-"))
		return error_new("-o: standard output has the tables; give a file's name");
	if (options->shown.unknown_key)
		return error_wrap(TAKE(options->shown.unknown_key), "-s");
	if (session->filter.from.kind || session->filter.to.kind || session->options.time_quantum ||
	    session->options.trace_fields.count)
		return error_new("--time, -s time and a tracepoint's fields need a recording; give "
				 "--input");
	return NULL;
}

/* The list has both shares, where report's default screen has two tables. */
static struct error *settle_list(struct top_options *options)
{
	struct report_options *report = &options->shown.report;

	if (options->shown.format == FORMAT_CSV)
		return error_new("--format: top prints text or json; `armprof report` has csv");
	if (report->view == VIEW_TIMELINE)
		return error_new("--timeline: top has none; `armprof report` draws a recording's");
	options->is_batch |= options->shown.format != FORMAT_TEXT;
	if (report->view == VIEW_OVERVIEW)
		report->view = VIEW_HISTOGRAM;
	if (report->view == VIEW_HISTOGRAM && options->is_batch &&
	    options->shown.format == FORMAT_TEXT && !options->shown.has_percent_limit)
		report->top = report->top ?: BATCH_ROWS;
	return NULL;
}

/* As argv is, with a NULL beyond its count. */
static char **finish_words(struct string_list *words)
{
	array_push(words, NULL);
	words->count--;
	return (char **)words->items;
}

void top_options_parse(int argc, char **argv, struct top_options *options)
{
	struct top_parser parser = {.options = options};

	for (size_t i = 0; i < COUNT_OF(own_options); i++)
		array_push(&parser.table, own_options[i]);
	borrow(&parser, &measure_argp);
	borrow(&parser, &record_argp);
	borrow(&parser, &report_argp);
	borrow(&parser, &metrics_argp);
	borrow(&parser, &reading_argp);
	array_push(&parser.table, (struct argp_option){0});

	const struct argp argp = {
		parser.table.items, parse_option, "\n" MEASURE_USAGE "\n--input FILE",
		.doc = "Watch where the time goes as it happens, or browse a recording, in the "
		       "terminal. Without a target, it watches every CPU if it may, and else your "
		       "own processes."};

	options->interval_ns = NS_PER_S;
	options->is_batch = !screen_is_possible();
	if (argp_parse(&argp, argc, argv, ARGP_IN_ORDER, NULL, &parser))
		memory_exhausted();
	array_push(&options->report_words, argv[0]);
	array_push(&options->record_words, argv[0]);
	array_push(&options->record_words, "--keep-last=30s");
	command_check_option(NULL, share_out(&parser));
	array_free(&parser.table);
	array_free(&parser.given);

	char **words = finish_words(&options->report_words);

	options->reading =
		report_arguments_parse((int)options->report_words.count, words, &options->shown);
	command_check_option(NULL, settle_list(options));
	if (!options->is_live)
		return;
	words = finish_words(&options->record_words);
	record_parse_options((int)options->record_words.count, words, &options->record);
	command_check_option(NULL, check_live(options));
}

void top_options_free(struct top_options *options)
{
	reading_destroy(options->reading);
	measure_options_free(&options->record.capture);
	arena_free(&options->shown.arena);
	arena_free(&options->arena);
	array_free(&options->record_words);
	array_free(&options->report_words);
}
