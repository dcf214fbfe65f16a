/* An event that was asked for: from its text to the kernel's numbers. */
#pragma once

#include "base/parse.h"
#include "events/count_status.h"
#include "events/pmu.h"
#include "events/sampling.h"

#define MODIFIER_ADVICE "use :u, :k, :p to :ppp, or :P, or :S on a group"

/* The event on one PMU. */
struct encoding {
	const struct pmu *pmu; /* NULL for one that any CPU has */
	uint32_t type;
	uint64_t config[CONFIG_WORDS];
	unsigned precise;
	bool excludes_guest; /* Apple's PMU insists on it, and others refuse it */
};

static inline bool encoding_is_uncore(const struct encoding *encoding)
{
	return encoding->pmu && encoding->pmu->is_uncore;
}

struct term {
	const char *key, *value; /* `value` is NULL without "=" */
};

/* What an event gives to `wall-clock`. Those after the first are no events of the recording. */
enum wall_part {
	WALL_NONE,
	WALL_SAMPLES,
	WALL_DEPARTURES,
	WALL_WAKINGS
};

struct selector {
	/* From selectors_parse(). */
	const char *name; /* as typed */
	const char *head; /* the name, code or PMU before any terms and modifiers */
	const struct term *terms;
	size_t term_count;
	bool user, kernel; /* neither means both, as far as is permitted */
	unsigned precise;
	bool most_precise;
	bool reads_group; /* :S: only the group's first event samples, and reads the others */
	bool is_member;	  /* of a group, and not its first */
	uint64_t period, frequency;
	size_t group;	     /* index of the first event in its braces, else its own */
	bool is_for_metrics; /* it was chosen for -M */
	enum wall_part wall_part;
	bool reports_switches;

	/* From selector_resolve(). */
	const char *canonical;
	struct encoding *encodings; /* one for each PMU; the first can always be read */
	size_t encoding_count;
	bool names_pmu;
	const char *unit; /* of the count times `scale`; NULL if sysfs gives neither */
	double scale;
	const char *fields;    /* a tracepoint's format, as tracefs has it */
	bool misses_core_type; /* it counts on some of the cores only */

	/* From there, and from probe_selector(). */
	enum count_status status;
	const char *reason;
	bool narrowed;
};

struct selectors {
	struct selector *items;
	size_t count, capacity;
};

/* Appends the events of one value of -e, with their text in `arena`. It checks only the syntax. */
struct error *selectors_parse(const char *text, struct arena *arena, struct selectors *selectors);

/* A wrong name is an error. An event that this core is known to lack only gets a status. */
struct error *selector_resolve(struct selector *selector, struct pmus *pmus);

/* Why `name` is unknown, with the nearest known one. */
struct error *unknown_event_error(struct pmus *pmus, const char *name);

static inline bool selector_is_helper(const struct selector *selector)
{
	return selector->wall_part > WALL_SAMPLES;
}

enum event_scope selector_scope(const struct selector *selector);
bool selector_is_clock(const struct selector *selector);
bool selector_is_page_fault(const struct selector *selector);
bool selector_is_kernel_only(const struct selector *selector);

/* It takes one of a PMU's counters. */
bool selector_is_hardware(const struct selector *selector);

/* It is counted by the cores' own PMUs. */
bool selector_is_on_core(const struct selector *selector);

/* An event of the whole machine can be on several PMUs that one CPU reads. NULL past the last. */
const struct encoding *selector_nth_encoding(const struct selector *selector, uint32_t cpu,
					     size_t nth);

/* NULL if it cannot count on that CPU. With NO_CPU, its first. */
const struct encoding *selector_encoding(const struct selector *selector, uint32_t cpu);
