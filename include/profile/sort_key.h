/* What a histogram can be keyed by, and the fields that each key gives its rows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

enum sort_key {
	KEY_PC,
	KEY_SYMBOL,
	KEY_LINE,
	KEY_FILE,
	KEY_MODULE,
	KEY_COMM,
	KEY_PID,
	KEY_TID,
	KEY_CPU,
	KEY_CORE_TYPE,
	KEY_CARD,
	KEY_DATA_CARD,
	KEY_COUNT
};

/* In the order of JSON members and CSV columns. */
enum field {
	FIELD_COMM,
	FIELD_PID,
	FIELD_TID,
	FIELD_CPU,
	FIELD_CORE_TYPE,
	FIELD_PC,
	FIELD_CARD,
	FIELD_SYMBOL,
	FIELD_SYMBOL_ADDRESS,
	FIELD_SYMBOLS, /* the sampled functions in a card */
	FIELD_MODULE,
	FIELD_PATH,
	FIELD_BUILD_ID,
	FIELD_FILE,
	FIELD_LINE,
	FIELD_OUTER_FILE,
	FIELD_OUTER_LINE,
	FIELD_DATA_CARD,
	FIELD_DATA_SYMBOLS, /* the sampled variables in a data card */
	FIELD_DATA_MODULE,
	FIELD_COUNT
};

/* Sets of keys and of fields are masks of these. */
#define BIT(index) (1U << (index))

/* Adds the keys of a list such as "comm,sym" to a set. */
struct error *sort_keys_parse(const char *text, unsigned *keys);

/* The fields that rows by these keys have. */
unsigned sort_keys_fields(unsigned keys);

/* As in JSON and CSV. */
const char *field_name(enum field field);
