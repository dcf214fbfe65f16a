#include "record.h"

#include <string.h>

#include "base/limits.h"

enum {
	OPTION_CALL_GRAPH = 0x100,
	OPTION_MAX_STACK,
	OPTION_NATIVE_ONLY,
	OPTION_REDACT,
	OPTION_WALL,
	OPTION_NO_BPF_EVENT,
};

enum {
	DEFAULT_MAX_STACK = 1024,
	LARGEST_RING = 1 << 30,
	SMALLEST_PAGE = 4096,
};

static const struct argp_option option_list[] = {
	{NULL, 0, NULL, 0, "Sampling:", 10},
	{"wall", OPTION_WALL, NULL, 0,
	 "Also the time that threads wait, and what for: the event wall-clock", 0},
	{"freq", 'F', "HZ", 0, "Samples a second, or `max' (default 999)", 0},
	{"count", 'c', "N", 0, "One sample every N events", 0},
	{"call-graph", OPTION_CALL_GRAPH, "MODE[,SIZE]", 0,
	 "auto (default): the best method for each frame; fp: frame records alone; dwarf: store "
	 "the stack and unwind in `report'; none. SIZE bytes of stack are copied",
	 0},
	{NULL, 'g', NULL, 0, "The same as --call-graph auto", 0},
	{"max-stack", OPTION_MAX_STACK, "N", 0, "Frames kept per sample (default 1024)", 0},
	{"native-only", OPTION_NATIVE_ONLY, NULL, 0,
	 "Read neither Python's frames nor Go's goroutines", 0},
	{"redact", OPTION_REDACT, NULL, 0,
	 "Store no arguments, paths or peers of waits, JIT code or tracepoint fields", 0},
	{"data", 'd', NULL, 0, "Record data addresses where the event has them", 0},
	{"mmap-pages", 'm', "N", 0, "Ring size in pages, or in bytes with a suffix", 0},
	/* perf's, which armprof has no need of. */
	{"compression-level", 'z', "N", OPTION_HIDDEN | OPTION_ARG_OPTIONAL, NULL, 0},
	{"no-buildid-cache", 'N', NULL, OPTION_HIDDEN, NULL, 0},
	{"no-buildid", 'B', NULL, OPTION_HIDDEN, NULL, 0},
	{"no-bpf-event", OPTION_NO_BPF_EVENT, NULL, OPTION_HIDDEN, NULL, 0},
	{0},
};

static struct error *parse_call_graph(const char *text, struct sampling_options *sampling)
{
	static const char *const modes[] = {[CALL_GRAPH_NONE] = "none",
					    [CALL_GRAPH_FP] = "fp",
					    [CALL_GRAPH_AUTO] = "auto",
					    [CALL_GRAPH_DWARF] = "dwarf"};
	const char *comma = strchrnul(text, ',');
	AUTO_FREE char *name = must_strndup(text, comma - text);
	uint64_t size = 0;
	size_t mode = 0;

	while (mode < COUNT_OF(modes) && !names_match(name, modes[mode]))
		mode++;
	if (mode == COUNT_OF(modes))
		return error_new("'%s' is not auto, fp, dwarf or none", name);
	if (*comma && mode == CALL_GRAPH_NONE)
		return error_new("none copies no stack, so it takes no size");
	/* 64k means the most that the kernel copies, which is just below it. */
	if (*comma)
		TRY(parse_size(comma + 1, 8, 64 << 10, &size));
	sampling->call_graph = mode;
	sampling->stack_copy_size = MIN(roundup(size, 8), LIMIT_STACK_COPY);
	return NULL;
}

static struct error *parse_ring(const char *text, struct sampling_options *sampling)
{
	bool has_suffix = strncasecmp(text, "0x", 2) != 0 && strpbrk(text, "bBkKmMgG");

	sampling->ring_pages = sampling->ring_bytes = 0;
	return has_suffix
		       ? parse_size(text, 1, LARGEST_RING, &sampling->ring_bytes)
		       : parse_count(text, 1, LARGEST_RING / SMALLEST_PAGE, &sampling->ring_pages);
}

static struct error *parse_frequency(const char *text, uint64_t *frequency)
{
	if (!names_match(text, "max"))
		return parse_count(text, 1, INT32_MAX, frequency);
	*frequency = FREQUENCY_MAX;
	return NULL;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
	struct record_options *options = state->input;
	struct sampling_options *sampling = &options->sampling;
	uint64_t number = 0;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &options->capture;
		state->child_inputs[1] = options;
		break;
	case 'F':
		command_check_option("-F", parse_frequency(value, &sampling->frequency));
		break;
	case 'c':
		command_check_option("-c", parse_count(value, 1, INT64_MAX, &sampling->period));
		break;
	case OPTION_CALL_GRAPH:
		command_check_option("--call-graph", parse_call_graph(value, sampling));
		break;
	case OPTION_MAX_STACK:
		command_check_option("--max-stack",
				     parse_count(value, 1, LIMIT_STACK_DEPTH, &number));
		options->recorder.max_stack = number;
		break;
	case OPTION_WALL:
		sampling->wall = true;
		break;
	case OPTION_NATIVE_ONLY:
		options->recorder.native_only = true;
		break;
	case OPTION_REDACT:
		sampling->redacts = true;
		break;
	case 'd':
		sampling->data_addresses = true;
		break;
	case 'm':
		command_check_option("-m", parse_ring(value, sampling));
		break;
	case 'g': /* as in perf, it does not override a mode that --call-graph chose */
		if (sampling->call_graph == CALL_GRAPH_NONE)
			sampling->call_graph = CALL_GRAPH_AUTO;
		break;
	case 'z':
	case 'N':
	case 'B':
	case OPTION_NO_BPF_EVENT:
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

const struct argp record_argp = {
	.options = option_list,
	.parser = parse_option,
	.args_doc = MEASURE_USAGE,
	.doc = "Sample a command, running processes or whole CPUs, with call chains, into a "
	       "recording that `armprof report' reads.",
	.children = (const struct argp_child[]){{.argp = &measure_argp},
						{.argp = &record_files_argp},
						{0}},
};

void record_parse_options(int argc, char **argv, struct record_options *options)
{
	*options = (struct record_options){
		.capture.sampling = &options->sampling,
		.sampling.call_graph = CALL_GRAPH_AUTO,
		.recorder = {.sampling = &options->sampling, .max_stack = DEFAULT_MAX_STACK},
		.archive.path = "armprof.data",
	};
	if (argp_parse(&record_argp, argc, argv, ARGP_IN_ORDER, NULL, options))
		memory_exhausted();
	if (options->sampling.frequency && options->sampling.period)
		command_check_option(NULL,
				     error_new("-F and -c both set how often to sample; give "
					       "one, or use EVENT/freq=N/ and EVENT/period=N/"));
	if (options->sampling.redacts && options->sampling.call_graph == CALL_GRAPH_DWARF)
		command_check_option("--redact",
				     error_new("--call-graph dwarf stores the stack, "
					       "with any text on it; choose another mode"));
	options->recorder.is_in_parts = archiver_makes_parts(&options->archive);
	options->recorder.reads_arguments =
		!options->sampling.redacts && !target_is_attached(&options->capture.target);
	options->capture.target.output_to_stderr = strcmp(options->archive.path, "-") == 0;
}
