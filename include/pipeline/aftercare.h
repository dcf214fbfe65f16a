/* What becomes of finished files: a command runs for each, and the oldest are deleted. */
#pragma once

#include "pipeline/archiver.h"

struct aftercare_options {
	const char *command; /* shell text, or NULL */
	uint32_t max_files;  /* numbered ones; 0 for no limit */

	/* Takes over a problem that is no reason to stop recording. */
	void (*complain)(void *context, struct error *problem);
	void *context;
};

struct aftercare;

struct aftercare *aftercare_create(const struct aftercare_options *options);

/* For a file that is in place. */
void aftercare_add(struct aftercare *aftercare, const struct finished_file *file);

/* Never waits. Call it several times a second. */
void aftercare_poll(struct aftercare *aftercare);

/* Gives the command a few seconds for the files that are left, and then leaves it running. */
void aftercare_finish(struct aftercare *aftercare);

void aftercare_destroy(struct aftercare *aftercare);
DEFINE_AUTO(aftercare)
