/* A process's mappings at one moment. A zeroed address space is empty. */
#pragma once

#include "model/module.h"

struct mapping {
	uint64_t start, end; /* at run time */
	uint64_t bias;	     /* a run-time address less this is the location's address */
	uint32_t module;
	bool executable;
};

struct address_space {
	struct mapping *items; /* sorted, without overlap */
	size_t count, capacity;
};

/* Replaces whatever the range held. */
void address_space_map(struct address_space *space, const struct mapping *mapping);

/* NULL where nothing is mapped. */
const struct mapping *address_space_find(const struct address_space *space, uint64_t runtime_addr);

void address_space_free(struct address_space *space);
