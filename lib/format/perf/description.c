#include "description.h"

#include <inttypes.h>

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
	array_free(&description->build_ids);
	array_free(&description->arguments);
	map_free(&description->build_id_by_path, NULL);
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

struct error *perf_description_add_event(struct perf_description *description,
					 const struct perf_described_event *event,
					 struct cursor ids)
{
	uint32_t index = description->events.count;

	if (index == LIMIT_EVENTS)
		return error_new("it has more events than the limit of %d", LIMIT_EVENTS);
	description->id_count += ids.left / sizeof(uint64_t);
	if (description->id_count > LIMIT_PERF_IDS)
		return error_new("it has more event ids than the limit of %u", LIMIT_PERF_IDS);

	uint64_t first_id = cursor_u64(&ids);

	TRY(perf_decoder_add(description->decoder, &event->attr, first_id, index));
	while (ids.left >= sizeof(uint64_t))
		TRY(perf_decoder_add(description->decoder, &event->attr, cursor_u64(&ids), index));
	array_push(&description->events, *event);
	array_last(&description->events)->first_id = first_id;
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

static bool is_kernel_module_path(const char *path)
{
	return path[0] == '[' ? strcmp(path, PERF_KERNEL_NAME) != 0 : strstr(path, ".ko") != NULL;
}

/* Before Linux 5.11, perf padded a short ID with zeroes and did not give its size. */
static size_t padded_build_id_size(const uint8_t *bytes)
{
	static const uint8_t zeroes[4];
	size_t size = ABI_BUILD_ID_SIZE;

	while (size && memcmp(bytes + size - sizeof(zeroes), zeroes, sizeof(zeroes)) == 0)
		size -= sizeof(zeroes);
	return size;
}

static void read_build_id(struct perf_description *description, struct cursor *contents)
{
	cursor_u32(contents); /* type */

	uint16_t misc = cursor_u16(contents), size = cursor_u16(contents);
	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct cursor entry = cursor_split(contents, (uint64_t)size - ABI_RECORD_HEADER_SIZE);

	cursor_u32(&entry); /* pid */

	const uint8_t *bytes = cursor_take(&entry, ABI_BUILD_ID_SIZE + 4);
	const char *path = cursor_string(&entry);

	if (!bytes || !path) {
		cursor_fail(contents);
		return;
	}

	struct build_id id = {.size = misc & PERF_MISC_BUILD_ID_SIZE ? bytes[ABI_BUILD_ID_SIZE]
								     : padded_build_id_size(bytes)};

	if (mode > PERF_RECORD_MISC_USER || !id.size || id.size > ABI_BUILD_ID_SIZE)
		return;
	/* perf lists the kernel by the path of its vmlinux, if it found one. */
	if (mode == PERF_RECORD_MISC_KERNEL && !is_kernel_module_path(path))
		path = PERF_KERNEL_NAME;
	memcpy(id.bytes, bytes, id.size);
	array_push(&description->build_ids, id);
	map_set(&description->build_id_by_path, hash_bytes(path, strlen(path), 0),
		description->build_ids.count);
}

static struct error *read_build_ids(struct perf_description *description, struct cursor *contents)
{
	while (contents->left) {
		if (description->build_ids.count == LIMIT_PERF_BUILD_IDS)
			return error_new("it has more build IDs than the limit of %u",
					 LIMIT_PERF_BUILD_IDS);
		read_build_id(description, contents);
		if (contents->failed)
			break;
	}
	return NULL;
}

bool perf_feature_is_used(uint64_t feature)
{
	return feature == FEATURE_BUILD_ID || feature == FEATURE_VERSION ||
	       feature == FEATURE_OSRELEASE || feature == FEATURE_ARCH ||
	       feature == FEATURE_CPUDESC || feature == FEATURE_CMDLINE ||
	       feature == FEATURE_EVENT_DESC || feature == FEATURE_CLOCK_DATA;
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
		TRY(read_build_ids(description, &contents));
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
	if (contents.failed)
		return error_new("header section %" PRIu64 " is malformed", feature);
	return NULL;
}

void perf_description_identify(const struct perf_description *description, enum arch_id arch,
			       struct raw_mapping *mapping)
{
	const char *path = mapping->path;

	if (mapping->build_id.size)
		return;
	if (mapping->in_kernel && text_starts_with(path, PERF_KERNEL_NAME))
		path = PERF_KERNEL_NAME;
	/* A 32-bit process on a 64-bit kernel maps another vDSO under the same name. */
	if (arch != ARCH_ARM && mapping->start <= UINT32_MAX && strcmp(path, "[vdso]") == 0)
		path = "[vdso32]";

	uint64_t number =
		map_get(&description->build_id_by_path, hash_bytes(path, strlen(path), 0));

	if (number)
		mapping->build_id = description->build_ids.items[number - 1];
}
