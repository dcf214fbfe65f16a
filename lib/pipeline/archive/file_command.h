/* Runs the user's shell text with files' paths as arguments, never as text. */
#pragma once

#include <sys/types.h>

#include "base/array.h"

/* One process runs it for each path in turn. */
struct error *file_command_start(const char *command, const struct string_list *paths, pid_t *pid);

/* False while it runs. Then `*status` is 0, that of a run that failed, or 128+N for signal N. */
bool file_command_has_ended(pid_t pid, int *status);
