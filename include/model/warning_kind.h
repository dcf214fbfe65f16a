/* The kinds of warning, and their words. */
#pragma once

/* Scripts depend on the codes. Several kinds share each. */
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
#define WARNING_UNCHECKED_BINARIES "unchecked-binaries"
#define WARNING_TRUNCATED_STACKS "truncated-stacks"
#define WARNING_DAMAGED_RECORDING "damaged-recording"
#define WARNING_UNSEEN_WAITS "unseen-waits"
#define WARNING_SINGLE_RUN "single-run"

enum warning_weight {
	ROUTINE, /* a note: shown briefly, beside the others */
	SERIOUS	 /* changes what the figures mean: always shown with its remedy */
};

/*
 * In `brief` and `text`, braces stand for figures:
 *   {name}             a string, or a number as it is
 *   {name:FORM}        count, size, duration, percent or share (of per_mille(), with and without
 *                      a decimal), file (a path's last part), or s ("s" unless it is 1)
 *   {name?THEN|ELSE}   THEN unless the figure is 0; both may hold braces, and |ELSE may be left out
 */
struct warning_kind {
	const char *name; /* recordings store it, and the names of the figures */
	const char *code;
	enum warning_weight weight;
	const char *brief; /* the fact, in some 40 columns */
	const char *text;  /* the fact, then the remedy */
	struct warning_kind *next;
};

#define WARNING_KIND(name, code, weight, brief, text)                                              \
	struct warning_kind warning_kind_##name = {#name, code, weight, brief, text, 0};           \
	__attribute__((constructor)) static void register_##name(void)                             \
	{                                                                                          \
		warning_kind_register(&warning_kind_##name);                                       \
	}                                                                                          \
	extern struct warning_kind warning_kind_##name

/* No header lists the kinds: the linker finds a misspelt one. */
#define KIND_OF_WARNING(name)                                                                      \
	({                                                                                         \
		extern struct warning_kind warning_kind_##name;                                    \
		&warning_kind_##name;                                                              \
	})

void warning_kind_register(struct warning_kind *kind);

/* The first of all kinds; `next` leads to the others. */
const struct warning_kind *warning_kinds(void);
