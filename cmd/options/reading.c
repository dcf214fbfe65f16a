#include "reading.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/limits.h"

#include "output/terminal.h"
#include "profile/quality.h"

/* Apart from the keys of the commands that include these options. */
enum {
	OPTION_EVENT = 0x1000,
	OPTION_PID,
	OPTION_TID,
	OPTION_STATE,
	OPTION_TIME,
	OPTION_FOCUS,
	OPTION_IGNORE,
	OPTION_PERCENTAGE,
	OPTION_SYSROOT,
	OPTION_DEBUG_DIR,
	OPTION_SOURCE_DIR,
	OPTION_SOURCE_MAP,
	OPTION_DEBUGINFOD,
	OPTION_NO_INLINE,
	OPTION_NATIVE_ONLY,
	OPTION_NO_DEMANGLE,
	OPTION_FULL_NAMES,
};

#define PERF_SPELLING(name)                                                                        \
	{                                                                                          \
		name, 0, NULL, OPTION_ALIAS | OPTION_HIDDEN, NULL, 0                               \
	}

static const struct argp_option options[] = {
	{NULL, 0, NULL, 0, "Input:", 10},
	{"input", 'i', "FILE", 0,
	 "An armprof.data (the default), a perf.data, a folder of them, or - for standard input; "
	 "several are merged",
	 0},
	{"verbose", 'v', NULL, 0, "Explain every note and warning in full", 0},
	{"force", 'f', NULL, OPTION_HIDDEN, NULL, 0},
	{NULL, 0, NULL, 0, "Filters:", 11},
	{"event", OPTION_EVENT, "NAMES", 0, "Keep these events", 0},
	{"comm", 'c', "NAMES", 0, "Keep threads of these names", 0},
	PERF_SPELLING("comms"),
	{"pid", OPTION_PID, "PIDS", 0, "Keep these processes", 0},
	{"tid", OPTION_TID, "TIDS", 0, "Keep these threads", 0},
	{"cpu", 'C', "CPUS", 0, "Keep these CPUs, such as 0-3,6", 0},
	{"state", OPTION_STATE, "STATES", 0, "Of --wall, keep running, runnable or blocked time",
	 0},
	{"module", 'd', "NAMES", 0, "Keep samples that landed in these modules", 0},
	PERF_SPELLING("dsos"),
	{"symbol", 'S', "NAMES", 0, "Keep samples that landed in these functions", 0},
	PERF_SPELLING("symbols"),
	{"time", OPTION_TIME, "A,B", 0, "Keep this span: timestamps, or offsets as in +2s,+5s", 0},
	{"focus", OPTION_FOCUS, "RE", 0, "Keep samples with a frame whose name matches", 0},
	{"ignore", OPTION_IGNORE, "RE", 0, "Drop samples with a frame whose name matches", 0},
	{"percentage", OPTION_PERCENTAGE, "HOW", 0,
	 "absolute: of all samples (the default); relative: of those kept", 0},
	{NULL, 0, NULL, 0, "Names and sources:", 12},
	{"sysroot", OPTION_SYSROOT, "DIR", 0, "Look for the target's paths under DIR", 0},
	PERF_SPELLING("symfs"),
	{"debug-dir", OPTION_DEBUG_DIR, "DIR", 0, "Look at every file below DIR", 0},
	{"source-dir", OPTION_SOURCE_DIR, "DIR", 0, "Look for source files below DIR", 0},
	{"source-map", OPTION_SOURCE_MAP, "OLD=NEW", 0, "Look for sources of OLD in NEW", 0},
	{"vmlinux", 'k', "FILE", 0, "The kernel's image", 0},
	{"debuginfod", OPTION_DEBUGINFOD, NULL, 0, "Fetch debug files from $DEBUGINFOD_URLS", 0},
	{"no-inline", OPTION_NO_INLINE, NULL, 0, "Leave out inlined frames", 0},
	{"native-only", OPTION_NATIVE_ONLY, NULL, 0, "Leave out Python's frames", 0},
	{"full-names", OPTION_FULL_NAMES, NULL, 0, "Show parameters and template arguments", 0},
	{"no-demangle", OPTION_NO_DEMANGLE, NULL, 0, "Show C++ and Rust names mangled", 0},
	{0},
};

static struct error *check_path(const char *path, bool is_folder)
{
	struct stat status;

	if (stat(path, &status))
		return error_errno(errno, "%s", path);
	if (is_folder != !!S_ISDIR(status.st_mode))
		return error_new("%s is %s folder; give %s", path, is_folder ? "not a" : "a",
				 is_folder ? "the one that holds it" : "the file itself");
	return NULL;
}

static void add_folder(const char *option, const char *path, struct string_list *folders)
{
	command_check_option(option, check_path(path, true));
	array_push(folders, path);
}

static struct error *add_source_map(const char *text, struct string_list *maps)
{
	if (!strchr(text, '='))
		return error_new("'%s' has no '='; give OLD=NEW, as in /build=/home/me/src", text);
	array_push(maps, text);
	return NULL;
}

static struct error *parse_percentage(const char *text, bool *relative)
{
	*relative = names_match(text, "relative");
	if (*relative || names_match(text, "absolute"))
		return NULL;
	return error_new("'%s' is unknown; give absolute or relative", text);
}

static error_t parse_filter_option(int key, const char *arg, struct filter *filter)
{
	switch (key) {
	case OPTION_EVENT:
		array_push(&filter->events, arg);
		return 0;
	case 'c':
		array_push(&filter->comms, arg);
		return 0;
	case 'd':
		array_push(&filter->modules, arg);
		return 0;
	case 'S':
		array_push(&filter->symbols, arg);
		return 0;
	case OPTION_PID:
		command_check_option("--pid", parse_id_list(arg, INT32_MAX, &filter->pids));
		return 0;
	case OPTION_TID:
		command_check_option("--tid", parse_id_list(arg, INT32_MAX, &filter->tids));
		return 0;
	case 'C':
		command_check_option("--cpu", parse_id_list(arg, LIMIT_CPUS - 1, &filter->cpus));
		return 0;
	case OPTION_STATE:
		command_check_option("--state", filter_add_states(filter, arg));
		return 0;
	case OPTION_TIME:
		command_check_option("--time", filter_set_time(filter, arg));
		return 0;
	case OPTION_FOCUS:
	case OPTION_IGNORE:
		filter_add_pattern(filter, arg, key == OPTION_IGNORE);
		return 0;
	case OPTION_PERCENTAGE:
		command_check_option("--percentage", parse_percentage(arg, &filter->relative));
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct reading *reading = state->input;

	switch (key) {
	case 'i':
		array_push(&reading->inputs, arg);
		return 0;
	case 'v':
		reading->verbose = true;
		return 0;
	case 'f':
		return 0;
	case ARGP_KEY_ARG: /* only if the command takes none itself */
		command_check_option(NULL,
				     error_new("unexpected '%s'; name a recording with -i", arg));
		return 0;
	case OPTION_SYSROOT:
		add_folder("--sysroot", arg, &reading->session.options.search.sysroots);
		return 0;
	case OPTION_DEBUG_DIR:
		add_folder("--debug-dir", arg, &reading->session.options.search.debug_dirs);
		return 0;
	case OPTION_SOURCE_DIR:
		add_folder("--source-dir", arg, &reading->source_dirs);
		return 0;
	case OPTION_SOURCE_MAP:
		command_check_option("--source-map", add_source_map(arg, &reading->source_maps));
		return 0;
	case 'k':
		command_check_option("-k", check_path(arg, false));
		reading->session.options.search.vmlinux = arg;
		return 0;
	case OPTION_DEBUGINFOD:
		reading->session.options.search.debuginfod = true;
		return 0;
	case OPTION_NO_INLINE:
		reading->session.options.naming.no_inline = true;
		return 0;
	case OPTION_NATIVE_ONLY:
		reading->session.options.native_only = true;
		return 0;
	case OPTION_FULL_NAMES:
		reading->session.options.naming.full_names = true;
		return 0;
	case OPTION_NO_DEMANGLE:
		reading->session.options.naming.no_demangle = true;
		return 0;
	default:
		return parse_filter_option(key, arg, &reading->session.filter);
	}
}

const struct argp reading_argp = {.options = options, .parser = parse_option};

struct parser_inputs {
	void *own, *shared;
};

static error_t share_out_inputs(int key, char *arg, struct argp_state *state)
{
	const struct parser_inputs *inputs = state->input;

	(void)arg;
	if (key != ARGP_KEY_INIT)
		return ARGP_ERR_UNKNOWN;
	state->child_inputs[0] = inputs->own;
	state->child_inputs[1] = inputs->shared;
	return 0;
}

struct reading *reading_parse(const struct argp *own, int argc, char **argv, void *arguments)
{
	const struct argp_child children[] = {{.argp = own}, {.argp = &reading_argp}, {0}};
	const struct argp both = {.parser = share_out_inputs, .children = children};
	struct reading *reading = NEW(struct reading);

	if (argp_parse(&both, argc, argv, 0, NULL, &(struct parser_inputs){arguments, reading}))
		memory_exhausted();
	return reading;
}

static void note_other_events(const struct reading *reading, const struct profile *view)
{
	unsigned count = 1;

	array_for_each(totals, &view->totals)
		count += totals->passed_over;
	if (count > 1)
		command_note("showing %s, the first of %u %sevents; --event picks one",
			     view->recording->events.items[profile_first_event(view)].name, count,
			     reading->session.filter.events.count ? "selected " : "");
}

struct error *reading_load(struct reading *reading, enum read_extent extent,
			   struct profile **profile)
{
	const char *path = DEFAULT_INPUT;
	struct string_list fallback = {&path, 1, 1};

	TRY(session_load(&reading->session, reading->inputs.count ? &reading->inputs : &fallback,
			 extent, profile));
	note_other_events(reading, *profile);
	return NULL;
}

int reading_run(struct reading *reading, enum read_extent extent,
		struct error *(*view)(struct profile *profile, void *arguments), void *arguments)
{
	AUTO(profile) *profile = NULL;
	struct error *error = reading_load(reading, extent, &profile) ?: view(profile, arguments);

	return error ? command_fail(error) : reading_finish(reading, profile);
}

int reading_status(const struct profile *profile)
{
	return recording_is_damaged(profile->recording) ? EXIT_PARTIAL : 0;
}

struct error *reading_flush(void)
{
	if (!fflush(stdout) || errno == EPIPE)
		return NULL;
	struct error *error = error_errno(errno, "cannot write to standard output");

	clearerr(stdout); /* or the check at exit would say it again */
	return error;
}

void reading_print_warnings(const struct reading *reading, const struct warnings *warnings)
{
	array_for_each(warning, warnings)
		if (reading->verbose || !warning_is_routine(warning))
			command_print_warnings(&(struct warnings){warning, 1, 1}, 0);
	terminal_notes(&(struct terminal){.out = stderr, .verbose = reading->verbose},
		       "armprof: ", warnings);
}

int reading_finish(const struct reading *reading, const struct profile *profile)
{
	struct error *error = reading_flush();

	if (error)
		return command_fail(error);
	quality_explain_modules(profile);
	reading_print_warnings(reading, &profile->recording->warnings);
	return reading_status(profile);
}

void reading_destroy(struct reading *reading)
{
	array_free(&reading->inputs);
	array_free(&reading->source_dirs);
	array_free(&reading->source_maps);
	session_free(&reading->session);
	free(reading);
}
