/* The kernel's perf_event records, as rings and perf.data hold them. */
#pragma once

#include <linux/perf_event.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "model/record.h"

/* The kernel's mapping has this name and then a symbol's, whose address is its file offset. */
#define PERF_KERNEL_NAME "[kernel.kallsyms]"

/* Knows each event's layout, and which event a record belongs to. */
struct perf_decoder;

struct perf_decoder *perf_decoder_create(bool big_endian);

/*
 * Records with this sample id have the layout of `attr` and belong to `event`. Fails if records of
 * different events or layouts could not be told apart; PERF_SAMPLE_IDENTIFIER always suffices.
 */
struct error *perf_decoder_add(struct perf_decoder *decoder, const struct perf_event_attr *attr,
			       uint64_t id, uint32_t event);

/*
 * Decodes one whole record, header included. `*record` borrows from `bytes` and from the decoder
 * until the next call, so record_clone() it to keep it; it is NULL for a kind that is of no use.
 * A sample without a period gets the fixed one. Only the filled part of a stack copy is read.
 * A pid or tid that the record lacks is UINT32_MAX. A sample in a virtual machine's guest or in a
 * hypervisor is a kernel sample at address 0, since no mapping here describes its code.
 */
struct error *perf_decode(struct perf_decoder *decoder, const void *bytes, size_t size,
			  struct record **record);

/* One value of PERF_SAMPLE_READ. */
struct perf_counter {
	uint64_t id, value;
	uint64_t gain; /* since the sample before */
	uint32_t event;
};

/* The counters of known id that the last decoded sample read. They last until the next call. */
size_t perf_decoder_counters(const struct perf_decoder *decoder,
			     const struct perf_counter **counters);

/* What the last decoded record said that only a perf.data's reader needs. Each is 0 if absent. */
struct perf_details {
	uint64_t id;	     /* of a sample's event */
	uint64_t cookie;     /* of a sample's deferred user chain */
	uint32_t protection; /* of a mapping */
};

const struct perf_details *perf_decoder_details(const struct perf_decoder *decoder);

void perf_decoder_destroy(struct perf_decoder *decoder);
DEFINE_AUTO(perf_decoder)
