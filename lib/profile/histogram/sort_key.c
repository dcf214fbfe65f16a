#include "profile/sort_key.h"

#include "base/buffer.h"
#include "base/parse.h"

#define MODULE_FIELDS (BIT(FIELD_MODULE) | BIT(FIELD_PATH) | BIT(FIELD_BUILD_ID))
#define SYMBOL_FIELDS (BIT(FIELD_SYMBOL) | BIT(FIELD_SYMBOL_ADDRESS) | MODULE_FIELDS)
#define LINE_FIELDS                                                                                \
	(BIT(FIELD_FILE) | BIT(FIELD_LINE) | BIT(FIELD_OUTER_FILE) | BIT(FIELD_OUTER_LINE))

static const struct {
	const char *name, *perf_name;
	unsigned fields;
} sort_keys[KEY_COUNT] = {
	[KEY_PC] = {"pc", NULL, BIT(FIELD_PC) | SYMBOL_FIELDS | LINE_FIELDS},
	[KEY_SYMBOL] = {"symbol", "sym", SYMBOL_FIELDS},
	[KEY_LINE] = {"line", "srcline", LINE_FIELDS | BIT(FIELD_SYMBOL) | BIT(FIELD_MODULE)},
	[KEY_FILE] = {"file", "srcfile", BIT(FIELD_FILE) | BIT(FIELD_MODULE)},
	[KEY_MODULE] = {"module", "dso", MODULE_FIELDS},
	[KEY_COMM] = {"comm", NULL, BIT(FIELD_COMM)},
	[KEY_PID] = {"pid", NULL, BIT(FIELD_PID) | BIT(FIELD_COMM)},
	[KEY_TID] = {"tid", NULL, BIT(FIELD_TID) | BIT(FIELD_PID) | BIT(FIELD_COMM)},
	[KEY_CPU] = {"cpu", NULL, BIT(FIELD_CPU)},
	[KEY_CORE_TYPE] = {"core-type", NULL, BIT(FIELD_CORE_TYPE)},
	[KEY_CARD] = {"card", NULL, BIT(FIELD_CARD) | BIT(FIELD_SYMBOLS) | MODULE_FIELDS},
	[KEY_DATA_CARD] = {"data-card", NULL,
			   BIT(FIELD_DATA_CARD) | BIT(FIELD_DATA_SYMBOLS) | BIT(FIELD_DATA_MODULE)},
};

static struct error *refuse(const char *word)
{
	AUTO_BUFFER struct buffer names = {0};

	for (size_t key = 0; key < KEY_COUNT; key++)
		buffer_printf(&names, "%s%s", key ? ", " : "", sort_keys[key].name);
	return error_new("'%s' is not a sort key; choose from: %s", word, buffer_text(&names));
}

static struct error *add_key(const char *word, unsigned *keys)
{
	for (unsigned key = 0; key < KEY_COUNT; key++) {
		if (names_match(word, sort_keys[key].name) ||
		    (sort_keys[key].perf_name && names_match(word, sort_keys[key].perf_name))) {
			*keys |= BIT(key);
			return NULL;
		}
	}
	return refuse(word);
}

struct error *sort_keys_parse(const char *text, unsigned *keys)
{
	AUTO_ARRAY struct string_list words = {0};
	struct arena arena = {0};

	parse_words(text, ", ", &arena, &words);
	struct error *error = words.count ? NULL : refuse(text);

	for (size_t i = 0; i < words.count && !error; i++)
		error = add_key(words.items[i], keys);
	arena_free(&arena);
	return error;
}

unsigned sort_keys_fields(unsigned keys)
{
	unsigned fields = 0;

	for (unsigned key = 0; key < KEY_COUNT; key++)
		if (keys & BIT(key))
			fields |= sort_keys[key].fields;
	return fields;
}

const char *field_name(enum field field)
{
	static const char *const names[FIELD_COUNT] = {
		[FIELD_COMM] = "comm",
		[FIELD_PID] = "pid",
		[FIELD_TID] = "tid",
		[FIELD_CPU] = "cpu",
		[FIELD_CORE_TYPE] = "core_type",
		[FIELD_PC] = "pc",
		[FIELD_CARD] = "card",
		[FIELD_SYMBOL] = "symbol",
		[FIELD_SYMBOL_ADDRESS] = "symbol_address",
		[FIELD_SYMBOLS] = "symbols",
		[FIELD_MODULE] = "module",
		[FIELD_PATH] = "path",
		[FIELD_BUILD_ID] = "build_id",
		[FIELD_FILE] = "file",
		[FIELD_LINE] = "line",
		[FIELD_OUTER_FILE] = "outer_file",
		[FIELD_OUTER_LINE] = "outer_line",
		[FIELD_DATA_CARD] = "data_card",
		[FIELD_DATA_SYMBOLS] = "data_symbols",
		[FIELD_DATA_MODULE] = "data_module",
	};

	return names[field];
}
