/* The command line of `top`: those of `record` and `report` in one, and a little of its own. */
#pragma once

#include "record.h"
#include "report.h"

struct top_options {
	bool is_live, has_target, is_batch;
	bool keeps_past;		  /* -o or --keep-last was given */
	uint64_t interval_ns, iterations; /* the latter is 0 for no limit */
	const char *objdump;

	struct record_options record; /* if it is live; without a target, of all CPUs */
	struct report_arguments shown;
	struct reading *reading;

	struct arena arena;
	struct string_list record_words, report_words;
};

/* A usage error ends the program. */
void top_options_parse(int argc, char **argv, struct top_options *options);
void top_options_free(struct top_options *options);
