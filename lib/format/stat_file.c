#include "format/stat_file.h"

#include <ctype.h>
#include <json-c/json.h>
#include <math.h>
#include <string.h>

#include "base/content.h"
#include "base/limits.h"
#include "base/text.h"
#include "lib/format/perf/stat/perf_stat.h"

#define SCHEMA 1
#define UNGROUPED LIMIT_EVENTS /* and above */
#define MOST_CORE_KINDS 16
#define LARGEST_COUNT 0x1p64

/* The parser takes about 1 KiB for an object, so their number needs a limit of its own. */
#define MOST_CONTAINERS 100000
#define MOST_VALUES 1000000

struct error *stat_file_detect(struct input *input, bool *is_text)
{
	const uint8_t *bytes;
	size_t size;

	TRY(input_peek(input, CONTENT_PEEK_SIZE, &bytes, &size));
	*is_text = content_detect(bytes, size) == CONTENT_TEXT;
	return NULL;
}

static bool starts_an_object(const uint8_t *bytes, size_t size)
{
	size_t at = 0;

	while (at < size && isspace(bytes[at]))
		at++;
	return at < size && bytes[at] == '{';
}

static struct json_object *member(struct json_object *object, const char *key, enum json_type type)
{
	struct json_object *value = json_object_object_get(object, key);

	return json_object_is_type(value, type) ? value : NULL;
}

static const char *text_member(struct stat_file *file, struct json_object *object, const char *key)
{
	const char *text = json_object_get_string(member(object, key, json_type_string));

	return text ? arena_string(&file->arena, text, strlen(text)) : NULL;
}

static bool number_member(struct json_object *object, const char *key, double *number)
{
	struct json_object *value =
		member(object, key, json_type_int) ?: member(object, key, json_type_double);
	double read = json_object_get_double(value);

	if (!value || !(read >= 0 && read <= LARGEST_COUNT))
		return false;
	*number = read;
	return true;
}

static struct error *refuse(const char *what)
{
	return error_new("%s; `armprof stat --format json -o FILE` writes what diff compares",
			 what);
}

/* Below `limit`, or else `fallback`. */
static uint64_t whole_member(struct json_object *object, const char *key, double limit,
			     uint64_t fallback)
{
	double number;

	return number_member(object, key, &number) && number < limit ? (uint64_t)number : fallback;
}

static struct error *read_count(struct stat_file *file, struct json_object *event,
				struct stat_count *count)
{
	double runs = 1;

	*count = (struct stat_count){
		.name = text_member(file, event, "name") ?: text_member(file, event, "core_type"),
		.canonical = text_member(file, event, "canonical"),
		.group = (uint32_t)whole_member(event, "group", UNGROUPED,
						UNGROUPED + file->counts.count),
		.enabled_ns = whole_member(event, "enabled_ns", LARGEST_COUNT, 0),
		.running_ns = whole_member(event, "running_ns", LARGEST_COUNT, 0),
		.scope = text_member(file, event, "scope") ?: "all",
		.unit = text_member(file, event, "unit") ?: "count",
		.status = text_member(file, event, "status"),
	};
	if (!count->name || !count->status)
		return refuse("is JSON, but not from stat: an event has no name or no status");
	count->is_counted = !strcmp(count->status, "ok") || !strcmp(count->status, "scaled");
	if (count->is_counted && !number_member(event, "count", &count->mean))
		return refuse("has a counted event whose count is no number of at most 64 bits");
	if (number_member(event, "stddev", &count->stddev))
		number_member(event, "runs", &runs);
	count->runs = (uint32_t)fmin(fmax(runs, 1), UINT16_MAX);
	return NULL;
}

static struct stat_count *find_whole(struct stat_file *file, const struct stat_count *part)
{
	array_for_each(count, &file->counts)
		if (!strcmp(count->name, part->name) && !strcmp(count->scope, part->scope) &&
		    MIN(count->group, UNGROUPED) == MIN(part->group, UNGROUPED))
			return count;
	return NULL;
}

/* An event is "not-counted" on a CPU or in a thread that never ran. */
static void add_part(struct stat_count *whole, const struct stat_count *part)
{
	if (part->is_counted && (!whole->is_counted || !strcmp(part->status, "scaled")))
		whole->status = part->status;
	whole->is_counted |= part->is_counted;
	whole->enabled_ns += part->enabled_ns;
	whole->running_ns += part->running_ns;
	whole->mean += part->mean;
	whole->stddev = hypot(whole->stddev, part->stddev);
	whole->runs = MAX(whole->runs, part->runs);
}

static struct error *read_core_types(struct stat_file *file, size_t whole,
				     struct json_object *types)
{
	for (size_t i = 0; types && i < MIN(json_object_array_length(types), MOST_CORE_KINDS);
	     i++) {
		struct stat_part part = {.whole = whole}, *known = NULL;
		const struct stat_count *sum = &file->counts.items[whole];

		TRY(read_count(file, json_object_array_get_idx(types, i), &part.count));
		part.count.pmu = part.count.name;
		part.count.name = sum->name;
		part.count.canonical = sum->canonical;
		part.count.scope = sum->scope;
		part.count.group = sum->group;
		array_for_each(other, &file->parts)
			if (other->whole == whole &&
			    !text_compare(other->count.pmu, part.count.pmu))
				known = other;
		if (known)
			add_part(&known->count, &part.count);
		else if (file->parts.count < (size_t)LIMIT_EVENTS * MOST_CORE_KINDS)
			array_push(&file->parts, part);
	}
	return NULL;
}

static void read_cores(struct stat_file *file, struct json_object *cores)
{
	for (size_t i = 0; cores && i < MIN(json_object_array_length(cores), MOST_CORE_KINDS);
	     i++) {
		struct json_object *core = json_object_array_get_idx(cores, i);

		array_push(&file->cores,
			   (struct stat_core){text_member(file, core, "pmu"),
					      text_member(file, core, "name"),
					      (unsigned)whole_member(core, "slots", UINT8_MAX, 0)});
	}
}

static struct error *read_events(struct stat_file *file, struct json_object *events)
{
	for (size_t i = 0; i < json_object_array_length(events); i++) {
		struct json_object *event = json_object_array_get_idx(events, i);
		bool is_part =
			member(event, "cpu", json_type_int) || member(event, "tid", json_type_int);
		struct stat_count count;

		TRY(read_count(file, event, &count));
		struct stat_count *whole = is_part ? find_whole(file, &count) : NULL;

		if (whole)
			add_part(whole, &count);
		else if (file->counts.count == LIMIT_EVENTS)
			return error_new("has more than %d events, the limit", LIMIT_EVENTS);
		else
			array_push(&file->counts, count);
		TRY(read_core_types(
			file, whole ? (size_t)(whole - file->counts.items) : file->counts.count - 1,
			member(event, "core_types", json_type_array)));
	}
	return file->counts.count ? NULL : refuse("has no events");
}

static void read_warnings(struct stat_file *file, struct json_object *warnings)
{
	for (size_t i = 0; warnings && i < MIN(json_object_array_length(warnings), LIMIT_WARNINGS);
	     i++) {
		struct json_object *warning = json_object_array_get_idx(warnings, i);
		const char *code = text_member(file, warning, "code");
		const char *message = text_member(file, warning, "message");

		if (code && message)
			warnings_add_prose(&file->warnings, code, message);
	}
}

static struct error *read_root(struct stat_file *file, struct json_object *root)
{
	struct json_object *events = member(root, "events", json_type_array);
	int schema = json_object_get_int(member(root, "schema", json_type_int));

	if (schema > SCHEMA)
		return error_new("has schema %d, and this armprof reads %d; upgrade it", schema,
				 SCHEMA);
	if (member(root, "time_ns", json_type_int))
		return error_new("holds intervals; run stat without -I to compare whole runs");
	if (schema != SCHEMA || !events)
		return refuse("is JSON, but not from stat");
	file->command = text_member(file, root, "command");
	file->exit_status = json_object_get_int(member(root, "exit_status", json_type_int));
	number_member(root, "elapsed_ns", &file->elapsed_ns);
	file->elapsed_ns = fmin(file->elapsed_ns, 0x1p62);
	read_cores(file, member(root, "cores", json_type_array));
	read_warnings(file, member(root, "warnings", json_type_array));
	return read_events(file, events);
}

static struct error *check_size(const uint8_t *bytes, size_t size)
{
	size_t containers = 0, values = 0;

	for (size_t i = 0; i < size; i++) {
		containers += bytes[i] == '{' || bytes[i] == '[';
		values += bytes[i] == ',';
	}
	if (size > STAT_FILE_LIMIT || containers > MOST_CONTAINERS || values > MOST_VALUES)
		return error_new(
			"is past the limit for counts, %s with %d objects and %d values; run "
			"stat without --per-thread or -I",
			format_size(STAT_FILE_LIMIT).text, MOST_CONTAINERS, MOST_VALUES);
	return NULL;
}

static struct error *parse(struct stat_file *file, const uint8_t *bytes, size_t size)
{
	struct json_tokener *tokener = json_tokener_new();

	if (!tokener)
		memory_exhausted();
	struct json_object *root = json_tokener_parse_ex(tokener, (const char *)bytes, (int)size);
	enum json_tokener_error code = json_tokener_get_error(tokener);
	size_t end = json_tokener_get_parse_end(tokener);
	struct error *error;

	if (code == json_tokener_continue)
		error = refuse("is JSON that was cut off");
	else if (code != json_tokener_success)
		error = error_new("is not valid JSON at byte %zu: %s; run stat again", end,
				  json_tokener_error_desc(code));
	else
		error = read_root(file, root);
	if (!error && end < size)
		error = error_new("holds more than one result; run stat without --append");
	json_object_put(root);
	json_tokener_free(tokener);
	return error;
}

struct error *stat_file_read(struct input *input, struct stat_file **file)
{
	AUTO(stat_file) *read = NEW(struct stat_file);
	const uint8_t *bytes;
	size_t size;

	TRY(input_peek(input, STAT_FILE_LIMIT + 1, &bytes, &size));
	if (!starts_an_object(bytes, size))
		return refuse("is neither a recording nor JSON");
	TRY(check_size(bytes, size));
	TRY(parse(read, bytes, size));
	*file = TAKE(read);
	return NULL;
}

struct error *stat_file_read_any(struct input *input, struct stat_file **file)
{
	static const char perf_key[] = "\"counter-value\"", order_mark[] = "\xef\xbb\xbf";
	const uint8_t *bytes;
	size_t size;

	TRY(input_peek(input, STAT_FILE_LIMIT + 1, &bytes, &size));
	if (size >= strlen(order_mark) && !memcmp(bytes, order_mark, strlen(order_mark))) {
		input_consume(input, strlen(order_mark));
		TRY(input_peek(input, STAT_FILE_LIMIT + 1, &bytes, &size));
	}
	if (size && content_detect(bytes, size) != CONTENT_TEXT)
		return error_new("is not text, so it holds no counts; for a recording, use "
				 "`armprof report`");
	if (starts_an_object(bytes, size) && !memmem(bytes, size, perf_key, strlen(perf_key)))
		return stat_file_read(input, file);
	if (size > STAT_FILE_LIMIT)
		return error_new("is past the limit for counts, %s",
				 format_size(STAT_FILE_LIMIT).text);

	AUTO(stat_file) *read = NEW(struct stat_file);
	AUTO_FREE char *text = must_strndup(size ? (const char *)bytes : "", size);

	TRY(perf_stat_parse(text, read));
	*file = TAKE(read);
	return NULL;
}

void stat_file_destroy(struct stat_file *file)
{
	array_free(&file->parts);
	array_free(&file->cores);
	array_free(&file->counts);
	warnings_free(&file->warnings);
	arena_free(&file->arena);
	free(file);
}
