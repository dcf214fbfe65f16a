/* The kernel's records and event descriptions, as armprof writes them. */
#pragma once

#include "base/buffer.h"
#include "format/perf_writer.h"
#include "lib/format/perf/file.h"

#define PERF_WRITTEN_ATTR_SIZE 112 /* as of Linux 4.1 */

/* Ids start at 1, since perf gives 0 to the records that it makes up. */
static inline uint64_t perf_written_id(uint32_t event)
{
	return (uint64_t)event + 1;
}

/* Returns where the record starts, for perf_end_record(), which fills in its size. */
size_t perf_begin_record(struct buffer *out, uint32_t type, uint16_t misc);
void perf_end_record(struct buffer *out, size_t start);

/* Terminated, padded to eight bytes, and cut at PATH_MAX. */
void perf_put_text(struct buffer *out, const char *text);

/* Zeroes follow it, up to ABI_BUILD_ID_SIZE. */
void perf_put_build_id(struct buffer *out, const struct build_id *id);

void perf_encode_attr(const struct perf_summary *summary, const struct event *event,
		      struct buffer *out);
void perf_encode_record(const struct perf_summary *summary, const struct record *record,
			struct buffer *out);

bool perf_chain_is_cut(const struct raw_sample *sample);

/* The record that names the end of cut chains, and the one that tells of a damaged recording. */
void perf_encode_cut_mark(const struct perf_summary *summary, uint64_t time, struct buffer *out);
void perf_encode_damage(const struct perf_summary *summary, struct buffer *out);
