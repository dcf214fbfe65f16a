/* The options that record and stat share. */
#pragma once

#include "capture/capture.h"
#include "cmd/command.h"

/*
 * An argp child for the events, the target and the schedule. Its input is a zeroed struct
 * capture_options. Parse with ARGP_IN_ORDER and leave ARGP_KEY_ARG to it, so that options end at
 * the command's name. It takes -e, -M, -p, -t, -a, -C, -D and -i, and keys from 0x4000 on.
 */
extern const struct argp measure_argp;

/* For the parent's args_doc. */
#define MEASURE_USAGE                                                                              \
	"[--] COMMAND [ARG...]\n"                                                                  \
	"{-p PID,... | -t TID,... | -a | -C CPUS} [[--] COMMAND [ARG...]]"

/* A time above 0. */
struct error *measure_parse_span(const char *text, uint64_t bare_unit_ns, uint64_t *ns);

/* Prints and frees an error of capture_start(), and returns 125, 126 or 127. */
int measure_fail_start(const struct capture *capture, struct error *error);

/* After a failure: says so if the started command still runs. */
void measure_note_running(const struct capture *capture);

/* Returns the exit status of an ended capture, with a note if its command still runs. */
int measure_finish(const struct capture *capture);

/* The options and the command that would measure the same again. The caller frees it. */
char *measure_target_text(const struct target_options *target);

void measure_options_free(struct capture_options *options);
