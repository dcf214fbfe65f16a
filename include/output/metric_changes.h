/* What `diff -M` prints. Each shows the whole and at most `top` functions. */
#pragma once

#include "output/terminal.h"
#include "profile/metric_diff.h"

void metric_changes_print_text(const struct metric_diff *diff, uint64_t top,
			       const struct terminal *terminal);
void metric_changes_write_json(const struct metric_diff *diff, uint64_t top, FILE *out);
void metric_changes_write_csv(const struct metric_diff *diff, uint64_t top, FILE *out);
