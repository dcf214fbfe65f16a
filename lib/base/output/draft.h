/* A new file under a hidden name, which does not outlive the process unless it is renamed. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

/* Zeroed, there is none. */
struct draft {
	int folder; /* borrowed */
	char name[32];
};

static inline bool draft_exists(const struct draft *draft)
{
	return *draft->name;
}

/* Errors here and below say only the cause. `fd` reads too, and is the caller's. */
struct error *draft_create(struct draft *draft, int folder, mode_t mode, int *fd);

struct error *draft_rename(struct draft *draft, const char *name);
void draft_remove(struct draft *draft);

/* Safe in a signal handler. */
void draft_remove_newest(void);
