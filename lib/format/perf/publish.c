/* Turns a perf.data's description of itself into a run and its events. */
#include <inttypes.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "description.h"
#include "hybrid.h"
#include "model/generic_events.h"
#include "tracing.h"

#define KERNEL_DEFAULT_MAX_STACK 127
#define UNWOUND_MAX_STACK 1024
#define MODIFIER_LETTERS "ukhpPGHSIDW"

/* The registers that perf asks for with --call-graph dwarf. */
#define ARM_REGISTERS 0xffff
#define X86_64_REGISTERS 0xff0fff
#define AARCH64_PC_REGISTER (UINT64_C(1) << 32)
#define X86_64_KERNEL_TEXT UINT64_C(0xffffffff80000000)

/* For an unfinished file: perf writes the names last. */
static char *name_from_attr(const struct perf_event_attr *attr)
{
	uint64_t config = attr->config;
	struct generic_event generic;

	if (generic_event_of(attr->type, config, &generic))
		return must_strdup(generic.name);
	if (attr->type == PERF_TYPE_RAW)
		return must_asprintf("r%" PRIx64, config);
	return must_asprintf("type=%" PRIu32 "/config=0x%" PRIx64 "/", attr->type, config);
}

/* The modifiers that perf added to a name by itself, as in "cycles:Pu", or NULL. */
static const char *added_modifiers(const struct perf_description *description, const char *name)
{
	const struct string_list *arguments = &description->arguments;
	const char *colon = strrchr(name, ':');

	if (!colon || colon[1 + strspn(colon + 1, MODIFIER_LETTERS)] || !arguments->count ||
	    !text_starts_with(path_base_name(arguments->items[0]), "perf"))
		return NULL;
	array_for_each(argument, arguments) {
		/* A group's modifiers are passed on to its members. */
		if (strstr(*argument, name) || strstr(*argument, "}:"))
			return NULL;
	}
	return colon;
}

static const char *event_name(const struct perf_description *description,
			      const struct perf_described_event *event)
{
	struct recording *recording = description->recording;
	const char *noted = simpleperf_event_name(&description->simpleperf, &recording->strings,
						  event->attr.type, event->attr.config);

	if (noted)
		return noted;
	if (!event->name) {
		AUTO_FREE char *name = name_from_attr(&event->attr);

		return recording_string(recording, name);
	}

	const char *added = added_modifiers(description, event->name);

	if (!added)
		return event->name;

	const char *name =
		string_pool_add_span(&recording->strings, event->name, added - event->name);

	if (strchr(added, 'u') && event->attr.exclude_kernel)
		WARN(&recording->warnings, perf_sampled_user_code, FIGURE(event, name));
	return name;
}

static struct event make_event(const struct perf_description *description,
			       const struct perf_described_event *described)
{
	const struct perf_event_attr *attr = &described->attr;
	bool is_software = attr->type == PERF_TYPE_SOFTWARE;
	struct event event = {
		.name = event_name(description, described),
		.counts_ns = is_software && attr->config <= PERF_COUNT_SW_TASK_CLOCK,
		.imprecise = !is_software && attr->type != PERF_TYPE_TRACEPOINT &&
			     attr->type != PERF_TYPE_BREAKPOINT && !attr->precise_ip,
		.type = attr->type,
		.config = attr->config,
		.period = attr->freq ? 0 : attr->sample_period,
		.frequency = attr->freq ? attr->sample_freq : 0,
	};

	if (attr->type == PERF_TYPE_TRACEPOINT) {
		AUTO_FREE char *fields = perf_tracing_fields(&description->tracing, attr->config);

		event.fields = recording_string(description->recording, fields);
	}
	if (attr->exclude_kernel != attr->exclude_user)
		event.scope = attr->exclude_kernel ? SCOPE_USER : SCOPE_KERNEL;
	return event;
}

static bool is_bookkeeping(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_DUMMY || attr->config == ABI_SOFTWARE_BPF_OUTPUT);
}

static enum arch_id infer_arch(const struct perf_description *description,
			       const struct record *first)
{
	array_for_each(event, &description->events) {
		uint64_t mask = event->attr.sample_regs_user;

		if (mask == ARM_REGISTERS)
			return ARCH_ARM;
		if (mask == X86_64_REGISTERS)
			return ARCH_X86_64;
		if ((uint32_t)mask == UINT32_MAX && mask & AARCH64_PC_REGISTER)
			return ARCH_AARCH64;
	}
	if (!first || first->type != RECORD_MAPPING || !first->mapping.in_kernel ||
	    !first->mapping.start)
		return ARCH_UNKNOWN;
	if (first->mapping.start <= UINT32_MAX)
		return ARCH_ARM;
	return first->mapping.start >= X86_64_KERNEL_TEXT ? ARCH_X86_64 : ARCH_AARCH64;
}

/* Only "--" shows where perf's options end; without it, the whole line is the best account. */
static const char *command(const struct perf_description *description)
{
	const struct string_list *arguments = &description->arguments;
	AUTO_ARRAY ARRAY(char *) words = {0};
	size_t first = 0;

	for (size_t i = 0; !first && i + 1 < arguments->count; i++) {
		if (strcmp(arguments->items[i], "--") == 0)
			first = i + 1;
	}
	if (first + 1 >= arguments->count)
		return arguments->count ? arguments->items[first] : NULL;
	for (size_t i = first; i < arguments->count; i++)
		array_push(&words,
			   (char *)(i ? arguments->items[i] : path_base_name(arguments->items[i])));
	array_push(&words, NULL);

	AUTO_FREE char *joined = text_join_command(words.items);

	return recording_string(description->recording, joined);
}

static void describe_call_graph(const struct perf_described_event *event, struct run *run)
{
	const struct perf_event_attr *attr = &event->attr;

	if (attr->sample_type & PERF_SAMPLE_STACK_USER) {
		run->call_graph = CALL_GRAPH_DWARF;
		run->stack_copy_size = MIN(attr->sample_stack_user, LIMIT_STACK_COPY);
		run->max_stack = UNWOUND_MAX_STACK;
	} else if (attr->sample_type & PERF_SAMPLE_CALLCHAIN &&
		   run->call_graph == CALL_GRAPH_NONE) {
		run->call_graph = CALL_GRAPH_FP;
		run->max_stack = event->max_stack ? event->max_stack : KERNEL_DEFAULT_MAX_STACK;
	}
}

struct error *perf_description_publish(struct perf_description *description, uint32_t run,
				       const struct record *first, uint32_t *indexes)
{
	struct run *described = &description->recording->runs.items[run];
	struct event events[LIMIT_EVENTS];
	uint32_t added[LIMIT_EVENTS];
	size_t count = 0;

	described->command = recording_command(description->recording, command(description));
	described->kernel_release = description->kernel_release;
	described->cpu_name = description->cpu_name;
	described->big_endian = description->big_endian;
	described->exit_status = NO_EXIT_STATUS;
	described->arch = description->machine ? arch_id_from_machine(description->machine)
					       : infer_arch(description, first);
	described->call_graph = CALL_GRAPH_NONE;
	described->max_stack = 1;
	perf_join_core_types(description);
	for (uint32_t i = 0; i < description->events.count; i++) {
		const struct perf_described_event *event = &description->events.items[i];

		indexes[i] = PERF_NOT_AN_EVENT;
		if (is_bookkeeping(&event->attr))
			continue;
		describe_call_graph(event, described);
		if (event->first_part == i) {
			indexes[i] = count;
			events[count++] = make_event(description, event);
		} else {
			indexes[i] = indexes[event->first_part];
		}
	}
	if (!count)
		return error_new("it describes no event that takes samples");
	if (described->call_graph == CALL_GRAPH_FP &&
	    (perf_is_own_export(description) || perf_simpleperf_unwinds(description))) {
		described->call_graph = CALL_GRAPH_AUTO;
		described->max_stack = LIMIT_STACK_DEPTH;
	}
	recording_add_events(description->recording, events, count, added);
	for (size_t i = 0; i < description->events.count; i++) {
		if (indexes[i] != PERF_NOT_AN_EVENT)
			indexes[i] = added[indexes[i]];
	}
	return NULL;
}
