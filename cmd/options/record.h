/* The command line of `record`. */
#pragma once

#include "measure.h"
#include "pipeline/recorder.h"

struct record_options {
	struct capture_options capture;
	struct sampling_options sampling;
	struct recorder_options recorder;
	const char *output;
	uint64_t max_size; /* 0 for no limit */
	bool no_backup, quiet;
};

/* A usage error ends the program. Free `capture` with measure_options_free(). */
void record_parse_options(int argc, char **argv, struct record_options *options);
