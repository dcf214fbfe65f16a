/* What a perf.data says about itself: events, machine and build IDs. */
#pragma once

#include "build_ids.h"
#include "file.h"
#include "format/perf_record.h"
#include "lib/format/perf/android/simpleperf.h"
#include "model/recording.h"

/* Limits on input, well above real use. docs/perf.md lists them. */
#define LIMIT_PERF_SECTION (16U << 20)
#define LIMIT_PERF_IDS (1U << 20)

struct perf_described_event {
	struct perf_event_attr attr; /* only the fields that armprof uses */
	uint16_t max_stack;	     /* of the kernel's chains; 0 if the attr does not say */
	uint64_t first_id;
	const char *name;      /* NULL if the file has none */
	const char *core_type; /* NULL unless other core types have other parts of this event */
	uint32_t first_part;   /* the index of the first of those, or else its own */
};

/* Strings are the recording's. */
struct perf_description {
	struct recording *recording;
	bool big_endian;
	struct perf_decoder *decoder; /* its event numbers index `events` */
	ARRAY(struct perf_described_event) events;
	size_t id_count;
	struct perf_build_ids build_ids;
	const char *version, *machine, *kernel_release, *cpu_name;
	struct string_list arguments;	 /* the recorder's command line */
	uint64_t wall_less_sample_clock; /* 0 if unknown */
	struct map cpu_by_id;		 /* plus 1, for events that count on one CPU */
	struct buffer tracing;		 /* the section that describes tracepoints */
	struct simpleperf_sections simpleperf;
};

bool perf_is_own_export(const struct perf_description *description);
bool perf_is_simpleperf(const struct perf_description *description);

/* It is from simpleperf, which was not asked for the kernel's chains. */
bool perf_simpleperf_unwinds(const struct perf_description *description);

void perf_description_init(struct perf_description *description, struct recording *recording,
			   bool big_endian);
void perf_description_free(struct perf_description *description);

/* Steps over one perf_event_attr of any size, and gives what is used of it. */
struct error *perf_read_attr(struct cursor *cursor, struct perf_described_event *event);

struct error *perf_description_add_event(struct perf_description *description,
					 const struct perf_described_event *event,
					 struct cursor ids);

/* Each takes the body of a record that tells of the events' ids. */
struct error *perf_description_add_id_cpus(struct perf_description *description,
					   struct cursor body);
struct error *perf_description_add_late_ids(struct perf_description *description,
					    struct cursor body);

/* Whether perf_description_add_feature() has a use for it. */
bool perf_feature_is_used(uint64_t feature);

/* An error for a feature that marks a kind of file that cannot be read; else NULL. */
struct error *perf_feature_refusal(uint64_t feature);

struct error *perf_description_add_feature(struct perf_description *description, uint64_t feature,
					   struct cursor contents);

#define PERF_NOT_AN_EVENT UINT32_MAX

/*
 * Fills in the run, and adds the events to the recording. `indexes` gets the recording's index of
 * each, or PERF_NOT_AN_EVENT for one that perf opened only for its own book-keeping. `first` is
 * the first record, or NULL; it hints at the architecture where the file does not name it.
 */
struct error *perf_description_publish(struct perf_description *description, uint32_t run,
				       const struct record *first, uint32_t *indexes);
