/* Where an output's path leads. No step of the way can be another user's choice. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

struct output_path {
	int folder;	/* O_PATH, or -1 */
	char *name;	/* in `folder`; never a symbolic link, and it need not exist */
	int descriptor; /* the one that the path stands for, as /dev/stdout does; else -1 */
	bool via_link;	/* the path's own last part is a link */
};

#define NO_OUTPUT_PATH ((struct output_path){.folder = -1, .descriptor = -1})

/* This user, root, or the user who ran sudo. */
bool owner_is_trusted(uid_t owner);

/* Replaces what `found` held. Errors say only the cause. */
struct error *output_path_find(const char *path, bool make_folders, struct output_path *found);

void output_path_free(struct output_path *path);
