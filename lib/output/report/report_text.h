/* The parts of a text report. */
#pragma once

#include "lib/output/text/table.h"
#include "output/report.h"

/* Each gives the lines that it takes. With one event, the section's head has the run too. */
unsigned print_run(const struct terminal *terminal, const struct report *report);
unsigned print_section_head(const struct terminal *terminal, const struct report *report,
			    const struct report_section *section);

/* The first `count` rows of an inclusive histogram by function, as the overview has them. */
void print_functions(const struct terminal *terminal, const struct histogram *histogram,
		     size_t count);

/* The overview of `wall-clock`, in about `lines` lines. */
void print_threads(const struct terminal *terminal, const struct report *report, uint32_t event,
		   size_t lines);

/* A weight as a share of what the filters kept; an empty cell if that is all. */
void add_kept_share(struct table *table, const struct profile *profile, uint32_t event,
		    uint64_t weight);
#define KEPT_TITLE "Of kept"

/* The columns that a histogram has from other events, and a row's cells in them. */
void add_side_columns(struct table *table, const struct histogram *histogram);
void add_side_cells(struct table *table, const struct histogram *histogram, const struct row *row);

void print_whole_metrics(const struct terminal *terminal, const struct sampled_metrics *metrics);

/* The first `count` rows as a table. */
void print_histogram(const struct terminal *terminal, const struct histogram *histogram,
		     size_t count);

void print_tree(const struct terminal *terminal, const struct report *report,
		const struct report_section *section);

/* The cards of a histogram that is in address order. */
void print_heat(const struct terminal *terminal, const struct histogram *histogram);

/* What to call each module: its name, and more where sampled modules share one. */
struct module_labels {
	const char **by_module;
	struct arena arena;
};

struct module_labels module_labels_create(const struct profile *profile);
void module_labels_free(struct module_labels *labels);
#define AUTO_MODULE_LABELS __attribute__((cleanup(module_labels_free)))
