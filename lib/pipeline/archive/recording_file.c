#include "recording_file.h"

#include <errno.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/output_file.h"
#include "syncer.h"

/* An `rm -r` that is still under way would fail on finding the file again. */
#define PUT_BACK_DELAY_NS NS_PER_S

struct recording_file {
	struct output_file *output;
	struct syncer *syncer;
	uint64_t missed_time;	/* when it was first seen to be removed, or 0 */
	bool is_left_until_end; /* putting it back has failed */
};

struct error *recording_file_open(const char *path, bool keep_backup, struct recording_file **file)
{
	struct output_options options = {.kind = OUTPUT_RECORDING, .no_backup = !keep_backup};
	struct output_file *output;

	TRY(output_file_open(path, &options, &output));
	*file = NEW(struct recording_file);
	(*file)->output = output;
	return NULL;
}

struct error *recording_file_create(struct recording_file *file)
{
	return output_file_create(file->output);
}

static struct error *explain_write(const struct recording_file *file, struct error *error)
{
	const char *remedy = "";

	if (!error)
		return NULL;
	if (error->code == ENOSPC || error->code == EDQUOT)
		remedy = "; free some space, or use -o or --max-size";
	else if (error->code == EFBIG)
		remedy = "; raise `ulimit -f`, or use --max-size";
	else if (error->code == EPIPE)
		remedy = "; its reader has gone away";
	return error_first(error_new("cannot write to %s: %s%s", recording_file_name(file),
				     error->message, remedy),
			   error);
}

static struct error *start_syncing(struct recording_file *file)
{
	int folder = output_file_folder(file->output);

	return folder < 0 ? NULL
			  : syncer_create(output_file_fd(file->output), folder, &file->syncer);
}

/* A file without a name would go with a recorder that is killed. */
static struct error *put_back_if_removed(struct recording_file *file)
{
	if (!file->syncer || file->is_left_until_end || !output_file_can_be_put_back(file->output))
		return NULL;

	uint64_t now = clock_ns(CLOCK_MONOTONIC);

	if (!file->missed_time)
		file->missed_time = now;
	if (now - file->missed_time < PUT_BACK_DELAY_NS)
		return NULL;
	file->missed_time = 0;

	struct error *failed_sync = syncer_finish(TAKE(file->syncer), false);
	struct error *error = output_file_put_back(file->output);

	/* Recording goes on, and finishing tries again and reports. */
	file->is_left_until_end = error != NULL;
	error_free(error);
	return error_first(explain_write(file, failed_sync), start_syncing(file));
}

struct error *recording_file_write(struct recording_file *file, const struct buffer *bytes)
{
	TRY(explain_write(file,
			  file_write_all(output_file_fd(file->output), bytes->bytes, bytes->size)));
	return put_back_if_removed(file);
}

struct error *recording_file_publish(struct recording_file *file)
{
	TRY(output_file_publish(file->output));
	return start_syncing(file);
}

struct error *recording_file_finish(struct recording_file *file, bool must_sync)
{
	if (!file->syncer)
		return NULL;

	struct error *failed_sync = syncer_finish(TAKE(file->syncer), must_sync);

	return error_first(explain_write(file, failed_sync), output_file_finish(file->output));
}

bool recording_file_is_in_place(const struct recording_file *file)
{
	return output_file_is_in_place(file->output);
}

const char *recording_file_name(const struct recording_file *file)
{
	return output_file_name(file->output);
}

void recording_file_destroy(struct recording_file *file)
{
	error_free(recording_file_finish(file, false));
	output_file_destroy(file->output);
	free(file);
}
