#include "output/script.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/parse.h"
#include "base/text.h"
#include "format/trace_fields.h"
#include "model/script_code.h"

enum {
	FIELD_COMM = 1 << 0,
	FIELD_PID = 1 << 1,
	FIELD_TID = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_TIME = 1 << 4,
	FIELD_PERIOD = 1 << 5,
	FIELD_EVENT = 1 << 6,
	FIELD_ADDR = 1 << 7,
	FIELD_IP = 1 << 8,
	FIELD_SYM = 1 << 9,
	FIELD_SYMOFF = 1 << 10,
	FIELD_DSO = 1 << 11,
	FIELD_SRCLINE = 1 << 12,
	FIELD_TRACE = 1 << 13,
	DEFAULT_FIELDS = FIELD_COMM | FIELD_TID | FIELD_CPU | FIELD_TIME | FIELD_PERIOD |
			 FIELD_EVENT | FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO |
			 FIELD_TRACE,
};

/* In the order of their bits. */
static const char *const field_names[] = {"comm",   "pid",   "tid",	"cpu",	"time",
					  "period", "event", "addr",	"ip",	"sym",
					  "symoff", "dso",   "srcline", "trace"};

struct script {
	struct profile *profile;
	const struct script_options *options;
	unsigned fields;
	size_t event_width;
	struct trace_fields *traces;
	struct map chain_texts; /* by location: most are printed many times */
	FILE *out;
};

static unsigned find_field(const char *name)
{
	for (unsigned i = 0; i < COUNT_OF(field_names); i++) {
		if (names_match(name, field_names[i]))
			return 1U << i;
	}
	return 0;
}

static struct error *apply_field(const char *word, struct script_fields *fields)
{
	bool has_sign = *word == '+' || *word == '-';
	unsigned field = find_field(word + has_sign);

	if (!field)
		return error_new("no field '%s'; there are comm, pid, tid, cpu, time, period, "
				 "event, addr, ip, sym, symoff, dso, srcline and trace",
				 word + has_sign);
	fields->without_defaults |= !has_sign;
	fields->added |= field;
	fields->removed = *word == '-' ? fields->removed | field : fields->removed & ~field;
	return NULL;
}

struct error *script_parse_fields(const char *text, struct script_fields *fields)
{
	AUTO_ARRAY struct string_list words = {0};
	struct arena arena = {0};

	parse_words(text, ", ", &arena, &words);

	struct error *error = words.count ? NULL : error_new("the list of fields is empty");

	for (size_t i = 0; i < words.count && !error; i++)
		error = apply_field(words.items[i], fields);
	arena_free(&arena);
	return error;
}

static void put_escaped(struct buffer *text, const char *raw)
{
	AUTO_FREE char *safe = text_escape(raw);

	buffer_put(text, safe, strlen(safe));
}

/* Stack-collapsing scripts know kernel and JIT frames by perf's names for them. */
static void put_module(struct buffer *text, const struct module *module)
{
	buffer_printf(text, " (");
	if (module->kind == MODULE_KERNEL)
		buffer_printf(text, "[kernel.kallsyms]");
	else if (module->kind == MODULE_JIT)
		buffer_printf(text, "/tmp/perf-%" PRIu32 ".map", module->pid);
	else
		put_escaped(text, module->kind == MODULE_FILE || module->kind == MODULE_SCRIPT
					  ? module->path
					  : module->name);
	buffer_printf(text, ")");
}

/* Follows an address. `inlined` is the name of an inlined function there, or NULL. */
static void put_names(const struct script *script, uint32_t id, const char *inlined,
		      struct buffer *text)
{
	struct symbolizer *symbolizer = script->profile->symbolizer;
	const struct recording *recording = script->profile->recording;
	const struct symbol_info *symbol = profile_code(script->profile, id);
	const struct location *location = recording_location(recording, id);

	if (script->fields & FIELD_SYM) {
		buffer_printf(text, " ");
		put_escaped(text, inlined ? inlined : symbol->bare_name);
		if (script->fields & FIELD_SYMOFF && symbol->has_address)
			buffer_printf(text, "+0x%" PRIx64,
				      symbolizer_address(symbolizer, id) - symbol->address);
	}
	if (script->fields & FIELD_DSO && !inlined)
		put_module(text, recording_module(recording, location->module));
}

static void put_source_line(const struct source_frame *frame, struct buffer *text)
{
	buffer_printf(text, "\n  ");
	put_escaped(text, frame->file ? path_base_name(frame->file) : "??");
	buffer_printf(text, ":%" PRIu32, frame->line);
}

static const char *chain_text(struct script *script, uint32_t id)
{
	id = location_as_source(script->profile->recording, id);

	char *known = map_get_pointer(&script->chain_texts, id);

	if (known)
		return known;

	bool lines = script->fields & FIELD_SRCLINE;
	uint64_t address = symbolizer_address(script->profile->symbolizer, id);
	const struct source_frame *frames;
	size_t count = symbolizer_frames(script->profile->symbolizer, id, lines, &frames);
	AUTO_BUFFER struct buffer text = {0};

	for (size_t i = 0; i < count; i++) {
		buffer_printf(&text, "\t%16" PRIx64, address);
		put_names(script, id, frames[i].inlined ? frames[i].function : NULL, &text);
		if (lines)
			put_source_line(&frames[i], &text);
		buffer_printf(&text, "%s\n", frames[i].inlined ? " (inlined)" : "");
	}
	known = must_strdup(buffer_text(&text));
	map_set_pointer(&script->chain_texts, id, known);
	return known;
}

static void print_chain(struct script *script, uint32_t stack)
{
	const struct recording *recording = script->profile->recording;

	fputc('\n', script->out);
	for (; !stack_is_empty(stack); stack = recording_stack(recording, stack)->caller)
		fputs(chain_text(script, recording_stack(recording, stack)->location), script->out);
	if (stack_end_is_truncated(stack) && script->fields & FIELD_SYM)
		fprintf(script->out, "\t%16x " TRUNCATED_FRAME "%s%s\n", 0,
			script->fields & FIELD_DSO ? " ([unknown])" : "",
			script->fields & FIELD_SRCLINE ? "\n  ??:0" : "");
}

static void put_pc(const struct script *script, uint32_t stack, struct buffer *text)
{
	const struct recording *recording = script->profile->recording;
	uint32_t id = recording_stack(recording, stack)->location;
	const struct source_frame *frames;

	buffer_printf(text, " %16" PRIx64, symbolizer_address(script->profile->symbolizer, id));
	put_names(script, id, NULL, text);
	if (script->fields & FIELD_SRCLINE) {
		symbolizer_frames(script->profile->symbolizer, id, true, &frames);
		put_source_line(frames, text);
	}
}

static void put_right_aligned(struct buffer *text, const char *raw, size_t width)
{
	size_t length = strlen(raw);

	buffer_printf(text, "%*s", length < width ? (int)(width - length) : 0, "");
	put_escaped(text, raw);
}

static void put_thread(const struct script *script, const struct thread *thread, bool with_chain,
		       struct buffer *text)
{
	int32_t pid = thread->pid, tid = thread->tid;
	char nameless[16];

	if (script->fields & FIELD_COMM) {
		snprintf(nameless, sizeof(nameless), ":%" PRId32, tid);
		put_right_aligned(text, thread->comm && *thread->comm ? thread->comm : nameless,
				  with_chain ? 0 : 16);
		buffer_printf(text, " ");
	}
	if (script->fields & FIELD_PID && script->fields & FIELD_TID)
		buffer_printf(text, "%5" PRId32 "/%-5" PRId32 " ", pid, tid);
	else if (script->fields & (FIELD_PID | FIELD_TID))
		buffer_printf(text, "%5" PRId32 " ", script->fields & FIELD_PID ? pid : tid);
}

/* As in perf, a tracepoint's fields take the place of the period and the pc, unless those are asked
 * for. */
static bool shows(const struct script *script, const struct sample *sample, unsigned field)
{
	bool has_trace = sample->payload.size &&
			 script->profile->recording->events.items[sample->event].fields;

	return script->fields & field && (!has_trace || script->options->fields.added & field);
}

static void put_state(struct recording *recording, const struct sample *sample, struct buffer *text)
{
	const char *wait = recording_wait_label(recording, sample->wait);
	const char *waker =
		recording_thread_label(recording, recording_wait(recording, sample->wait)->waker);

	buffer_printf(text, "%s%s", thread_state_name(sample->state), wait ? " in " : "");
	put_escaped(text, wait ?: "");
	buffer_printf(text, "%s", waker ? ", woken by " : "");
	put_escaped(text, waker ?: "");
}

static void put_measurement(const struct script *script, const struct sample *sample,
			    struct buffer *text)
{
	bool exact = script->options->nanoseconds;

	if (script->fields & FIELD_CPU && sample->cpu != NO_CPU)
		buffer_printf(text, "[%03" PRIu32 "] ", sample->cpu);
	if (script->fields & FIELD_TIME)
		buffer_printf(text, "%5" PRIu64 ".%0*" PRIu64 ": ", sample->time / NS_PER_S,
			      exact ? 9 : 6, sample->time % NS_PER_S / (exact ? 1 : NS_PER_US));
	if (shows(script, sample, FIELD_PERIOD))
		buffer_printf(text, "%10" PRIu64 " ", sample->period);
	if (script->fields & FIELD_EVENT) {
		put_right_aligned(text,
				  script->profile->recording->events.items[sample->event].name,
				  script->event_width);
		buffer_printf(text, ": ");
	}
	if (script->fields & FIELD_TRACE && sample->state)
		put_state(script->profile->recording, sample, text);
	if (script->fields & FIELD_TRACE)
		put_escaped(text, trace_fields_text(script->traces, sample, WHOLE_TRACE) ?: "");
	if (script->fields & FIELD_ADDR) {
		buffer_printf(text, "%16" PRIx64, sample->data_address);
		if (sample->data)
			put_names(script, sample->data, NULL, text);
	}
}

static void print_sample(struct script *script, const struct sample *sample, struct buffer *text)
{
	const struct recording *recording = script->profile->recording;
	bool with_chain = script->fields & FIELD_IP && !script->options->hide_call_graph &&
			  recording->runs.items[sample->run].call_graph != CALL_GRAPH_NONE;

	text->size = 0;
	put_thread(script, recording_thread(recording, sample->thread), with_chain, text);
	put_measurement(script, sample, text);
	if (shows(script, sample, FIELD_IP) && !with_chain)
		put_pc(script, sample->stack, text);
	fputs(buffer_text(text), script->out);
	if (with_chain)
		print_chain(script, sample->stack);
	fputc('\n', script->out);
}

static void print_header_line(FILE *out, const char *key, const char *value)
{
	if (!value)
		return;
	fprintf(out, "# %s : ", key);
	text_print(out, value);
	fputc('\n', out);
}

static void print_header(struct recording *recording, FILE *out)
{
	fputs("# ========\n", out);
	array_for_each(run, &recording->runs) {
		print_header_line(out, "os release", run->kernel_release);
		print_header_line(out, "arch", arch_id_name(run->arch));
		print_header_line(out, "cpudesc", run->cpu_name);
		print_header_line(out, "cmdline", run->command);
	}
	array_for_each(event, &recording->events)
		print_header_line(out, "event", event->name);
	fputs("# ========\n#\n", out);
}

void script_write(struct profile *profile, const struct script_options *options, FILE *out)
{
	const struct script_fields *fields = &options->fields;
	unsigned chosen = fields->added | (fields->without_defaults ? 0 : DEFAULT_FIELDS);
	AUTO(trace_fields) *traces = trace_fields_create(profile->recording);
	struct script script = {profile, options, chosen & ~fields->removed, .traces = traces,
				.out = out};
	AUTO_BUFFER struct buffer text = {0};

	array_for_each(event, &profile->recording->events)
		script.event_width = MAX(script.event_width, strlen(event->name));
	if (options->header)
		print_header(profile->recording, out);
	for (size_t i = 0; i < profile->samples.count && !ferror(out); i++)
		print_sample(&script, &profile->samples.items[i], &text);
	map_free(&script.chain_texts, free);
}
