/* The command line of `record`. */
#pragma once

#include "measure.h"
#include "pipeline/aftercare.h"
#include "pipeline/recorder.h"

struct record_options {
	struct capture_options capture;
	struct sampling_options sampling;
	struct recorder_options recorder;
	struct archiver_options archive;
	struct aftercare_options aftercare;
	bool quiet;
};

/* All of its options. */
extern const struct argp record_argp;

/* Where the recording goes. Its input is a `struct record_options`. */
extern const struct argp record_files_argp;

/* A usage error ends the program. Free `capture` with measure_options_free(). */
void record_parse_options(int argc, char **argv, struct record_options *options);
