/* A status line on standard error that shares the terminal with a workload. */
#pragma once

#include <stddef.h>

/* A zeroed line is not shown. */
struct progress_line {
	size_t width;
};

/* Does nothing unless standard error is a terminal that this process may draw on. */
void progress_show(struct progress_line *line, const char *text);

void progress_clear(struct progress_line *line);
