/* The command line of `report`. */
#pragma once

#include "profile/report.h"
#include "profile/sampled_metrics.h"
#include "reading.h"

struct report_arguments {
	struct report_options report;
	enum output_format format;
	uint64_t time_quantum;
	struct metric_choice metrics;
	const char *rank_by;
	struct string_list trace_fields;
	struct error *unknown_key; /* unless the recording has tracepoints with such a field */
	struct arena arena;	   /* for the caller to free */
	bool heat, timeline, unfolded, has_percent_limit, quiet;
};

/* But for the options of reading_argp. */
extern const struct argp report_argp;

/* A usage error ends the program. */
struct reading *report_arguments_parse(int argc, char **argv, struct report_arguments *arguments);

struct error *report_arguments_load(struct report_arguments *arguments, struct reading *reading,
				    struct profile **profile);

/* Completes `report`: only the samples tell whether they were taken for metrics. */
struct error *report_arguments_settle(struct report_arguments *arguments,
				      const struct profile *profile,
				      struct sampled_metrics **metrics);
