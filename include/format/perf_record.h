/* The kernel's perf_event records, as rings and perf.data hold them. */
#pragma once

#include <linux/perf_event.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "model/record.h"

/* Knows each event's layout, and which event a record belongs to. */
struct perf_decoder;

struct perf_decoder *perf_decoder_create(bool big_endian);

/* Records with this sample id have the layout of `attr` and belong to `event`. */
struct error *perf_decoder_add(struct perf_decoder *decoder, const struct perf_event_attr *attr,
			       uint64_t id, uint32_t event);

/*
 * Decodes one whole record, header included. `*record` borrows from `bytes` and from the decoder
 * until the next call, so record_clone() it to keep it; it is NULL for a kind that is of no use.
 * A sample without a period gets the fixed one. Only the filled part of a stack copy is read.
 */
struct error *perf_decode(struct perf_decoder *decoder, const void *bytes, size_t size,
			  struct record **record);

void perf_decoder_destroy(struct perf_decoder *decoder);
DEFINE_AUTO(perf_decoder)
