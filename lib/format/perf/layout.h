/* Where the fields of one event's records lie. */
#pragma once

#include "abi.h"
#include "base/array.h"
#include "format/perf_record.h"

/* Has no padding, so that memcmp() compares two. */
struct perf_layout {
	uint64_t sample_type, read_format, branch_sample_type, register_mask;
	uint64_t fixed_period;
	uint32_t event;
	uint16_t has_trailer; /* sample_id_all */
	uint8_t is_inherited, tells_next_period;
};

/* What a decoded sample points to, aligned and in the host's byte order. */
struct perf_sample_storage {
	uint64_t registers[64];
	uint64_t addresses[ABI_RECORD_MAX_SIZE / sizeof(uint64_t)];
	ARRAY(struct perf_counter) counters; /* without their events */
	uint64_t counter_id; /* PERF_SAMPLE_STREAM_ID: each inherited copy has its own */
	struct perf_details details;
};

/* `body` follows the record's header, and fails if the sample is malformed. */
void perf_sample_decode(const struct perf_layout *layout, uint16_t misc, struct cursor *body,
			struct perf_sample_storage *storage, struct record *record);
