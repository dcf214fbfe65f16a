/* The parts of a text report. */
#pragma once

#include "lib/output/text/table.h"
#include "output/report.h"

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
