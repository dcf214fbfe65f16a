/* The records that tell of mappings and tasks. Each is false for one that is of no use. */
#pragma once

#include "layout.h"

bool perf_decode_mapping(const struct perf_event_header *header, struct cursor *body,
			 struct record *record, uint32_t *protection);

/* A mapping whose path is the function's name, or empty once it is gone. */
bool perf_decode_kernel_symbol(struct cursor *body, struct record *record);

bool perf_decode_comm(uint16_t misc, struct cursor *body, struct record *record);
bool perf_decode_task(const struct perf_event_header *header, struct cursor *body,
		      struct record *record);
