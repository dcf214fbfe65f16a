/* Writes RFC 4180 CSV. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

struct csv {
	FILE *out;
	bool in_row;
};

/* Anyone's text: quoted as needed, and never a spreadsheet formula. NULL is an empty field. */
void csv_text(struct csv *csv, const char *text);

/* A number or an address. */
PRINTF_LIKE(2) void csv_number(struct csv *csv, const char *format, ...);

void csv_end_row(struct csv *csv);
