/*
 * What was lost, hidden or substituted. A warning is a kind and its figures, and gets its words
 * only when it is shown. The kinds are in lib/model/warnings/, one file a subject.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/cursor.h"
#include "model/warning_kind.h"

struct figure {
	const char *name;
	const char *text; /* NULL for a number */
	uint64_t number;
};

static inline struct figure figure_of_text(const char *name, const char *text)
{
	return (struct figure){.name = name, .text = text};
}

static inline struct figure figure_of_number(const char *name, uint64_t number)
{
	return (struct figure){.name = name, .number = number};
}

/* The value is a string, which is copied, or an unsigned number. A NULL string counts as 0. */
/* clang-format off */
#define FIGURE(name, value)                                                                        \
	_Generic((value), char *: figure_of_text, const char *: figure_of_text,                    \
		 default: figure_of_number)(#name, value)
/* clang-format on */

/* A share as a figure, in thousandths. */
uint64_t per_mille(double part, double whole);

struct warning {
	const struct warning_kind *kind;
	char *code;
	char *origin; /* which of several inputs it is about, or NULL */
	ARRAY(struct figure) figures;
};

/* A zeroed list is empty. Equal warnings are kept once. */
struct warnings {
	struct warning *items;
	size_t count, capacity;
};

#define FIGURES(...) ((const struct figure[]){__VA_ARGS__, {0}})

/* WARN(list, samples_lost, FIGURE(event, name), FIGURE(lost, count)) */
#define WARN(warnings, kind, ...)                                                                  \
	warnings_raise(warnings, KIND_OF_WARNING(kind), FIGURES({0}, ##__VA_ARGS__) + 1)

/* For a kind that is chosen at run time. `figures` comes from FIGURES(). */
void warnings_raise(struct warnings *warnings, const struct warning_kind *kind,
		    const struct figure *figures);

/* For a warning that arrives already worded: from a 1.0 recording, or from stat's JSON. */
void warnings_add_prose(struct warnings *warnings, const char *code, const char *text);

/* `origin`, unless NULL, replaces the warning's own. */
void warnings_add_copy(struct warnings *warnings, const struct warning *warning,
		       const char *origin);
void warnings_add_all(struct warnings *warnings, const struct warnings *others);

bool warnings_have(const struct warnings *warnings, const char *code);
bool warnings_contain(const struct warnings *warnings, const struct warning *warning);

/* The first of a kind, as KIND_OF_WARNING() gives it, or NULL. */
const struct warning *warnings_find(const struct warnings *warnings,
				    const struct warning_kind *kind);

/* Removes those that are in `outdated`. */
void warnings_withdraw(struct warnings *warnings, const struct warnings *outdated);

void warnings_keep_latest(struct warnings *warnings, size_t most_of_a_kind);
void warnings_free(struct warnings *warnings);

/* A figure that the warning lacks is 0. */
struct figure warning_figure(const struct warning *warning, const char *name);

/* The fact and the remedy; the fact alone, in a few words. Not escaped. The caller frees them. */
char *warning_text(const struct warning *warning);
char *warning_brief(const struct warning *warning);

/* Whether the figures still mean what they seem to. */
bool warning_is_routine(const struct warning *warning);

/* As recordings store one. A kind that this version lacks keeps its code and lists its figures. */
void warning_encode(const struct warning *warning, struct buffer *out);
void warning_decode(struct cursor *in, struct warnings *warnings);
