/* Finds out whether events can be opened, and if not why, by trying them on this process. */
#pragma once

#include "events/perf_open.h"

struct probe {
	const struct kernel *kernel;
	struct pmus *pmus;
	const struct sampling_options *sampling; /* NULL to count only */
	const struct id_list *cpus;		 /* that may be used */
	bool whole_cpus;
	bool inherits; /* later threads and children get the events too */
};

/*
 * Narrows the event to what is permitted, settles its precision and drops the core types that lack
 * it. One that cannot be opened gets a status and a reason; only a shortage is an error.
 */
struct error *probe_selector(const struct probe *probe, struct selector *selector);

/* Fails if the usable ones of these events cannot be on a PMU together. */
struct error *probe_group(const struct probe *probe, const struct selector *members, size_t count);
