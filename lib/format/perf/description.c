#include "description.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

void perf_description_init(struct perf_description *description, struct recording *recording,
			   bool big_endian)
{
	*description = (struct perf_description){
		.recording = recording,
		.big_endian = big_endian,
		.decoder = perf_decoder_create(big_endian),
	};
}

void perf_description_free(struct perf_description *description)
{
	if (description->decoder)
		perf_decoder_destroy(description->decoder);
	array_free(&description->events);
	perf_build_ids_free(&description->build_ids);
	array_free(&description->arguments);
	buffer_free(&description->tracing);
	map_free(&description->cpu_by_id, NULL);
	simpleperf_sections_free(&description->simpleperf);
}

bool perf_is_own_export(const struct perf_description *description)
{
	return description->version && text_starts_with(description->version, PERF_OWN_VERSION);
}

bool perf_is_simpleperf(const struct perf_description *description)
{
	return description->simpleperf.has_notes || description->simpleperf.files.count ||
	       (description->arguments.count &&
		strstr(path_base_name(description->arguments.items[0]), "simpleperf"));
}

bool perf_simpleperf_unwinds(const struct perf_description *description)
{
	const struct string_list *arguments = &description->arguments;

	for (size_t i = 1; i < arguments->count; i++) {
		if (strcmp(arguments->items[i - 1], "--call-graph") == 0 &&
		    strcmp(arguments->items[i], "fp") == 0)
			return false;
	}
	return perf_is_simpleperf(description);
}

/* A big-endian compiler fills a bit field from the top. */
static unsigned attr_flag(const struct cursor *source, uint64_t flags, unsigned place)
{
	return flags >> (source->big_endian ? 63 - place : place) & 1;
}

static void read_attr_flags(struct cursor *fields, struct perf_event_attr *attr)
{
	uint64_t flags = cursor_u64(fields);

	attr->inherit = attr_flag(fields, flags, ATTR_INHERIT);
	attr->exclude_user = attr_flag(fields, flags, ATTR_EXCLUDE_USER);
	attr->exclude_kernel = attr_flag(fields, flags, ATTR_EXCLUDE_KERNEL);
	attr->freq = attr_flag(fields, flags, ATTR_FREQ);
	attr->precise_ip = attr_flag(fields, flags, ATTR_PRECISE_IP) |
			   attr_flag(fields, flags, ATTR_PRECISE_IP + 1);
	attr->sample_id_all = attr_flag(fields, flags, ATTR_SAMPLE_ID_ALL);
}

struct error *perf_read_attr(struct cursor *cursor, struct perf_described_event *event)
{
	struct perf_event_attr *attr = &event->attr;

	memset(event, 0, sizeof(*event));
	attr->type = cursor_u32(cursor);
	attr->size = cursor_u32(cursor);
	if (!attr->size)
		attr->size = PERF_ATTR_SIZE_VER0;

	struct cursor fields = cursor_split(cursor, (uint64_t)attr->size - 8);

	if (fields.failed || attr->size < PERF_ATTR_SIZE_VER0)
		return error_new("an event's description claims %" PRIu32 " bytes", attr->size);
	/* Fields that an older perf did not have read as 0, which is also their meaning. */
	attr->config = cursor_u64(&fields);
	attr->sample_period = cursor_u64(&fields);
	attr->sample_type = cursor_u64(&fields);
	attr->read_format = cursor_u64(&fields);
	read_attr_flags(&fields, attr);
	cursor_take(&fields, 24); /* wakeup_events to config2 */
	attr->branch_sample_type = cursor_u64(&fields);
	attr->sample_regs_user = cursor_u64(&fields);
	attr->sample_stack_user = cursor_u32(&fields);
	cursor_take(&fields, 16); /* clockid to aux_watermark */
	event->max_stack = cursor_u16(&fields);
	return NULL;
}

static struct error *count_ids(struct perf_description *description, size_t count)
{
	description->id_count += count;
	if (description->id_count > LIMIT_PERF_IDS)
		return error_new("it has more event ids than the limit of %u", LIMIT_PERF_IDS);
	return NULL;
}

struct error *perf_description_add_event(struct perf_description *description,
					 const struct perf_described_event *event,
					 struct cursor ids)
{
	uint32_t index = description->events.count;

	if (index == LIMIT_EVENTS)
		return error_new("it has more events than the limit of %d", LIMIT_EVENTS);
	TRY(count_ids(description, ids.left / sizeof(uint64_t)));

	uint64_t first_id = cursor_u64(&ids);

	TRY(perf_decoder_add(description->decoder, &event->attr, first_id, index));
	while (ids.left >= sizeof(uint64_t))
		TRY(perf_decoder_add(description->decoder, &event->attr, cursor_u64(&ids), index));
	array_push(&description->events, *event);
	array_last(&description->events)->first_id = first_id;
	return NULL;
}

struct error *perf_description_add_id_cpus(struct perf_description *description, struct cursor body)
{
	for (uint64_t left = cursor_u64(&body); left && !body.failed; left--) {
		uint64_t id = cursor_u64(&body);

		cursor_u64(&body); /* the ring */

		uint64_t cpu = cursor_u64(&body);

		cursor_u64(&body); /* the thread */
		if (cpu < LIMIT_CPUS && description->cpu_by_id.count < LIMIT_PERF_IDS)
			map_set(&description->cpu_by_id, id, cpu + 1);
	}
	return body.failed ? error_new("a list of event ids is malformed") : NULL;
}

struct error *perf_description_add_late_ids(struct perf_description *description,
					    struct cursor body)
{
	for (uint64_t left = cursor_u64(&body); left; left--) {
		uint64_t event = cursor_u64(&body), id = cursor_u64(&body);

		if (body.failed || event >= description->events.count)
			return error_new("a list of event ids is malformed");
		TRY(count_ids(description, 1));
		TRY(perf_decoder_add(description->decoder, &description->events.items[event].attr,
				     id, event));
	}
	return NULL;
}

/* NULL if it is empty. */
static const char *read_string(struct perf_description *description, struct cursor *contents)
{
	uint32_t size = cursor_u32(contents);
	const char *text = (const char *)cursor_take(contents, size);

	if (!text || !size || !*text)
		return NULL;
	return string_pool_add_span(&description->recording->strings, text,
				    MIN(size, LIMIT_STRING));
}

static void read_arguments(struct perf_description *description, struct cursor *contents)
{
	size_t start = contents->left;

	description->arguments.count = 0;
	for (uint32_t left = cursor_u32(contents);
	     left && !contents->failed && start - contents->left < LIMIT_STRING; left--) {
		const char *argument = read_string(description, contents);

		array_push(&description->arguments, argument ? argument : "");
	}
}

static void name_event(struct perf_description *description, uint32_t index, struct cursor ids,
		       const char *name)
{
	uint64_t id = cursor_u64(&ids);

	if (ids.failed && index < description->events.count)
		description->events.items[index].name = name;
	array_for_each(event, &description->events) {
		if (!ids.failed && event->first_id == id)
			event->name = name;
	}
}

static void read_event_names(struct perf_description *description, struct cursor *contents)
{
	uint32_t count = cursor_u32(contents), attr_size = cursor_u32(contents);

	contents->failed |= count > LIMIT_EVENTS;
	for (uint32_t index = 0; index < count && !contents->failed; index++) {
		cursor_take(contents, attr_size);

		uint64_t id_count = cursor_u32(contents);
		const char *name = read_string(description, contents);

		name_event(description, index, cursor_split(contents, id_count * sizeof(uint64_t)),
			   name);
	}
}

static void read_clocks(struct perf_description *description, struct cursor *contents)
{
	cursor_u64(contents); /* version and clock id */

	uint64_t wall = cursor_u64(contents);

	description->wall_less_sample_clock = wall - cursor_u64(contents);
}

bool perf_feature_is_used(uint64_t feature)
{
	return feature == FEATURE_TRACING_DATA || feature == FEATURE_BUILD_ID ||
	       feature == FEATURE_VERSION || feature == FEATURE_OSRELEASE ||
	       feature == FEATURE_ARCH || feature == FEATURE_CPUDESC ||
	       feature == FEATURE_CMDLINE || feature == FEATURE_EVENT_DESC ||
	       feature == FEATURE_CLOCK_DATA || simpleperf_feature_is_used(feature);
}

struct error *perf_feature_refusal(uint64_t feature)
{
	if (feature == FEATURE_STAT)
		return error_new("it holds the counts of `perf stat record`, and no samples; "
				 "read it with `perf stat report`");
	if (feature == FEATURE_DIR_FORMAT)
		return error_new("it is from `perf record --threads`, which spreads samples over "
				 "a folder; record without --threads");
	return NULL;
}

struct error *perf_description_add_feature(struct perf_description *description, uint64_t feature,
					   struct cursor contents)
{
	if (feature == FEATURE_BUILD_ID)
		TRY(perf_build_ids_read(&description->build_ids, &contents));
	else if (feature == FEATURE_TRACING_DATA && contents.left && !description->tracing.size)
		buffer_put(&description->tracing, contents.at, contents.left);
	else if (feature == FEATURE_OSRELEASE)
		description->kernel_release = read_string(description, &contents);
	else if (feature == FEATURE_VERSION)
		description->version = read_string(description, &contents);
	else if (feature == FEATURE_ARCH)
		description->machine = read_string(description, &contents);
	else if (feature == FEATURE_CPUDESC && contents.left)
		description->cpu_name = read_string(description, &contents);
	else if (feature == FEATURE_CMDLINE)
		read_arguments(description, &contents);
	else if (feature == FEATURE_EVENT_DESC)
		read_event_names(description, &contents);
	else if (feature == FEATURE_CLOCK_DATA && contents.left)
		read_clocks(description, &contents);
	else if (simpleperf_feature_is_used(feature))
		simpleperf_add_feature(&description->simpleperf, &description->recording->strings,
				       feature, &contents);
	if (contents.failed)
		return error_new("header section %" PRIu64 " is malformed", feature);
	return NULL;
}
