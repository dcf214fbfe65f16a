#include "format/trace_fields.h"

#include <string.h>
#include <traceevent/event-parse.h>

/* The kernel's number for a tracepoint changes with each boot. This one reads alike in either byte
 * order. */
#define ID_BYTE 1
#define ID "257"
/* A field of varying length has 16 bits each for its offset, which can count from its end, and its
 * size. */
#define PADDED_SIZE (4 * (UINT16_MAX + 1))

struct parsed_format {
	struct tep_handle *parser;
	struct tep_event *event; /* NULL if the format is missing or malformed */
};

struct trace_fields {
	const struct recording *recording;
	ARRAY(struct parsed_format) formats; /* by event */
	struct trace_seq text;
	uint8_t *padded; /* the library trusts the offsets in a sample, so it gets a copy with room
			  */
};

struct trace_fields *trace_fields_create(const struct recording *recording)
{
	struct trace_fields *fields = NEW(struct trace_fields);

	fields->recording = recording;
	tep_set_loglevel(TEP_LOG_NONE);
	trace_seq_init(&fields->text);
	return fields;
}

static bool is_within_padding(struct tep_format_field *field)
{
	for (; field; field = field->next)
		if (field->offset < 0 || field->size < 0 || field->offset > UINT16_MAX ||
		    field->size > UINT16_MAX)
			return false;
	return true;
}

static const struct parsed_format *format_of(struct trace_fields *fields, uint32_t event)
{
	const char *layout = fields->recording->events.items[event].fields;
	const struct run *run = array_last(&fields->recording->runs);

	array_extend(&fields->formats, (size_t)event + 1);

	struct parsed_format *format = &fields->formats.items[event];

	if (format->parser || !layout)
		return format;

	AUTO_FREE char *text = must_asprintf("name: event\nID: " ID "\n%s\n", layout);

	format->parser = tep_alloc();
	if (!format->parser)
		memory_exhausted();
	tep_set_file_bigendian(format->parser,
			       run->big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(format->parser, run->arch == ARCH_ARM || run->arch == ARCH_X86 ? 4 : 8);
	tep_parse_format(format->parser, &format->event, text, strlen(text), "system");
	if (format->event && !(is_within_padding(format->event->format.common_fields) &&
			       is_within_padding(format->event->format.fields)))
		format->event = NULL;
	return format;
}

void trace_fields_list(struct trace_fields *fields, uint32_t event, struct string_list *names)
{
	const struct tep_event *parsed = format_of(fields, event)->event;

	for (const struct tep_format_field *field = parsed ? parsed->format.fields : NULL; field;
	     field = field->next)
		array_push(names, field->name);
}

/* The library would give up on text for good at the first byte that is not printable ASCII. */
static void put_string(struct trace_seq *text, const struct tep_format_field *field,
		       struct tep_record *record)
{
	int length = 0;
	const char *string = tep_get_field_raw(NULL, field->event, field->name, record, &length, 0);

	trace_seq_printf(text, "%.*s", length, string ?: "");
}

const char *trace_fields_text(struct trace_fields *fields, const struct sample *sample,
			      const char *name)
{
	const struct parsed_format *format = format_of(fields, sample->event);
	bool is_whole = !strcmp(name, WHOLE_TRACE);
	struct tep_format_field *field =
		format->event && !is_whole ? tep_find_any_field(format->event, name) : NULL;
	size_t size = MIN(sample->payload.size, UINT16_MAX);

	if (!format->event || size < sizeof(uint16_t) || (!is_whole && !field))
		return NULL;
	if (!fields->padded)
		fields->padded = must_calloc(PADDED_SIZE, 1);
	memcpy(fields->padded, sample->payload.bytes, size);
	memset(fields->padded, ID_BYTE, sizeof(uint16_t));

	struct tep_record record = {.size = (int)size, .data = fields->padded};

	trace_seq_reset(&fields->text);
	if (is_whole)
		tep_print_event(format->parser, &fields->text, &record, "%s", TEP_PRINT_INFO);
	else if (field->flags & TEP_FIELD_IS_STRING)
		put_string(&fields->text, field, &record);
	else
		tep_print_field_content(&fields->text, record.data, record.size, field);
	trace_seq_terminate(&fields->text);
	memset(fields->padded, 0, size);
	return fields->text.buffer;
}

void trace_fields_destroy(struct trace_fields *fields)
{
	array_for_each(format, &fields->formats)
		if (format->parser)
			tep_free(format->parser);
	array_free(&fields->formats);
	trace_seq_destroy(&fields->text);
	free(fields->padded);
	free(fields);
}
