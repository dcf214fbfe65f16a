/* What the samples of one thread refer to: in this format, each thread has tables of its own. */
#pragma once

#include "output/json.h"
#include "profile/profile.h"

/* Indexes into the profile's list of them. */
enum firefox_category {
	CATEGORY_OTHER,
	CATEGORY_PROGRAM,
	CATEGORY_LIBRARY,
	CATEGORY_KERNEL,
	CATEGORY_JIT,
	CATEGORY_RUNNABLE,
	CATEGORY_BLOCKED,
	CATEGORY_COUNT
};

struct firefox_tables;

struct firefox_tables *firefox_tables_create(struct profile *profile);

/* Each gives an index. `text` must outlive the tables. */
uint32_t firefox_add_string(struct firefox_tables *tables, const char *text);
uint32_t firefox_add_stack(struct firefox_tables *tables, const struct sample *sample);

/* As members of the thread. Nothing may be added afterwards. */
void firefox_write_tables(struct json *json, const struct firefox_tables *tables);

void firefox_tables_destroy(struct firefox_tables *tables);
DEFINE_AUTO(firefox_tables)

/* A table is an object of equally long arrays. `put` writes the value of row `i`. */
#define FIREFOX_COLUMN(json, key, count, put)                                                      \
	do {                                                                                       \
		json_begin_array(json, key);                                                       \
		for (uint32_t i = 0; i < (count); i++)                                             \
			(put);                                                                     \
		json_end_array(json);                                                              \
	} while (0)

void firefox_begin_table(struct json *json, const char *key, size_t count);

/* A column whose rows are all `value`, or null if that is FIREFOX_NULL. */
void firefox_put_constant(struct json *json, const char *key, size_t count, int64_t value);
#define FIREFOX_NULL INT64_MIN
