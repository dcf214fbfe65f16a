/* Where a process has its modules. A zeroed address space is empty. */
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
	size_t room_below; /* allocated slots before `items` */
	size_t version;	   /* no space with other mappings has the same, unless it is 0 */
};
