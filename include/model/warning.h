/* What was lost, hidden or substituted. Scripts depend on the codes. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

#define WARNING_EVENT_FALLBACK "event-fallback"
#define WARNING_USER_ONLY "user-only"
#define WARNING_MULTIPLEXED "multiplexed"
#define WARNING_LOST_SAMPLES "lost-samples"
#define WARNING_THROTTLED "throttled"
#define WARNING_RATE_LIMITED "rate-limited"
#define WARNING_LOW_COVERAGE "low-coverage"
#define WARNING_FEW_SAMPLES "few-samples"
#define WARNING_NO_DATA_ADDRESS "no-data-address"
#define WARNING_MISSING_SYMBOLS "missing-symbols"
#define WARNING_BINARY_CHANGED "binary-changed"
#define WARNING_TRUNCATED_STACKS "truncated-stacks"
#define WARNING_DAMAGED_RECORDING "damaged-recording"
#define WARNING_SINGLE_RUN "single-run"

struct warning {
	char *code;
	char *message; /* the fact, then the remedy; not escaped */
};

/* A zeroed list is empty. */
struct warnings {
	struct warning *items;
	size_t count, capacity;
};

/* The same code and message are kept once. */
PRINTF_LIKE(3)
void warnings_add(struct warnings *warnings, const char *code, const char *format, ...);

bool warnings_have(const struct warnings *warnings, const char *code);
void warnings_free(struct warnings *warnings);
