#include "pipeline/recording_file.h"

#include "base/output_file.h"
#include "syncer.h"

struct recording_file {
	struct output_file *output;
	struct syncer *syncer;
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

struct error *recording_file_create(struct recording_file *file, int *fd)
{
	TRY(output_file_create(file->output));
	*fd = output_file_fd(file->output);
	return NULL;
}

struct error *recording_file_publish(struct recording_file *file)
{
	TRY(output_file_publish(file->output));

	int folder = output_file_folder(file->output);

	return folder < 0 ? NULL
			  : syncer_create(output_file_fd(file->output), folder, &file->syncer);
}

struct error *recording_file_finish(struct recording_file *file)
{
	if (!file->syncer)
		return NULL;

	struct error *failed_sync = syncer_finish(TAKE(file->syncer));

	return error_first(failed_sync, output_file_finish(file->output));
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
	error_free(recording_file_finish(file));
	output_file_destroy(file->output);
	free(file);
}
