/* The members of a JSON row, which are also the columns of CSV. */
#pragma once

#include "base/limits.h"
#include "profile/report.h"
#include "profile/sampled_metrics.h"

struct datum {
	const char *name;
	enum {
		DATUM_VALUE,
		DATUM_PERCENT,
		DATUM_FLAG
	} kind;
	struct value value;
	double percent;
	bool flag;
};

struct data {
	struct datum items[KEY_COUNT + FIELD_COUNT + 8 + MOST_METRICS + MOST_TRACE_KEYS +
			   2 * LIMIT_EVENTS];
	size_t count;
};

#define PERCENT_DECIMALS 4

/* Without a row, only the names are of use. */
void data_of_row(const struct histogram *histogram, const struct row *row, struct data *data);
void data_of_node(const struct report *report, const struct report_section *section, uint32_t index,
		  struct data *data);
