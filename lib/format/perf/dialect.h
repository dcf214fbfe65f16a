/* What the records of simpleperf, and of armprof's own export, mean beyond perf's. */
#pragma once

#include "description.h"
#include "lib/format/perf/android/stored_names.h"

struct perf_dialect {
	const struct perf_description *description;
	enum chain_source chain_source;
	bool marks_cut_chains;
	unsigned return_shift; /* what the recorder took from each of the kernel's return addresses
				*/
	ARRAY(uint64_t) chain;
	struct stored_names names;
};

/* Once the description is whole. */
void perf_dialect_init(struct perf_dialect *dialect, struct perf_description *description,
		       enum arch_id arch);

/* Makes the record just decoded mean what a ring's would. It lasts until the next call. */
void perf_dialect_translate(struct perf_dialect *dialect, struct record *record);

void perf_dialect_free(struct perf_dialect *dialect);
