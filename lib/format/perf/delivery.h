/* Passes a perf.data's records to the sink, as the rings of a live recorder would give them. */
#pragma once

#include "base/limits.h"
#include "bpf_symbols.h"
#include "deferred.h"
#include "dialect.h"
#include "format/perf_reader.h"

/* Set the first three fields and `deferred.sink`, and zero the rest. */
struct perf_delivery {
	struct perf_description *description;
	uint32_t run;
	struct record_sink sink;

	bool started;
	bool has_unidentified_file;
	bool has_times;			/* in every record; else the file's order is the order */
	uint32_t indexes[LIMIT_EVENTS]; /* into the recording's events */
	uint32_t first_event;
	uint64_t samples, samples_before_round, rounds;
	uint64_t latest_time, latest_time_before_round;
	struct map typed_cpus;
	struct perf_dialect dialect;
	struct deferred_chains deferred;
	struct bpf_symbols bpf;
	/* The same losses, as the rings noted them and as perf read them at the end. */
	uint64_t lost_in_rings[LIMIT_EVENTS], lost_in_total[LIMIT_EVENTS];
};

/* `record` is the one just decoded, from a record of `type`. */
struct error *perf_deliver(struct perf_delivery *delivery, uint32_t type, struct record *record);

/* `body` is that of a record with a deferred chain, and fails if that is malformed. */
struct error *perf_deliver_chain(struct perf_delivery *delivery, struct cursor *body);

/* perf has been round all of its rings once more. */
struct error *perf_deliver_round(struct perf_delivery *delivery);

struct error *perf_deliver_end(struct perf_delivery *delivery);

void perf_delivery_free(struct perf_delivery *delivery);
