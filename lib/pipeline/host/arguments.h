/* A running program's arguments. */
#pragma once

#include <stdint.h>

/*
 * As one would type them, for the caller to free. NULL if the process has gone, or is no longer
 * called `comm`: they would then be another program's.
 */
char *arguments_read(uint32_t pid, const char *comm);
