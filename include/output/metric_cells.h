/* Metrics in tables for people. */
#pragma once

#include "output/terminal.h"
#include "profile/sampled_metrics.h"

struct table;

/* "12.3%" or "0.57"; "-" for NaN. */
struct short_text format_metric(const struct metric_kind *kind, double value);

void add_metric_columns(struct table *table, const struct sampled_metrics *metrics);
void add_metric_cells(struct table *table, const struct sampled_metrics *metrics,
		      const struct row *row);

/* What the columns' headings mean. */
void print_metric_legend(const struct terminal *terminal, const struct metric_kind *const *kinds,
			 size_t count);
