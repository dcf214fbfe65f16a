/* Single-steps a program, and checks armprof's chain at each instruction against a shadow stack. */
#include <argp.h>
#include <err.h>
#include <string.h>

#include "go_program.h"
#include "score.h"

/* To run past a loop of the start-up code may be to run past main. */
#define START_UP_PATIENCE 10000

struct options {
	enum call_graph call_graph;
	bool own_code, in_main, is_go;
	const char *twin, *only, *expected;
	double min_percent;
	unsigned long patience, max_steps, findings;
	char **command;
};

static const struct argp_option option_table[] = {
	{"fp", 'f', NULL, 0, "Unwind as --call-graph fp does, not as auto", 0},
	{"own", 'o', NULL, 0, "Score only instructions of the executable file", 0},
	{"only", 'O', "F,...", 0, "Score only instructions of these functions", 0},
	{"in-main", 'i', NULL, 0, "Step only while main is running", 0},
	{"go", 'g', NULL, 0, "Step a Go program's main.main, which must stay on its thread", 0},
	{"names", 'n', "FILE", 0, "The unstripped twin; the unwinder does not see it", 0},
	{"expect", 'e', "F,...", 0, "Fail unless each of these functions had a true chain", 0},
	{"min", 'm', "PERCENT", 0, "Fail with fewer true steps", 0},
	{"patience", 'p', "N", 0, "Run past a loop after N steps of nothing new (100)", 0},
	{"max-steps", 's', "N", 0, "Fail if the program takes more (2000000)", 0},
	{"list", 'l', "N", 0, "List the N worst addresses (10)", 0},
	{0},
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct options *options = state->input;

	switch (key) {
	case 'f':
		options->call_graph = CALL_GRAPH_FP;
		return 0;
	case 'o':
		options->own_code = true;
		return 0;
	case 'O':
		options->only = value;
		return 0;
	case 'i':
		options->in_main = true;
		return 0;
	case 'g':
		options->is_go = true;
		return 0;
	case 'n':
		options->twin = value;
		return 0;
	case 'e':
		options->expected = value;
		return 0;
	case 'm':
		options->min_percent = strtod(value, NULL);
		return 0;
	case 'p':
		options->patience = strtoul(value, NULL, 0);
		return 0;
	case 's':
		options->max_steps = strtoul(value, NULL, 0);
		return 0;
	case 'l':
		options->findings = strtoul(value, NULL, 0);
		return 0;
	case ARGP_KEY_ARG:
		options->command = &state->argv[state->next - 1];
		state->next = state->argc;
		return 0;
	case ARGP_KEY_NO_ARGS:
		argp_usage(state);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

/* gcc names its clones leaf.constprop.0 and so on. `name` ends at a comma. */
static bool is_named(const struct symbol *function, const char *name)
{
	size_t length = strcspn(name, ",");

	return function && function->name && strcspn(function->name, ".") == length &&
	       !strncmp(function->name, name, length);
}

static const char *next_name(const char *list)
{
	const char *comma = strchr(list, ',');

	return comma ? comma + 1 : NULL;
}

static bool is_listed(const struct symbol *function, const char *list)
{
	while (list && !is_named(function, list))
		list = next_name(list);
	return list;
}

static bool saw_expected(const struct score *score, const struct process *process, const char *list)
{
	bool saw_all = true;

	for (; list; list = next_name(list)) {
		bool saw = false;

		array_for_each(finding, &score->by_pc)
			saw |= finding->verdict == VERDICT_TRUE &&
			       is_named(process_function(process, finding->pc), list);
		if (!saw)
			warnx("never true: %.*s", (int)strcspn(list, ","), list);
		saw_all &= saw;
	}
	return saw_all;
}

/* Whether start-up code may reach main by this callee. A stripped C library has no name for it. */
static bool may_lead_to_main(const struct process *process, struct frame callee, uint32_t loader)
{
	const struct symbol *function = process_function(process, callee);

	if (callee.module == loader && loader != process->program)
		return false;
	return !function || !function->name || strstr(function->name, "main") ||
	       strstr(function->name, "_start");
}

/* Steps only the calls that are still open in main, since the shadow stack needs those. */
static void advance_to_main(struct shadow *shadow, struct target *target, struct process *process)
{
	uint32_t loader = process_locate(process, target->now.pc).module;
	size_t depth = 0;

	while (!target->has_ended) {
		struct frame pc = process_locate(process, target->now.pc);
		bool has_called = shadow->calls.count > depth;

		if (is_named(process_function(process, pc), "main"))
			return;
		depth = shadow->calls.count;
		if (has_called && !may_lead_to_main(process, pc, loader))
			shadow_finish_call(shadow, target);
		else
			shadow_advance(shadow, target);
	}
}

static void step_through(const struct options *options, struct target *target,
			 struct process *process, struct score *score)
{
	struct shadow shadow = {.patience = START_UP_PATIENCE};
	struct id_list others = {0};

	if (options->is_go)
		go_program_enter_main(target, process, &shadow, &others);
	if (options->in_main)
		advance_to_main(&shadow, target, process);
	shadow.patience = options->patience;

	size_t least_depth = shadow.calls.count;

	for (unsigned long steps = 0; !target->has_ended && steps < options->max_steps; steps++) {
		struct frame pc = process_locate(process, target->now.pc);
		const struct symbol *function = process_function(process, pc);

		if (shadow.calls.count < least_depth) {
			target->breakpoints.count = 0;
			go_program_release(&others);
			target_run(target);
			break;
		}
		if ((!options->own_code || pc.module == process->program) &&
		    (!options->only || is_listed(function, options->only)))
			score_judge(score, process, &shadow);
		shadow.is_in_vdso = options->is_go && pc.module != process->program;
		score_settle(score, shadow_advance(&shadow, target));
	}
	go_program_release(&others);
	shadow_free(&shadow);
}

int main(int argc, char **argv)
{
	static const struct argp parser = {
		.options = option_table,
		.parser = parse_option,
		.args_doc = "PROGRAM [ARG]...",
		.doc = "Exits 1 if any chain is wrong without a mark. An invented chain is marked "
		       "as truncated but has a false frame. \"end\" is an enum stack_end.",
	};
	struct options options = {.call_graph = CALL_GRAPH_AUTO,
				  .patience = 100,
				  .max_steps = 2000000,
				  .findings = 10};
	struct target target;
	struct process process;

	argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &options);

	struct score score = {.ends_at_main = options.call_graph == CALL_GRAPH_FP};

	target_start(&target, options.command);
	process_open(&process, &target, options.call_graph, options.twin);
	step_through(&options, &target, &process, &score);

	bool passed = saw_expected(&score, &process, options.expected);

	passed &= score_print(&score, &process, options.findings) >= options.min_percent;
	passed &= score.steps[VERDICT_TRUE] && !score.steps[VERDICT_WRONG];
	if (!target.has_ended || target.exit_status) {
		warnx(target.has_ended ? "the program failed" : "too many steps");
		passed = false;
	}
	score_free(&score);
	process_close(&process);
	target_free(&target);
	return !passed;
}
