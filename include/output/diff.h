/* A diff as text, JSON or CSV. Past an event's first `top` rows, only failed ones are shown. */
#pragma once

#include "output/terminal.h"
#include "profile/diff.h"

void diff_print_text(const struct diff *diff, uint64_t top, const struct terminal *terminal);
void diff_write_json(const struct diff *diff, uint64_t top, FILE *out);

/* Holds neither the warnings nor the verdict. */
void diff_write_csv(const struct diff *diff, uint64_t top, FILE *out);

/* Says so if rates are compared. */
void diff_print_rates(const struct diff *diff, const struct terminal *terminal);

/* The gate's result and its reasons, or without a gate what makes the comparison doubtful. */
void diff_print_verdict(const struct diff *diff, const struct terminal *terminal);

static inline bool diff_shows_row(const struct diff_rows *rows, const struct diff_row *row,
				  uint64_t top)
{
	return (uint64_t)(row - rows->items) < top || row->failed;
}
