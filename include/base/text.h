/* Text from users and targets, and numbers for people. Nothing here depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The length of the well-formed UTF-8 character at `text`, or 0. `code` may be NULL. */
size_t utf8_decode(const char *text, uint32_t *code);

/* A character that a terminal would act on, or that reorders the text around it. */
bool text_is_control(uint32_t code);

/* A copy that is safe on a terminal: controls and invalid bytes as \xNN. The caller frees it. */
char *text_escape(const char *text);

/* Writes what text_escape() gives. */
void text_print(FILE *out, const char *text);

/* Terminal columns that escaped text takes. */
size_t text_width(const char *text);

/* A command line as one would type it, quoted where needed. The caller frees it. */
char *text_join_command(char *const *argv);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* strcmp() with NULL last. */
int text_compare(const char *a, const char *b);

/* Returned by value, so that `format_size(n).text` can stand in a printf() call. */
struct short_text {
	char text[72];
};

struct short_text format_count(uint64_t count);			 /* 1,234,567 */
struct short_text format_size(uint64_t bytes);			 /* 1.2 MiB */
struct short_text format_duration(uint64_t ns);			 /* 1.21 s, 35 ms */
struct short_text format_hex(const uint8_t *bytes, size_t size); /* up to 32 bytes */
