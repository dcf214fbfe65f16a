#include "simpleperf.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/text.h"

enum {
	FEATURE_FILES = 128,
	FEATURE_NOTES = 129,
	FEATURE_FILES_AS_PROTOBUF = 132,
	FEATURE_FIRST_RECORDS = 134,
};

/* The numbers of the protobuf fields. */
enum {
	FILE_PATH = 1,
	FILE_TYPE,
	FILE_CODE_ADDRESS,
	FILE_SYMBOL,
	FILE_ELF = 6,
	FILE_KERNEL_MODULE
};
enum {
	SYMBOL_ADDRESS = 1,
	SYMBOL_SIZE,
	SYMBOL_NAME
};

/* Android's dynamic linker has this before each of its names. */
#define LINKER_PREFIX "__dl_"

struct file_reader {
	struct string_pool *strings;
	struct simpleperf_file file;
	struct symbols symbols;
};

struct protobuf_field {
	uint64_t number, value;
	struct cursor bytes;
};

static bool next_field(struct cursor *message, struct protobuf_field *field)
{
	if (!message->left)
		return false;

	uint64_t tag = cursor_varint(message);

	*field = (struct protobuf_field){.number = tag >> 3};
	if ((tag & 7) == 0)
		field->value = cursor_varint(message);
	else if ((tag & 7) == 2)
		field->bytes = cursor_split(message, cursor_varint(message));
	else
		cursor_take(message, (tag & 7) == 1 ? 8 : (tag & 7) == 5 ? 4 : UINT64_MAX);
	return !message->failed;
}

static const char *pooled_text(struct string_pool *strings, struct cursor bytes)
{
	if (!bytes.left)
		return NULL;
	return string_pool_add_span(strings, (const char *)bytes.at, MIN(bytes.left, LIMIT_STRING));
}

static const char *read_text(struct string_pool *strings, struct cursor *contents)
{
	const char *text = cursor_string(contents);

	return text ? pooled_text(strings, cursor_over(text, strlen(text), false)) : NULL;
}

static void add_symbol(struct file_reader *reader, struct symbol symbol)
{
	if (symbol.name && text_starts_with(symbol.name, LINKER_PREFIX))
		symbol.name += strlen(LINKER_PREFIX);
	if (symbol.name && *symbol.name && symbol.address < symbol.address + symbol.size)
		array_push(&reader->symbols, symbol);
}

static void read_plain_file(struct file_reader *reader, struct cursor *entry)
{
	struct simpleperf_file *file = &reader->file;

	file->path = read_text(reader->strings, entry);
	file->type = cursor_u32(entry);
	file->code_address = cursor_u64(entry);
	for (uint32_t left = cursor_u32(entry); left && !entry->failed; left--) {
		struct symbol symbol = {.address = cursor_u64(entry)};

		symbol.size = cursor_u32(entry);
		symbol.name = read_text(reader->strings, entry);
		add_symbol(reader, symbol);
	}
	file->code_offset =
		entry->left == sizeof(uint64_t) ? cursor_u64(entry) : SIMPLEPERF_NO_OFFSET;
}

static void read_protobuf_symbol(struct file_reader *reader, struct cursor *message)
{
	struct symbol symbol = {0};

	for (struct protobuf_field field; next_field(message, &field);) {
		if (field.number == SYMBOL_ADDRESS)
			symbol.address = field.value;
		else if (field.number == SYMBOL_SIZE)
			symbol.size = (uint32_t)field.value;
		else if (field.number == SYMBOL_NAME)
			symbol.name = pooled_text(reader->strings, field.bytes);
	}
	add_symbol(reader, symbol);
}

static void read_protobuf_file(struct file_reader *reader, struct cursor *message)
{
	struct simpleperf_file *file = &reader->file;

	for (struct protobuf_field field, inner; next_field(message, &field);) {
		if (field.number == FILE_PATH)
			file->path = pooled_text(reader->strings, field.bytes);
		else if (field.number == FILE_TYPE)
			file->type = field.value;
		else if (field.number == FILE_CODE_ADDRESS)
			file->code_address = field.value;
		else if (field.number == FILE_SYMBOL)
			read_protobuf_symbol(reader, &field.bytes);
		else if ((field.number == FILE_ELF || field.number == FILE_KERNEL_MODULE) &&
			 next_field(&field.bytes, &inner))
			file->code_offset = inner.value;
		if (field.bytes.failed)
			cursor_fail(message);
	}
}

static uint64_t path_key(const char *path)
{
	return hash_bytes(path, strlen(path), 0);
}

static void read_file(struct simpleperf_sections *sections, struct string_pool *strings,
		      uint64_t feature, struct cursor *contents)
{
	struct cursor entry = cursor_split(contents, cursor_u32(contents));
	struct file_reader reader = {.strings = strings};

	if (feature == FEATURE_FILES)
		read_plain_file(&reader, &entry);
	else
		read_protobuf_file(&reader, &entry);
	if (entry.failed)
		cursor_fail(contents);
	if (entry.failed || !reader.file.path) {
		array_free(&reader.symbols);
		return;
	}
	if (reader.file.type == SIMPLEPERF_DEX)
		reader.file.code_address = reader.file.code_offset = 0;
	reader.file.symbols = symbol_table_create(reader.symbols.items, reader.symbols.count);
	array_push(&sections->files, reader.file);
	map_set(&sections->file_by_path, path_key(reader.file.path), sections->files.count);
}

static void read_note(struct simpleperf_sections *sections, struct string_pool *strings,
		      struct cursor *contents)
{
	const char *key = cursor_string(contents), *value = read_text(strings, contents);

	sections->has_notes = true;
	if (key && strcmp(key, "event_type_info") == 0)
		sections->event_types = value;
}

bool simpleperf_feature_is_used(uint64_t feature)
{
	return feature == FEATURE_FILES || feature == FEATURE_NOTES ||
	       feature == FEATURE_FILES_AS_PROTOBUF || feature == FEATURE_FIRST_RECORDS;
}

void simpleperf_add_feature(struct simpleperf_sections *sections, struct string_pool *strings,
			    uint64_t feature, struct cursor *contents)
{
	if (feature == FEATURE_FIRST_RECORDS) {
		buffer_put(&sections->first_records, contents->at, contents->left);
		return;
	}
	while (contents->left && !contents->failed) {
		if (feature == FEATURE_NOTES)
			read_note(sections, strings, contents);
		else
			read_file(sections, strings, feature, contents);
	}
}

struct simpleperf_file *simpleperf_find_file(const struct simpleperf_sections *sections,
					     const char *path)
{
	uint64_t number = map_get(&sections->file_by_path, path_key(path));

	return number ? &sections->files.items[number - 1] : NULL;
}

const char *simpleperf_event_name(const struct simpleperf_sections *sections,
				  struct string_pool *strings, uint32_t type, uint64_t config)
{
	AUTO_FREE char *ending = must_asprintf(",%" PRIu32 ",%" PRIu64, type, config);
	size_t size = strlen(ending);

	for (const char *line = sections->event_types; line && *line;) {
		size_t length = strcspn(line, "\n");

		if (length > size && memcmp(line + length - size, ending, size) == 0)
			return string_pool_add_span(strings, line, length - size);
		line += length + (line[length] != 0);
	}
	return NULL;
}

void simpleperf_sections_free(struct simpleperf_sections *sections)
{
	array_for_each(file, &sections->files)
		symbol_table_destroy(file->symbols);
	array_free(&sections->files);
	map_free(&sections->file_by_path, NULL);
	buffer_free(&sections->first_records);
}
