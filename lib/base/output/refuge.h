/* Keeps a file that has lost its name reachable. Errors say only the cause. */
#pragma once

#include "draft.h"
#include "output_path.h"

/* Whether `name` in `folder` is the file that `fd` has open. */
bool is_named(int fd, int folder, const char *name);

/*
 * A file without a name cannot be given one again, so this copies it to a new draft in `folder`,
 * and makes `fd` that copy's.
 */
struct error *copy_to_draft(int fd, bool locks, int folder, struct draft *draft);

/*
 * Copies the file to the nearest folder above `absolute` that can be written to, under its name
 * and this process's ID. Replaces what `refuge` held.
 */
struct error *refuge_take(int fd, const char *absolute, struct output_path *refuge);

/* Once the file has a better place. */
void refuge_leave(struct output_path *refuge);
