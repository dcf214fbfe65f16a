/* The machine's processes, as /proc shows them. */
#pragma once

#include "base/parse.h"

struct process_entry {
	uint32_t pid, parent;
	char name[16];
};

/* Sorted by parent. */
struct process_list {
	struct process_entry *items;
	size_t count, capacity;
};

/* All that are alive, but this one. What this one has started is therefore nobody's descendant. */
void process_list_read(struct process_list *list);

void process_list_children(const struct process_list *list, uint32_t parent,
			   struct id_list *children);

/* Appends those with that name, that program's file name, or that program's path. */
void process_list_named(const struct process_list *list, const char *name, struct id_list *pids);
