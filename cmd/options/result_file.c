#include "result_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/command.h"

static bool is_standard_stream(const char *path)
{
	return !path || !strcmp(path, "-");
}

/* The result's group is this user's, which says nothing of who may read another group's file. */
static mode_t shared_mode(const struct stat *input)
{
	if (!S_ISREG(input->st_mode))
		return 0;
	if (input->st_gid != getegid() && !(input->st_mode & S_IROTH))
		return 0;
	return input->st_mode & OUTPUT_SHARED;
}

struct error *result_file_derive(const char *path, const struct recording *recording,
				 struct output_options *options)
{
	struct stat output, input;
	bool exists = !is_standard_stream(path) && !stat(path, &output) && S_ISREG(output.st_mode);

	array_for_each(run, &recording->runs) {
		if (is_standard_stream(run->path) ? fstat(STDIN_FILENO, &input)
						  : stat(run->path, &input))
			input = (struct stat){0};
		if (exists && input.st_dev == output.st_dev && input.st_ino == output.st_ino)
			return error_new("%s: is the recording being read; give -o another name",
					 path);
		options->shared &= shared_mode(&input);
	}
	return NULL;
}

struct error *result_file_create(const char *path, const struct recording *recording,
				 struct output_options options, struct output_file **file)
{
	TRY(result_file_derive(path, recording, &options));
	TRY(output_file_open(path ?: "-", &options, file));
	return output_file_create(*file);
}

void result_file_note_backup(const struct output_file *file)
{
	if (output_file_backup(file))
		command_note("%s was not an earlier result, and is kept as %s",
			     output_file_name(file), output_file_backup(file));
}

struct error *result_file_finish(struct output_file *file)
{
	struct error *error = output_file_finish(file);

	result_file_note_backup(file);
	if (!error || error->code != EPIPE)
		return error;
	error_free(error);
	return NULL;
}
