/*
 * The one rule for -o, as armprof(1) gives it under "Output files". A file is written as a hidden
 * draft, and an earlier one is not touched until that is published:
 *
 *	open, create, (write), publish, (write on), finish, destroy
 *
 * A descriptor, a FIFO and a device are written to as they are. Every error names the file.
 */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "base/memory.h"

enum output_kind {
	OUTPUT_RESULT,	 /* replaces a result; other text is kept as FILE.old */
	OUTPUT_RECORDING /* replaces a recording, which is kept as FILE.old; is locked while open */
};

/* For `shared`: as the umask has it, or the file that is replaced. */
#define OUTPUT_SHARED 0066

struct output_options {
	enum output_kind kind;
	mode_t shared; /* the most that group and others may do; by default the file is private */
	bool allows_terminal, append, no_backup;
};

struct output_file;

/* Checks the path, and changes nothing. "-" is standard output. */
struct error *output_file_open(const char *path, const struct output_options *options,
			       struct output_file **file);

/* From now on it can be written to, through one of the next two. */
struct error *output_file_create(struct output_file *file);

int output_file_fd(const struct output_file *file);
FILE *output_file_stream(struct output_file *file);

/* Flushes the stream, and puts a draft in its place if all of it was written. May be repeated. */
struct error *output_file_publish(struct output_file *file);

/*
 * Publishes. If the file has been removed meanwhile, its contents are put back; under another name,
 * if its own has been taken.
 */
struct error *output_file_finish(struct output_file *file);

/* Whether it has no name left, or can return to its folder. */
bool output_file_can_be_put_back(const struct output_file *file);

/*
 * As output_file_finish() does. But a workload may want to make a missing folder itself, so the
 * file then waits in one above. It can be written on, but output_file_folder() has changed.
 */
struct error *output_file_put_back(struct output_file *file);

/* Whether it is a file, and has been published. */
bool output_file_is_in_place(const struct output_file *file);

/* An O_PATH descriptor of the folder that a file is in, or -1. */
int output_file_folder(const struct output_file *file);

/* For messages: the path, or "standard output". */
const char *output_file_name(const struct output_file *file);

/* The name, in its folder, that publishing gave to the earlier file, or NULL. */
const char *output_file_backup(const struct output_file *file);

/* Removes a draft, as SIGHUP, SIGINT and SIGTERM do too where they end the process. */
void output_file_destroy(struct output_file *file);
DEFINE_AUTO(output_file)

/* For a process that ends abruptly. Safe in a signal handler. */
void output_file_remove_draft(void);
