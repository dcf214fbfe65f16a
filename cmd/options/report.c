#include "report.h"

#include <string.h>

#include "base/clock.h"
#include "base/parse.h"
#include "metrics.h"

/* Keeps a tree's text to what can be read. */
#define TREE_PERCENT_LIMIT 0.5

#define DEFAULT_TIME_QUANTUM (100 * NS_PER_MS)

/* What the default screen has room for beside the metrics' explanations. */
#define SHARED_TABLE_ROWS 12

#define LARGEST_CARD (UINT64_C(1) << 40)

enum {
	OPTION_TOP = 0x100,
	OPTION_PERCENT_LIMIT,
	OPTION_CHILDREN,
	OPTION_NO_CHILDREN,
	OPTION_TREE,
	OPTION_FORMAT,
	OPTION_CARD_SIZE,
	OPTION_HEAT,
	OPTION_NO_FOLD,
	OPTION_TIME_QUANTUM,
	OPTION_TIMELINE,
	OPTION_SIDE_BY_SIDE,
	OPTION_RANK_BY,
	OPTION_STDIO,
};

static const struct argp_option options[] = {
	{NULL, 0, NULL, 0, "What to show:", 1},
	{"sort", 's', "KEYS", 0,
	 "One whole histogram by pc, function, symbol, line, file, module, comm, pid, tid, cpu, "
	 "core-type, "
	 "card, data-card, state, wait, waker, time, trace or a tracepoint's field",
	 0},
	{"top", OPTION_TOP, "N", 0, "At most N rows", 0},
	{"percent-limit", OPTION_PERCENT_LIMIT, "P", 0, "Only rows of at least P percent", 0},
	{"children", OPTION_CHILDREN, NULL, 0, "Add inclusive weight, and sort by it", 0},
	{"tree", OPTION_TREE, "WAY", 0, "Call tree: caller (top down) or callee (bottom up)", 0},
	{"no-fold", OPTION_NO_FOLD, NULL, 0, "Keep recursion and start-up frames in a tree", 0},
	{"heat", OPTION_HEAT, NULL, 0, "Draw the cards in address order", 0},
	{"card-size", OPTION_CARD_SIZE, "N", 0, "Bytes in a card (default 512)", 0},
	{"timeline", OPTION_TIMELINE, NULL, 0,
	 "Each thread over time, and the spikes, stalls and phases", 0},
	{"time-quantum", OPTION_TIME_QUANTUM, "TIME", 0, "The step of -s time (default 100ms)", 0},
	{"side-by-side", OPTION_SIDE_BY_SIDE, NULL, 0, "All events in one table", 0},
	{"group", 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0},
	{"rank-by", OPTION_RANK_BY, "EVENT", 0,
	 "Order that table, or one of metrics, by this event", 0},
	{"format", OPTION_FORMAT, "FORMAT", 0, "text, csv or json", 0},
	{"quiet", 'q', NULL, 0, "Text with only the warnings and the tables", 0},
	{"no-children", OPTION_NO_CHILDREN, NULL, OPTION_HIDDEN, NULL, 0},
	{"stdio", OPTION_STDIO, NULL, OPTION_HIDDEN, NULL, 0},
	{"show-nr-samples", 'n', NULL, OPTION_HIDDEN, NULL, 0},
	{"call-graph", 'g', "none", OPTION_HIDDEN, NULL, 0},
	{0},
};

/* A word that is no key may be a field. One after a dot, as in sched_wakeup.pid, always is. */
static struct error *parse_keys(const char *text, struct report_arguments *arguments)
{
	AUTO_ARRAY struct string_list words = {0};

	parse_words(text, ", ", &arguments->arena, &words);
	if (!words.count)
		return sort_keys_parse(text, &arguments->report.keys);
	array_for_each(word, &words) {
		const char *dot = strrchr(*word, '.');
		unsigned key = 0;
		struct error *error = dot ? NULL : sort_keys_parse(*word, &key);

		arguments->unknown_key = error_first(arguments->unknown_key, error);
		arguments->report.keys |= key ?: BIT(KEY_TRACE);
		if (key == BIT(KEY_TRACE))
			array_push(&arguments->trace_fields, sort_key(KEY_TRACE)->name);
		else if (!key)
			array_push(&arguments->trace_fields, dot ? dot + 1 : *word);
	}
	return arguments->trace_fields.count > MOST_TRACE_KEYS
		       ? error_new("give at most %d fields", MOST_TRACE_KEYS)
		       : NULL;
}

static bool has_tracepoints(const struct recording *recording)
{
	array_for_each(event, &recording->events)
		if (event->fields)
			return true;
	return false;
}

/* `profile` is NULL if it could not be read. */
static struct error *check_fields(struct report_arguments *arguments, const struct profile *profile)
{
	struct error *unknown = error_wrap(TAKE(arguments->unknown_key), "-s");

	if (!profile || (unknown && !has_tracepoints(profile->recording)))
		return unknown;
	error_free(unknown);
	return error_wrap(trace_keys_check(profile->traces), "-s");
}

static struct error *parse_tree(const char *text, enum report_view *view)
{
	*view = names_match(text, "caller") ? VIEW_CALLERS : VIEW_CALLEES;
	if (*view == VIEW_CALLERS || names_match(text, "callee"))
		return NULL;
	return error_new("'%s' is unknown; give caller (top down) or callee (bottom up)", text);
}

static struct error *parse_card_size(const char *text, uint64_t *size)
{
	TRY(parse_size(text, 1, LARGEST_CARD, size));
	if (*size & (*size - 1))
		return error_new("'%s' is not a power of two; give a size such as 64 or 4k", text);
	return NULL;
}

static struct error *parse_time_quantum(const char *text, uint64_t *ns)
{
	TRY(parse_duration(text, 1, ns)); /* nanoseconds, as in perf */
	if (*ns < NS_PER_US)
		return error_new("'%s' is under 1us; give a time with its unit, such as 50ms",
				 text);
	return NULL;
}

static struct error *check_call_graph(const char *text)
{
	if (names_match(text, "none"))
		return NULL;
	return error_new(
		"'%s' is not supported; for a call graph give --tree caller or --tree callee",
		text);
}

static unsigned default_key(const struct report_arguments *arguments)
{
	return BIT(arguments->format == FORMAT_TEXT ? KEY_FUNCTION : KEY_SYMBOL);
}

static struct error *settle_tree(struct report_arguments *arguments)
{
	struct report_options *report = &arguments->report;

	if (arguments->heat)
		return error_new("--tree and --heat are two views; give one");
	if (report->keys & ~(BIT(KEY_SYMBOL) | BIT(KEY_FUNCTION)))
		return error_new("--tree is by function; leave out -s, and narrow it with a filter "
				 "such as --comm");
	if (arguments->format == FORMAT_TEXT && !arguments->has_percent_limit)
		report->percent_limit = TREE_PERCENT_LIMIT;
	report->keys = report->keys ?: default_key(arguments);
	report->folds = arguments->format == FORMAT_TEXT && !arguments->unfolded;
	return NULL;
}

static struct error *settle_heat(struct report_options *report)
{
	report->view = VIEW_HEAT;
	report->keys = report->keys ?: BIT(KEY_CARD);
	if (report->keys != BIT(KEY_CARD) && report->keys != BIT(KEY_DATA_CARD))
		return error_new("--heat draws cards; give -s card, -s data-card or no -s");
	if (report->inclusive)
		return error_new("--heat shows where samples landed; leave out --children");
	return NULL;
}

static struct error *settle_timeline(struct report_arguments *arguments)
{
	struct report_options *report = &arguments->report;

	if (report->view != VIEW_OVERVIEW || arguments->heat || report->keys || report->inclusive ||
	    arguments->has_percent_limit)
		return error_new("--timeline is a view of its own; leave out -s, --tree, --heat, "
				 "--children and --percent-limit");
	if (arguments->time_quantum)
		return error_new(
			"--timeline chooses its own step; give --time for a closer look, or "
			"-s time for this quantum");
	if (arguments->format == FORMAT_CSV)
		return error_new("--timeline is text or JSON; for CSV, give -s time,tid");
	report->view = VIEW_TIMELINE;
	return NULL;
}

static struct error *settle_view(struct report_arguments *arguments)
{
	struct report_options *report = &arguments->report;

	report->for_people = arguments->format == FORMAT_TEXT;
	if (arguments->timeline)
		return settle_timeline(arguments);
	if (report->view != VIEW_OVERVIEW)
		return settle_tree(arguments);
	if (arguments->heat)
		return settle_heat(report);
	if (report->keys || report->inclusive || arguments->format != FORMAT_TEXT)
		report->view = VIEW_HISTOGRAM;
	report->keys = report->keys ?: default_key(arguments);
	return NULL;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct report_arguments *arguments = state->input;
	struct report_options *report = &arguments->report;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &arguments->metrics;
		return 0;
	case OPTION_SIDE_BY_SIDE:
		report->side_by_side = true;
		return 0;
	case OPTION_RANK_BY:
		arguments->rank_by = arg;
		return 0;
	case 's':
		command_check_option("-s", parse_keys(arg, arguments));
		return 0;
	case OPTION_TOP:
		command_check_option("--top", parse_count(arg, 1, UINT32_MAX, &report->top));
		return 0;
	case OPTION_PERCENT_LIMIT:
		command_check_option("--percent-limit",
				     parse_percent(arg, 100, &report->percent_limit));
		arguments->has_percent_limit = true;
		return 0;
	case OPTION_CHILDREN:
	case OPTION_NO_CHILDREN:
		report->inclusive = key == OPTION_CHILDREN;
		return 0;
	case OPTION_TREE:
		command_check_option("--tree", parse_tree(arg, &report->view));
		return 0;
	case OPTION_NO_FOLD:
		arguments->unfolded = true;
		return 0;
	case OPTION_HEAT:
		arguments->heat = true;
		return 0;
	case OPTION_TIMELINE:
		arguments->timeline = true;
		return 0;
	case OPTION_CARD_SIZE:
		command_check_option("--card-size", parse_card_size(arg, &report->card_size));
		return 0;
	case OPTION_TIME_QUANTUM:
		command_check_option("--time-quantum",
				     parse_time_quantum(arg, &arguments->time_quantum));
		return 0;
	case OPTION_FORMAT:
		arguments->format = command_parse_format(arg);
		return 0;
	case 'q':
		arguments->quiet = true;
		return 0;
	case 'g':
		command_check_option("-g", check_call_graph(arg));
		return 0;
	case 'n':
	case OPTION_STDIO:
		return 0;
	case ARGP_KEY_END:
		command_check_option(NULL, settle_view(arguments));
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static struct error *find_ranking_event(const struct profile *profile, const char *name,
					uint32_t *event)
{
	AUTO(profile) *one = NULL;
	struct filter filter = {.events = {&name, 1, 1}};

	if (name)
		TRY(error_wrap(profile_query(profile, &(struct query){&filter, true}, &one),
			       "--rank-by"));
	*event = profile_first_event(one ?: profile);
	return NULL;
}

struct error *report_arguments_settle(struct report_arguments *arguments,
				      const struct profile *profile,
				      struct sampled_metrics **metrics)
{
	struct report_options *report = &arguments->report;

	if (report->view != VIEW_OVERVIEW && report->view != VIEW_HISTOGRAM)
		return report->side_by_side || arguments->rank_by ||
				       (arguments->metrics.text &&
					!names_match(arguments->metrics.text, "none"))
			       ? error_new("-M, --side-by-side and --rank-by are for tables; leave "
					   "out --tree, --heat and --timeline")
			       : NULL;
	TRY(sampled_metrics_create(profile, &arguments->metrics, metrics));
	report->metrics = *metrics;
	report->side_by_side |= arguments->rank_by && !*metrics;
	if (!report->metrics && !report->side_by_side)
		return NULL;
	if (report->view == VIEW_OVERVIEW)
		report->top = report->top ?: SHARED_TABLE_ROWS;
	report->view = VIEW_HISTOGRAM;
	report->keys |= sampled_metrics_keys(*metrics);
	return find_ranking_event(profile, arguments->rank_by, &report->first_event);
}

const struct argp report_argp = {
	.options = options,
	.parser = parse_option,
	.children = (const struct argp_child[]){{.argp = &metrics_argp, .group = 1}, {0}},
	.doc = "Show where the samples of a recording landed: by default the hottest "
	       "functions and program counters, on one screen.",
};

struct reading *report_arguments_parse(int argc, char **argv, struct report_arguments *arguments)
{
	*arguments = (struct report_arguments){0};

	struct reading *reading = reading_parse(&report_argp, argc, argv, arguments);

	if (arguments->report.keys & BIT(KEY_TIME))
		reading->session.options.time_quantum =
			arguments->time_quantum ?: DEFAULT_TIME_QUANTUM;
	reading->session.options.fits_time_quantum = arguments->timeline;
	reading->session.options.trace_fields = arguments->trace_fields;
	return reading;
}

struct error *report_arguments_load(struct report_arguments *arguments, struct reading *reading,
				    struct profile **profile)
{
	struct error *error = reading_load(reading, READ_TALLIES, profile);

	return error_first(check_fields(arguments, error ? NULL : *profile), error);
}
