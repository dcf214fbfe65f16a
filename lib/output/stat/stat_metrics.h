/* The metrics of `stat -M`, for people. */
#pragma once

#include "output/stat.h"

#define VALUE_WIDTH 18

/* The time, CPU or thread that starts a row. */
void stat_print_place(FILE *out, const struct stat_report *report, const struct count *count);

void stat_print_metrics(FILE *out, const struct stat_report *report);

/* One sentence on the largest cost, and the command to run next; or NULL. The caller frees it. */
char *stat_verdict(const struct stat_report *report);
char *stat_next_command(const struct stat_report *report);
