/* Values as people type them. An error quotes the text and says what was expected. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"

struct id_list {
	uint32_t *items;
	size_t count, capacity;
};

/* 31, 0x1F, 2k or 1.5M, in powers of 1000, from `min` to `max`. */
struct error *parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count);

/* 512, 32k, 8KiB or 1.5M, in powers of 1024. */
struct error *parse_size(const char *text, uint64_t min, uint64_t max, uint64_t *bytes);

/* 250ms, 1.5s, 2m or 1m30s, and also ns, us, h and d. A bare number counts in `bare_unit_ns`. */
struct error *parse_duration(const char *text, uint64_t bare_unit_ns, uint64_t *ns);

/* At most one is not 0. */
struct time_or_size {
	uint64_t ns, bytes;
};

static inline bool time_or_size_is_set(const struct time_or_size *amount)
{
	return amount->ns || amount->bytes;
}

/* Either, with its unit: 5m is a time and 5M a size. */
struct error *parse_time_or_size(const char *text, struct time_or_size *amount);

/* 5, 0.5 or 5%, from 0 to `max`. */
struct error *parse_percent(const char *text, double max, double *percent);

/* Appends "1,2 3" or "0-3,6", then sorts the list and removes repeats. */
struct error *parse_id_list(const char *text, uint32_t max, struct id_list *ids);

/* Appends the non-empty pieces between any of `separators`, trimmed, with their text in `arena`. */
void parse_words(const char *text, const char *separators, struct arena *arena,
		 struct string_list *words);

/* A letter as names are compared: in lower case, with - for _. */
char name_letter(char character);

bool names_match(const char *a, const char *b);

bool id_list_has(const struct id_list *ids, uint32_t id);
