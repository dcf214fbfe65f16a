#include "output/pprof.h"

#include <string.h>

#include "base/compress.h"
#include "base/text.h"
#include "model/module_role.h"
#include "model/script_code.h"
#include "object/file_offset.h"
#include "pprof_fields.h"
#include "profile/quality.h"

struct pprof_mapping {
	uint32_t module;
	/* The key ends here. */
	bool has_lines;
	uint64_t lowest, highest; /* of its locations */
};

/* Indexes into the string table. */
struct function_names {
	uint32_t name, system_name, file;
};

struct summed_sample {
	uint32_t event, thread, stack, state, wait;
	/* The key ends here. */
	uint64_t samples, weight;
};

/* In each table, pprof's id is the index plus one. */
struct pprof {
	struct profile *profile;
	struct buffer encoded;
	struct intern_table strings, mappings, locations, functions;
};

/* Stands for the [truncated] frame among the recording's locations. */
#define TRUNCATION UINT32_MAX

static void put_number(struct buffer *message, unsigned field, uint64_t value)
{
	if (!value)
		return;
	buffer_put_varint(message, field << 3);
	buffer_put_varint(message, value);
}

static void put_bytes(struct buffer *message, unsigned field, const void *bytes, size_t size)
{
	buffer_put_varint(message, field << 3 | 2);
	buffer_put_varint(message, size);
	buffer_put(message, bytes, size);
}

/* Empties `inner` for its next use. */
static void put_message(struct buffer *message, unsigned field, struct buffer *inner)
{
	put_bytes(message, field, inner->bytes, inner->size);
	inner->size = 0;
}

/* Protobuf's strings must be UTF-8, and pprof prints them as they are, so they are escaped. */
static uint32_t string_index(struct pprof *pprof, const char *text)
{
	const char *pooled = recording_string(pprof->profile->recording, text ? text : "");
	size_t known = pprof->strings.count;
	uint32_t index = intern(&pprof->strings, &pooled);

	if (index == known) {
		AUTO_FREE char *safe = text_escape(pooled);

		put_bytes(&pprof->encoded, PROFILE_STRING, safe, strlen(safe));
	}
	return index;
}

static void put_value_type(struct pprof *pprof, unsigned field, const char *type, const char *unit)
{
	AUTO_BUFFER struct buffer message = {0};

	put_number(&message, VALUE_TYPE, string_index(pprof, type));
	put_number(&message, VALUE_UNIT, string_index(pprof, unit));
	put_message(&pprof->encoded, field, &message);
}

static void put_event_type(struct pprof *pprof, unsigned field, const struct event *event)
{
	put_value_type(pprof, field, event->name, event->counts_ns ? "nanoseconds" : "count");
}

static void put_period(struct pprof *pprof, uint32_t event)
{
	const struct profile_totals *totals = &pprof->profile->totals.items[event];

	put_event_type(pprof, PROFILE_PERIOD_TYPE, &pprof->profile->recording->events.items[event]);
	if (totals->samples)
		put_number(&pprof->encoded, PROFILE_PERIOD, totals->weight / totals->samples);
}

static void put_sample_types(struct pprof *pprof)
{
	const struct recording *recording = pprof->profile->recording;
	const char *first = NULL;
	size_t count = 0;

	put_value_type(pprof, PROFILE_SAMPLE_TYPE, "samples", "count");
	for (uint32_t i = 0; i < recording->events.count; i++) {
		if (!pprof->profile->totals.items[i].selected)
			continue;
		put_event_type(pprof, PROFILE_SAMPLE_TYPE, &recording->events.items[i]);
		if (!count++) {
			first = recording->events.items[i].name;
			put_period(pprof, i);
		}
	}
	/* Without this, pprof shows the last event. */
	put_number(&pprof->encoded, PROFILE_DEFAULT_SAMPLE_TYPE, string_index(pprof, first));
}

static void put_line(struct pprof *pprof, struct buffer *location, const struct source_frame *frame,
		     const char *system_name)
{
	AUTO_BUFFER struct buffer message = {0};
	struct function_names names;
	size_t known = pprof->functions.count;

	names.name = string_index(pprof, frame->function);
	names.system_name = string_index(pprof, system_name);
	names.file = string_index(pprof, frame->file);

	uint32_t id = intern(&pprof->functions, &names) + 1;

	if (id > known) {
		put_number(&message, FUNCTION_ID, id);
		put_number(&message, FUNCTION_NAME, names.name);
		put_number(&message, FUNCTION_SYSTEM_NAME, names.system_name);
		put_number(&message, FUNCTION_FILE, names.file);
		put_message(&pprof->encoded, PROFILE_FUNCTION, &message);
	}
	put_number(&message, LINE_FUNCTION, id);
	put_number(&message, LINE_NUMBER, frame->line);
	put_message(location, LOCATION_LINE, &message);
}

static void describe_location(struct pprof *pprof, uint32_t id, struct buffer *message)
{
	id = location_as_source(pprof->profile->recording, id);

	struct symbolizer *symbolizer = pprof->profile->symbolizer;
	const struct location location = *recording_location(pprof->profile->recording, id);
	const struct symbol_info *symbol = profile_symbol(pprof->profile, id);
	const struct source_frame *frames;
	size_t count = symbolizer_frames(symbolizer, id, true, &frames);
	uint64_t address = symbolizer_address(symbolizer, id) - (location.kind == LOCATION_RETURN);
	uint32_t index = intern(&pprof->mappings, &location.module);
	struct pprof_mapping *mapping = intern_item(&pprof->mappings, index);

	mapping->lowest = mapping->highest ? MIN(mapping->lowest, address) : address;
	mapping->highest = MAX(mapping->highest, address);
	mapping->has_lines |= frames[0].line != 0;
	put_number(message, LOCATION_MAPPING, index + 1);
	put_number(message, LOCATION_ADDRESS, address);
	for (size_t i = 0; i < count; i++)
		put_line(pprof, message, &frames[i], frames[i].inlined ? NULL : symbol->mangled);
}

static uint32_t location_id(struct pprof *pprof, uint32_t location)
{
	AUTO_BUFFER struct buffer message = {0};
	size_t known = pprof->locations.count;
	uint32_t id = intern(&pprof->locations, &location) + 1;

	if (id <= known)
		return id;
	put_number(&message, LOCATION_ID, id);
	if (location == TRUNCATION)
		put_line(pprof, &message, &(struct source_frame){.function = TRUNCATED_FRAME},
			 NULL);
	else
		describe_location(pprof, location, &message);
	put_message(&pprof->encoded, PROFILE_LOCATION, &message);
	return id;
}

static void put_label(struct pprof *pprof, struct buffer *sample, const char *key, unsigned field,
		      uint64_t value)
{
	AUTO_BUFFER struct buffer label = {0};

	if (!value)
		return;
	put_number(&label, LABEL_KEY, string_index(pprof, key));
	put_number(&label, field, value);
	put_message(sample, SAMPLE_LABEL, &label);
}

static void put_sample(struct pprof *pprof, const struct summed_sample *sample)
{
	const struct recording *recording = pprof->profile->recording;
	const struct thread *thread = recording_thread(recording, sample->thread);
	AUTO_BUFFER struct buffer message = {0};
	AUTO_BUFFER struct buffer list = {0};
	uint32_t stack = sample->stack;

	for (; !stack_is_empty(stack); stack = recording_stack(recording, stack)->caller)
		buffer_put_varint(&list,
				  location_id(pprof, recording_stack(recording, stack)->location));
	if (stack_end_is_truncated(stack))
		buffer_put_varint(&list, location_id(pprof, TRUNCATION));
	put_message(&message, SAMPLE_LOCATIONS, &list);

	buffer_put_varint(&list, sample->samples);
	for (uint32_t i = 0; i < recording->events.count; i++) {
		if (pprof->profile->totals.items[i].selected)
			buffer_put_varint(&list, i == sample->event ? sample->weight : 0);
	}
	put_message(&message, SAMPLE_VALUES, &list);

	put_label(pprof, &message, "comm", LABEL_STRING, string_index(pprof, thread->comm));
	put_label(pprof, &message, "event", LABEL_STRING,
		  string_index(pprof, recording->events.items[sample->event].name));
	put_label(pprof, &message, "state", LABEL_STRING,
		  string_index(pprof, recording_string(pprof->profile->recording,
						       thread_state_name(sample->state))));
	put_label(
		pprof, &message, "wait", LABEL_STRING,
		string_index(pprof, recording_wait_label(pprof->profile->recording, sample->wait)));
	put_label(pprof, &message, "pid", LABEL_NUMBER, thread->pid);
	put_label(pprof, &message, "tid", LABEL_NUMBER, thread->tid);
	put_message(&pprof->encoded, PROFILE_SAMPLE, &message);
}

static void put_samples(struct pprof *pprof)
{
	struct intern_table sums = INTERN_TABLE(5 * sizeof(uint32_t), sizeof(struct summed_sample));

	array_for_each(tally, &pprof->profile->tallies) {
		uint32_t key[] = {tally->event, tally->thread, tally->stack, tally->state,
				  tally->wait};
		uint32_t id = intern(&sums, key);
		struct summed_sample *sum = intern_item(&sums, id);

		sum->samples += tally->samples;
		sum->weight += tally->weight;
	}
	for (uint32_t i = 0; i < sums.count; i++)
		put_sample(pprof, intern_item(&sums, i));
	intern_free(&sums);
}

/* pprof takes the first mapping for the program: here, the heaviest file that is no library. */
static void reserve_main_mapping(struct pprof *pprof)
{
	const struct recording *recording = pprof->profile->recording;
	AUTO_FREE uint64_t *samples = must_calloc(recording->modules.count, sizeof(*samples));
	uint32_t best = 0;

	array_for_each(tally, &pprof->profile->tallies) {
		for (uint32_t stack = tally->stack; !stack_is_empty(stack);) {
			const struct stack_node *node = recording_stack(recording, stack);
			uint32_t id = recording_location(recording, node->location)->module;

			stack = node->caller;
			if (!module_is_program(recording_module(recording, id)))
				continue;
			samples[id] += tally->samples;
			best = samples[id] > samples[best] ? id : best;
			break;
		}
	}
	if (best)
		intern(&pprof->mappings, &best);
}

/*
 * Locations in a file keep their ELF addresses, so it is described as if loaded without a bias.
 * Where its segment is not known, a mapping that fills all memory tells pprof the same.
 */
static struct loaded_segment mapped_range(const struct pprof *pprof,
					  const struct pprof_mapping *mapping)
{
	const struct module *module = recording_module(pprof->profile->recording, mapping->module);
	struct loaded_segment segment = {mapping->lowest, mapping->highest + 1 - mapping->lowest,
					 0};

	if (module->kind != MODULE_FILE)
		return segment;

	struct object *object = object_store_get(pprof->profile->store, mapping->module);

	if (!object && module->has_file_offsets)
		return (struct loaded_segment){.size = mapping->highest + 1};
	if (object && object_has_code(object) &&
	    object_find_segment(object, mapping->lowest, &segment) &&
	    mapping->highest - segment.elf_vaddr < segment.size)
		return segment;
	return (struct loaded_segment){.size = UINT64_MAX};
}

static void put_mapping(struct pprof *pprof, uint32_t index)
{
	const struct pprof_mapping *mapping = intern_item(&pprof->mappings, index);
	const struct module *module = recording_module(pprof->profile->recording, mapping->module);
	const struct build_id *build_id = &module->identity.build_id;
	bool is_file = module->kind == MODULE_FILE;
	struct loaded_segment range = mapped_range(pprof, mapping);
	AUTO_BUFFER struct buffer message = {0};

	put_number(&message, MAPPING_ID, index + 1);
	put_number(&message, MAPPING_START, range.elf_vaddr);
	put_number(&message, MAPPING_LIMIT, range.elf_vaddr + range.size);
	put_number(&message, MAPPING_OFFSET, range.file_offset);
	put_number(&message, MAPPING_FILE,
		   string_index(pprof, is_file ? module->path : module->name));
	put_number(&message, MAPPING_BUILD_ID,
		   string_index(pprof, format_hex(build_id->bytes, build_id->size).text));
	put_number(&message, MAPPING_HAS_FUNCTIONS, true);
	put_number(&message, MAPPING_HAS_FILES, mapping->has_lines);
	put_number(&message, MAPPING_HAS_LINES, mapping->has_lines);
	put_number(&message, MAPPING_HAS_INLINE_FRAMES, mapping->has_lines);
	put_message(&pprof->encoded, PROFILE_MAPPING, &message);
}

static void put_description(struct pprof *pprof)
{
	struct recording *recording = pprof->profile->recording;
	uint64_t start = 0, duration = 0;

	array_for_each(run, &recording->runs) {
		if (run->wall_time && (!start || run->wall_time < start))
			start = run->wall_time;
		duration += run->duration_ns;
		put_number(&pprof->encoded, PROFILE_COMMENT, string_index(pprof, run->command));
	}
	put_number(&pprof->encoded, PROFILE_TIME, start);
	put_number(&pprof->encoded, PROFILE_DURATION, duration);
	quality_explain_modules(pprof->profile);
	array_for_each(warning, &recording->warnings) {
		AUTO_FREE char *message = warning_text(warning);
		AUTO_FREE char *text = must_asprintf("warning [%s]: %s", warning->code, message);

		put_number(&pprof->encoded, PROFILE_COMMENT, string_index(pprof, text));
	}
}

struct error *export_pprof(struct profile *profile, FILE *out)
{
	AUTO_BUFFER struct buffer packed = {0};
	struct pprof pprof = {
		.profile = profile,
		.strings = INTERN_TABLE(sizeof(const char *), sizeof(const char *)),
		.mappings = INTERN_TABLE(sizeof(uint32_t), sizeof(struct pprof_mapping)),
		.locations = INTERN_TABLE(sizeof(uint32_t), sizeof(uint32_t)),
		.functions =
			INTERN_TABLE(sizeof(struct function_names), sizeof(struct function_names)),
	};

	string_index(&pprof, ""); /* the format wants it at index 0 */
	put_sample_types(&pprof);
	reserve_main_mapping(&pprof);
	put_samples(&pprof);
	for (uint32_t i = 0; i < pprof.mappings.count; i++)
		put_mapping(&pprof, i);
	put_description(&pprof);

	struct error *error = compress_gzip(pprof.encoded.bytes, pprof.encoded.size, &packed);

	if (!error)
		fwrite(packed.bytes, 1, packed.size, out);
	buffer_free(&pprof.encoded);
	intern_free(&pprof.strings);
	intern_free(&pprof.mappings);
	intern_free(&pprof.locations);
	intern_free(&pprof.functions);
	return error;
}
