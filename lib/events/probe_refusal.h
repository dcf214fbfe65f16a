/* What the steps of probing share. */
#pragma once

#include <errno.h>

#include "events/probe.h"

/* Stand beside the kernel's codes, for an event that opens but does not work. */
enum {
	REFUSAL_COUNTS_NOTHING = -1,
	REFUSAL_NEVER_INTERRUPTS = -2,
	REFUSAL_IGNORES_PRECISION = -3
};

/* The first usable CPU of the encoding's PMU, or NO_CPU. */
uint32_t probe_first_cpu(const struct probe *probe, const struct encoding *encoding);

/* 0 if it opens, else the errno. */
int probe_try(const struct probe *probe, const struct selector *selector,
	      const struct encoding *encoding, const struct sampling_options *sampling);

PRINTF_LIKE(4)
void probe_refuse(const struct probe *probe, struct selector *selector, enum count_status status,
		  const char *format, ...);
void probe_refuse_for_permission(const struct probe *probe, struct selector *selector,
				 const char *cause);

/* Gives the selector the status and the reason for a code. */
void probe_explain(const struct probe *probe, struct selector *selector, struct encoding encoding,
		   int code);
