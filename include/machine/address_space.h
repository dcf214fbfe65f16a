/* Keeps and searches a process's mappings. */
#pragma once

#include "model/mapping.h"

/* Replaces whatever the range held. */
void address_space_map(struct address_space *space, const struct mapping *mapping);

/* NULL where nothing is mapped. */
const struct mapping *address_space_find(const struct address_space *space, uint64_t runtime_addr);

/* The last mapping that ends at or below the address, or NULL. */
const struct mapping *address_space_find_below(const struct address_space *space,
					       uint64_t runtime_addr);

void address_space_free(struct address_space *space);
