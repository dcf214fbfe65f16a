/* The two kinds of host. What they are given must outlive them. */
#pragma once

#include "machine/host.h"
#include "symbolize/namer.h"

struct live_host_options {
	struct namer *namer;
	uint64_t clock_offset; /* added to a record's time, gives the time since 1970; or 0 */
	bool reads_arguments;  /* only where every process descends from a started command */
};

struct host *live_host_create(struct recording *recording, struct object_store *store,
			      const struct live_host_options *options);

struct host *recorded_host_create(struct recording *recording, struct object_store *store);
