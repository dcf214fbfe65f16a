/*
 * Where a recording goes. An earlier one is not touched until the workload has started:
 *
 *	open, create, (start the workload), publish, finish, destroy
 */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

struct recording_file;

/* Checks the path, and changes nothing. "-", a FIFO and a device are streamed to as they are. */
struct error *recording_file_open(const char *path, bool keep_backup, struct recording_file **file);

/* From now on it can be written to: the stream, or a new file under a hidden name. */
struct error *recording_file_create(struct recording_file *file);

/* Also puts back a published file that was removed. */
struct error *recording_file_write(struct recording_file *file, const struct buffer *bytes);

/* Puts the new file in place, and from now on syncs it every few seconds. */
struct error *recording_file_publish(struct recording_file *file);

/* Reports a failed sync, and puts back a file that was removed. See syncer_finish(). */
struct error *recording_file_finish(struct recording_file *file, bool must_sync);

/* Whether it is a file, and has been published. */
bool recording_file_is_in_place(const struct recording_file *file);

/* For messages: the path, or "standard output". */
const char *recording_file_name(const struct recording_file *file);

/* Removes a file that was not published. */
void recording_file_destroy(struct recording_file *file);
DEFINE_AUTO(recording_file)
