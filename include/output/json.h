/* Writes JSON. `key` is NULL inside an array and for the outermost value. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "model/warning.h"

struct json {
	FILE *out;
	unsigned indented_depth; /* containers this deep or deeper stay on one line */
	bool is_dense;		 /* no space after a comma */
	/* The rest starts as zero. */
	unsigned depth;
	bool after_value;
};

/* Closing the outermost container ends the line. */
void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* NULL gives null, and invalid UTF-8 gives \xNN as text. */
void json_string(struct json *json, const char *key, const char *text);
void json_unsigned(struct json *json, const char *key, uint64_t value);
void json_signed(struct json *json, const char *key, int64_t value);

/* With at most `decimals` and at least one; null if it is not finite. */
void json_number(struct json *json, const char *key, double value, int decimals);

/* A string such as "0x1044c". */
void json_address(struct json *json, const char *key, uint64_t address);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);

/* The "warnings" member. */
void json_warnings(struct json *json, const struct warnings *warnings);
