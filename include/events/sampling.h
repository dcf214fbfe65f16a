/* How to sample. Zero is the default of every field. */
#pragma once

#include "model/recording.h"

#define DEFAULT_FREQUENCY 999
#define FREQUENCY_MAX UINT64_MAX /* as fast as the kernel allows */

struct sampling_options {
	uint64_t frequency, period; /* at most one; for events that name neither */
	enum call_graph call_graph;
	uint32_t stack_copy_size;
	uint64_t ring_pages, ring_bytes; /* at most one; rounded up to a power of two */
	bool data_addresses;
	bool redacts; /* none of the target's text or memory is stored */
	bool wall;    /* the first event is `wall-clock` */
};
