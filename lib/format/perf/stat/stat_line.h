/* One line of what `perf stat` prints. */
#pragma once

#include "base/parse.h"

struct stat_line {
	const char *place; /* all that tells it from other lines of the event: time, CPU, thread */
	const char *count, *unit, *event;
	const char *pmu;		  /* may be NULL */
	const char *running_ns, *percent; /* likewise */
};

/* False if it holds no count. The strings are in `arena`. */
bool stat_line_parse(const char *text, struct arena *arena, struct stat_line *line);

/* The "(66.7%)" that ends a line of text, as a number; or NULL. */
const char *stat_line_percent(const char *text, struct arena *arena);

/* As any locale writes one; NaN for "<not counted>" and the like. */
double stat_number(const char *text);
