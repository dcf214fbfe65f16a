#include "measure.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "events/metric.h"
#include "model/redaction.h"

#define BLANKS " \t\n"

enum {
	OPTION_DURATION = 0x4000,
	OPTION_CONTROL,
	OPTION_STRICT,
	OPTION_TOPDOWN
};

static const struct argp_option option_table[] = {
	{.doc = "What to measure:"},
	{"event", 'e', "LIST", 0,
	 "Events: NAME, rHEX, PMU/TERM=N/, NAME/period=N/, NAME/freq=N/, groups {A,B}; with :u, "
	 ":k, :p or :P. See `armprof list`",
	 0},
	{"metrics", 'M', "GROUP,...", 0,
	 "The events that these metrics need: topdown, cache, tlb, branch, mix, ipc or faults. See "
	 "`armprof list metrics`",
	 0},
	{"topdown", OPTION_TOPDOWN, NULL, 0, "-M topdown", 0},
	{"pid", 'p', "PID|NAME,...", 0, "Attach to running processes and their descendants", 0},
	{"tid", 't', "TID,...", 0, "Attach to running threads", 0},
	{"all-cpus", 'a', NULL, 0, "Everything on every CPU", 0},
	{"cpu", 'C', "CPUS", 0, "Everything on these CPUs, such as 0-3,6", 0},
	{"cgroup", 'G', "CGROUP", 0, "Everything in a service, a container or another cgroup", 0},
	{"no-inherit", 'i', NULL, 0, "Leave out children, and later threads", 0},
	{"strict", OPTION_STRICT, NULL, 0,
	 "Fail if an event falls back, goes uncounted or is narrowed to user code", 0},
	{.doc = "When to measure:"},
	{"duration", OPTION_DURATION, "TIME", 0, "End after this long, and terminate COMMAND", 0},
	{"delay", 'D', "MS", 0, "Start this much later, or with -1 start disabled", 0},
	{"control", OPTION_CONTROL, "fifo:CTL[,ACK]", 0,
	 "Take enable, disable and stop from a FIFO, and answer on another", 0},
	{0},
};

static struct error *parse_ids(const char *text, uint32_t min, uint32_t max, struct id_list *ids)
{
	if (!text[strspn(text, "," BLANKS)])
		return error_new("the list is empty");
	TRY(parse_id_list(text, max, ids));
	return ids->items[0] < min ? error_new("%" PRIu32 " is no task's number", ids->items[0])
				   : NULL;
}

/* Commas part the names, which may hold spaces. `text` is cut up and kept. */
static struct error *parse_processes(char *text, struct target_options *target)
{
	for (char *word; (word = strsep(&text, ","));) {
		AUTO_ARRAY struct id_list ids = {0};
		struct error *as_ids = parse_id_list(word, INT32_MAX, &ids);
		size_t length = strlen(word += strspn(word, BLANKS));

		while (length && strchr(BLANKS, word[length - 1]))
			word[--length] = '\0';
		if (as_ids && word[strspn(word, "0123456789-" BLANKS)])
			array_push(&target->names, word);
		else if (length)
			TRY(error_first(parse_ids(word, 1, INT32_MAX, &target->pids),
					TAKE(as_ids)));
		error_free(as_ids);
	}
	if (target->pids.count + target->names.count)
		return NULL;
	return error_new("the list is empty");
}

static struct error *set_cgroup(const char *name, struct target_options *target)
{
	if (!*name)
		return error_new("the name is empty");
	if (target->cgroup || strchr(name, ','))
		return error_new("takes one cgroup, which includes those inside it");
	target->cgroup = name;
	return NULL;
}

static struct error *add_metrics(const char *text, struct capture_options *options)
{
	AUTO_FREE char *before = options->metrics;

	options->metrics = before ? must_asprintf("%s,%s", before, text) : must_strdup(text);
	return metric_request_check(text);
}

static struct error *parse_delay(const char *text, struct schedule_options *schedule)
{
	schedule->delay_ns = 0;
	schedule->start_disabled = !strcmp(text, "-1");
	return schedule->start_disabled ? NULL
					: parse_duration(text, NS_PER_MS, &schedule->delay_ns);
}

struct error *measure_parse_span(const char *text, uint64_t bare_unit_ns, uint64_t *ns)
{
	TRY(parse_duration(text, bare_unit_ns, ns));
	return *ns ? NULL : error_new("'%s' is no time at all; give more than 0", text);
}

static struct error *check_target(const struct target_options *target)
{
	if (!target->command && !target_is_attached(target) && !target->is_optional)
		return error_new(
			"nothing to measure; give a command, or one of -p, -t, -a, -C and -G");
	if (target_is_cpus(target) && target_is_tasks(target))
		return error_new(
			"-p and -t measure tasks, -a, -C and -G whole CPUs; give one kind");
	return NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct capture_options *options = state->input;
	struct target_options *target = &options->target;
	struct schedule_options *schedule = &options->schedule;

	switch (key) {
	case 'e':
		array_push(&options->events, value);
		break;
	case 'M':
	case OPTION_TOPDOWN:
		command_check_option("-M", add_metrics(value ?: "topdown", options));
		break;
	case 'p':
		command_check_option("-p", parse_processes(value, target));
		break;
	case 'G':
		command_check_option("-G", set_cgroup(value, target));
		break;
	case 't':
		command_check_option("-t", parse_ids(value, 1, INT32_MAX, &target->tids));
		break;
	case 'a':
		target->all_cpus = true;
		break;
	case 'C':
		command_check_option("-C", parse_ids(value, 0, LIMIT_CPUS - 1, &target->cpus));
		break;
	case 'i':
		target->no_inherit = true;
		break;
	case 'D':
		command_check_option("-D", parse_delay(value, schedule));
		break;
	case OPTION_DURATION:
		command_check_option("--duration",
				     measure_parse_span(value, NS_PER_S, &schedule->duration_ns));
		break;
	case OPTION_CONTROL:
		schedule->control = value;
		break;
	case OPTION_STRICT:
		options->strict = true;
		break;
	case ARGP_KEY_ARG:
		target->command = &state->argv[state->next - 1];
		state->next = state->argc;
		break;
	case ARGP_KEY_END:
		command_check_option(NULL, check_target(target));
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

const struct argp measure_argp = {.options = option_table, .parser = parse_option};

int measure_fail_start(const struct capture *capture, struct error *error)
{
	int failure = command_fail(error), status = capture_outcome(capture).exit_status;

	return status ? status : failure;
}

void measure_note_running(const struct capture *capture)
{
	if (capture_outcome(capture).command_runs)
		command_note("the command carries on, unmeasured, as pid %" PRIu32,
			     capture_info(capture)->workload_pid);
}

int measure_finish(const struct capture *capture)
{
	struct capture_outcome outcome = capture_outcome(capture);

	if (outcome.left_running)
		command_note("the command did not end on signal %d, and still runs as pid "
			     "%" PRIu32,
			     outcome.signal, capture_info(capture)->workload_pid);
	return outcome.exit_status;
}

static void put_id_option(struct buffer *text, const char *option, const struct id_list *ids)
{
	array_for_each(id, ids)
		buffer_printf(text, "%s%" PRIu32, id == ids->items ? option : ",", *id);
}

static void put_name_option(struct buffer *text, const char *option, const char *name)
{
	AUTO_FREE char *quoted = text_join_command((char *const[]){(char *)name, NULL});

	buffer_printf(text, "%s%s", option, quoted);
}

char *measure_target_text(const struct target_options *target)
{
	AUTO_BUFFER struct buffer text = {0};
	AUTO_FREE char *command = target->command ? text_join_command(target->command) : NULL;

	put_id_option(&text, " -p ", &target->pids);
	array_for_each(name, &target->names)
		put_name_option(&text, " -p ", *name);
	put_id_option(&text, " -t ", &target->tids);
	put_id_option(&text, " -C ", &target->cpus);
	if (target->cgroup)
		put_name_option(&text, " -G ", target->cgroup);
	buffer_printf(&text, "%s%s %s", target->all_cpus ? " -a" : "",
		      command && *command == '-' ? " --" : "", command ?: "--duration 10");
	return redact_secrets(buffer_text(&text) + 1);
}

void measure_options_free(struct capture_options *options)
{
	array_free(&options->events);
	free(options->metrics);
	array_free(&options->target.pids);
	array_free(&options->target.names);
	array_free(&options->target.tids);
	array_free(&options->target.cpus);
}
