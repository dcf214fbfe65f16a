/* What a histogram can be keyed by, and the fields that each key gives its rows. */
#pragma once

#include "base/text.h"
#include "profile/profile.h"

/* Each is a `struct sort_key` named sort_key_NAME, in a file of lib/profile/keys/. */
#define SORT_KEYS(ROW)                                                                             \
	ROW(KEY_PC, pc)                                                                            \
	ROW(KEY_FUNCTION, function)                                                                \
	ROW(KEY_SYMBOL, symbol)                                                                    \
	ROW(KEY_LINE, line)                                                                        \
	ROW(KEY_FILE, file)                                                                        \
	ROW(KEY_MODULE, module)                                                                    \
	ROW(KEY_COMM, comm)                                                                        \
	ROW(KEY_PID, pid)                                                                          \
	ROW(KEY_TID, tid)                                                                          \
	ROW(KEY_CPU, cpu)                                                                          \
	ROW(KEY_CORE_TYPE, core_type)                                                              \
	ROW(KEY_CARD, card)                                                                        \
	ROW(KEY_DATA_CARD, data_card)                                                              \
	ROW(KEY_TRACE, trace)                                                                      \
	ROW(KEY_STATE, state)                                                                      \
	ROW(KEY_WAIT, wait)                                                                        \
	ROW(KEY_WAKER, waker)                                                                      \
	ROW(KEY_TIME, time)

#define KEY_ID(id, name) id,
enum sort_key_id {
	SORT_KEYS(KEY_ID) KEY_COUNT
};

/* Those that several keys share, in the order of JSON members and CSV columns. */
enum field {
	FIELD_COMM,
	FIELD_PID,
	FIELD_TID,
	FIELD_CPU,
	FIELD_CORE_TYPE,
	FIELD_PC,
	FIELD_CARD,
	FIELD_FUNCTION,
	FIELD_INLINED,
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

#define MODULE_FIELDS (BIT(FIELD_MODULE) | BIT(FIELD_PATH) | BIT(FIELD_BUILD_ID))

struct value {
	enum {
		VALUE_UNKNOWN,
		VALUE_TEXT,
		VALUE_NUMBER,
		VALUE_ADDRESS, /* in `number` */

		VALUE_LIST,
	} kind;
	union {
		const char *text; /* lasts as long as the recording */
		uint64_t number;
		const struct string_list *list;
	};
};

/* Samples share a row if they agree in this for every key. */
struct key_part {
	uint64_t major, minor;
};

/* What a key may depend on beside the samples. */
struct key_context {
	const struct profile *profile;
	uint64_t card_size;
};

/* A place in the code: a location, and one of the frames there, counted from the innermost. */
struct code_place {
	uint32_t location, inline_level;
};

struct sort_key {
	const char *name, *perf_name;
	unsigned fields;

	/* It has one of these. By the second, callers have their own rows in inclusive views. */
	struct key_part (*of_tally)(const struct key_context *context, const struct tally *tally);
	struct key_part (*of_place)(const struct key_context *context, struct code_place place);
	bool tells_frames_apart; /* inlined ones; a key by pc then decides alone */

	/* A column of its own, if `value` is set. It gets one of the row's samples. */
	const char *member, *title; /* in JSON and CSV; in text */
	struct value (*value)(const struct key_context *context, const struct tally *tally);
	struct short_text (*format_number)(uint64_t number); /* for text; may be NULL */
	bool leads_order; /* rows go by its value first, and then by weight */
};

#define KEY_DECLARATION(id, name) extern const struct sort_key sort_key_##name;
SORT_KEYS(KEY_DECLARATION)

const struct sort_key *sort_key(enum sort_key_id id);

/* The first address of a location's card. */
uint64_t key_card(const struct key_context *context, uint32_t location);

/* Adds the keys of a list such as "comm,sym" to a set. */
struct error *sort_keys_parse(const char *text, unsigned *keys);

/* The fields that rows by these keys have. */
unsigned sort_keys_fields(unsigned keys);

/* Whether one of them leads the order. */
bool sort_keys_lead(unsigned keys);

/* As in JSON and CSV. */
const char *field_name(enum field field);
