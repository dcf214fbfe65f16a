/* The ELF files below the --debug-dir folders, listed once. A zeroed catalog is unread. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "model/module.h"

struct catalog_entry {
	const char *path;
	enum arch_id arch; /* ARCH_UNKNOWN for a file that starts like ELF but cannot be read */
	struct build_id build_id;
};

struct catalog {
	ARRAY(struct catalog_entry) entries; /* in the order of the folders, then by name */
	struct arena paths;
	bool is_read;
};

/* Does nothing the second time. */
void catalog_read(struct catalog *catalog, const struct string_list *folders);

void catalog_free(struct catalog *catalog);
