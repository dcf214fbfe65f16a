/* Standard output for people: its size, colour and pager, which only a terminal gets. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "model/warning.h"

enum style {
	STYLE_PLAIN,
	STYLE_HEADING,
	STYLE_FAINT,
	STYLE_HOT,
	STYLE_WARM,
	STYLE_GOOD,
	STYLE_WARNING,
};

struct terminal {
	FILE *out;
	bool is_terminal, colour;
	unsigned width, height; /* 80 by 24 unless a terminal says otherwise */
	unsigned table_width;	/* in a pipe; 0 for no limit */
	bool verbose;		/* every warning in full */
	struct pager *pager;
};

/* With `paged`, output that outgrows a terminal's screen goes to $PAGER, or else to less. */
void terminal_open(struct terminal *terminal, bool paged);

/* Waits for the pager. Errors of standard output itself are left in that stream. */
struct error *terminal_close(struct terminal *terminal);

/* Sets the style of what follows, until STYLE_PLAIN. */
void terminal_style(const struct terminal *terminal, enum style style);

/* Prints text that is safe as it is, in a style. */
void terminal_put(const struct terminal *terminal, enum style style, const char *text);

/* The style that draws the eye to a share of the samples. */
enum style style_of_percent(double percent);

/*
 * Prints anyone's text, escaped and wrapped at spaces, and returns the number of lines. With
 * `terminal->out` NULL it only counts them.
 */
PRINTF_LIKE(3)
unsigned terminal_paragraph(const struct terminal *terminal, enum style style, const char *format,
			    ...);

/*
 * A paragraph for each warning that is not routine. Past `most_lines` the last ones share a line.
 * Returns the number of lines.
 */
unsigned terminal_warnings(const struct terminal *terminal, const struct warnings *warnings,
			   unsigned most_lines);

/* The routine ones in one line, which starts with `prefix`; returns 1, or 0 if there is none. */
unsigned terminal_notes(const struct terminal *terminal, const char *prefix,
			const struct warnings *warnings);
