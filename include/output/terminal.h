/* Standard output for people: its size, colour and pager, which only a terminal gets. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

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
	struct pager *pager;
};

/* With `paged`, output that outgrows a terminal's screen goes to $PAGER, or else to less. */
void terminal_open(struct terminal *terminal, bool paged);

/* Waits for the pager. Errors of standard output itself are left in that stream. */
struct error *terminal_close(struct terminal *terminal);

/* Sets the style of what follows, until STYLE_PLAIN. */
void terminal_style(const struct terminal *terminal, enum style style);

/* The style that draws the eye to a share of the samples. */
enum style style_of_percent(double percent);

/* Ends a line with anyone's text, escaped and wrapped at spaces. Later lines are indented. */
PRINTF_LIKE(3)
void terminal_paragraph(const struct terminal *terminal, enum style style, const char *format, ...);
