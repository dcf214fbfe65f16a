#include "profile/sort_key.h"

#include "base/buffer.h"
#include "base/parse.h"

#define KEY_ROW(id, name) [id] = &sort_key_##name,
static const struct sort_key *const sort_keys[KEY_COUNT] = {SORT_KEYS(KEY_ROW)};

const struct sort_key *sort_key(enum sort_key_id id)
{
	return sort_keys[id];
}

static struct error *refuse(const char *word)
{
	AUTO_BUFFER struct buffer names = {0};

	for (size_t key = 0; key < KEY_COUNT; key++)
		buffer_printf(&names, "%s%s", key ? ", " : "", sort_keys[key]->name);
	return error_new("'%s' is not a sort key; choose from: %s", word, buffer_text(&names));
}

static struct error *add_key(const char *word, unsigned *keys)
{
	for (unsigned key = 0; key < KEY_COUNT; key++) {
		if (names_match(word, sort_keys[key]->name) ||
		    (sort_keys[key]->perf_name && names_match(word, sort_keys[key]->perf_name))) {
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
			fields |= sort_keys[key]->fields;
	return fields;
}

bool sort_keys_lead(unsigned keys)
{
	for (unsigned key = 0; key < KEY_COUNT; key++)
		if ((keys & BIT(key)) && sort_keys[key]->leads_order)
			return true;
	return false;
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
		[FIELD_FUNCTION] = "function",
		[FIELD_INLINED] = "inlined",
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
