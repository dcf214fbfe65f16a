#include "base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "draft.h"
#include "refuge.h"
#include "replacing.h"

#define PRIVATE_MODE (S_IRUSR | S_IWUSR)

struct output_file {
	struct output_options options;
	char *name;
	size_t given_length; /* of the name, before a process ID was added */
	char *backup;
	char *absolute; /* finds the place again, should the workload remove it */
	struct output_path path;
	struct output_path refuge; /* while its folder is gone */
	struct draft draft;
	bool is_regular;
	int fd;
	FILE *stream;
};

static struct error *explain(const struct output_file *file, struct error *error)
{
	return error_wrap(error, "cannot write to %s", file->name);
}

static struct error *refuse(const struct output_file *file, struct error *error)
{
	if (!error)
		return NULL;
	return error_first(error_new("cannot write to %s: %s; choose another path with -o",
				     file->name, error->message),
			   error);
}

static struct error *open_stream(struct output_file *file)
{
	const struct output_path *path = &file->path;
	struct stat opened;

	/* What was inherited is not close-on-exec, and all that armprof opens is. */
	if (path->descriptor > STDERR_FILENO && fcntl(path->descriptor, F_GETFD))
		return error_cause(EBADF);
	file->fd = path->descriptor >= 0 ? fcntl(path->descriptor, F_DUPFD_CLOEXEC, 0)
					 : openat(path->folder, path->name,
						  O_WRONLY | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
	if (file->fd < 0 || fstat(file->fd, &opened))
		return error_cause(errno);
	if (path->descriptor < 0 && !S_ISCHR(opened.st_mode) &&
	    !(S_ISFIFO(opened.st_mode) && owner_is_trusted(opened.st_uid)))
		return error_new("it has just been replaced");
	if (!file->options.allows_terminal && isatty(file->fd))
		return error_new("it is a terminal, and this format is not for a terminal");
	return NULL;
}

static struct error *check_regular(struct output_file *file, bool exists)
{
	AUTO_FREE char *backup = NULL;
	AUTO_FREE char *folder = *file->name == '/' ? NULL : getcwd(NULL, 0);

	file->is_regular = true;
	file->absolute =
		folder ? must_asprintf("%s/%s", folder, file->name) : must_strdup(file->name);
	if (!exists && file->path.via_link)
		return error_new("it is a symbolic link that leads nowhere");
	if (!(exists && file->options.append) && faccessat(file->path.folder, ".", W_OK, 0))
		return error_cause(errno);

	struct error *error = replacing_check(&file->path, &file->options, &backup);

	return file->path.via_link ? error_wrap(error, "a symbolic link to %s", file->path.name)
				   : error;
}

static struct error *open_path(struct output_file *file, const char *path)
{
	struct stat entry = {0};

	if (!*path)
		return error_new("the path is empty");
	TRY(output_path_find(path, false, &file->path));
	if (file->path.descriptor >= 0)
		return open_stream(file);

	bool exists = !fstatat(file->path.folder, file->path.name, &entry, AT_SYMLINK_NOFOLLOW);

	if (S_ISFIFO(entry.st_mode) && !owner_is_trusted(entry.st_uid))
		return error_new("it is another user's FIFO");
	if (S_ISFIFO(entry.st_mode) || S_ISCHR(entry.st_mode))
		return open_stream(file);
	return check_regular(file, exists);
}

struct error *output_file_open(const char *path, const struct output_options *options,
			       struct output_file **file)
{
	AUTO(output_file) *opened = NEW(struct output_file);
	bool is_stdout = !strcmp(path, "-");

	opened->options = *options;
	opened->name = must_strdup(is_stdout ? "standard output" : path);
	opened->given_length = strlen(opened->name);
	opened->path = opened->refuge = NO_OUTPUT_PATH;
	opened->fd = -1;
	TRY(refuse(opened, open_path(opened, is_stdout ? "/dev/stdout" : path)));
	*file = TAKE(opened);
	return NULL;
}

static struct error *create_in_folder(struct output_file *file)
{
	const struct output_path *path = &file->path;
	mode_t mode = PRIVATE_MODE | file->options.shared;
	struct stat earlier;
	bool replaces = !fstatat(path->folder, path->name, &earlier, AT_SYMLINK_NOFOLLOW);

	if (file->options.append) {
		AUTO_FREE char *backup = NULL;

		TRY(replacing_check(path, &file->options, &backup));
		file->fd = openat(path->folder, path->name,
				  O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, mode);
		return file->fd < 0 ? error_cause(errno) : NULL;
	}
	TRY(draft_create(&file->draft, path->folder, replaces ? PRIVATE_MODE : mode, &file->fd));
	/* Where these two are not supported, as on FAT, the file is still fine to write to. */
	if (replaces)
		(void)fchmod(file->fd, PRIVATE_MODE | (mode & earlier.st_mode));
	if (file->options.kind == OUTPUT_RECORDING)
		(void)flock(file->fd, LOCK_EX | LOCK_NB);
	return NULL;
}

/* The folder that was found may have been removed since, and another made in its place. */
static struct error *find_again(struct output_file *file)
{
	TRY(output_path_find(file->absolute, true, &file->path));
	return file->path.descriptor < 0 ? NULL : error_new("it is no longer a file");
}

struct error *output_file_create(struct output_file *file)
{
	struct error *error = file->is_regular ? create_in_folder(file) : NULL;

	if (error && error->code == ENOENT) {
		error_free(error);
		error = find_again(file) ?: create_in_folder(file);
	}
	return refuse(file, error);
}

int output_file_fd(const struct output_file *file)
{
	return file->fd;
}

FILE *output_file_stream(struct output_file *file)
{
	if (!file->stream)
		file->stream = fdopen(file->fd, "w");
	/* A descriptor that was inherited for reading, or closed, fails once it is written to. */
	if (!file->stream && errno == EINVAL)
		file->stream = fdopen(file->fd, "r");
	if (!file->stream)
		memory_exhausted();
	return file->stream;
}

static struct error *put_in_place(struct output_file *file)
{
	const struct output_path *path = &file->path;
	AUTO_FREE char *backup = NULL;

	TRY(replacing_check(path, &file->options, &backup));
	if (backup && renameat(path->folder, path->name, path->folder, backup))
		return error_errno(errno, "the earlier file cannot be kept as %s", backup);
	if (!file->backup)
		file->backup = TAKE(backup);
	return draft_rename(&file->draft, path->name);
}

static bool has_name(const struct output_file *file, const char *name)
{
	return is_named(file->fd, file->path.folder, name);
}

static struct error *copy_to_new_draft(struct output_file *file)
{
	draft_remove(&file->draft);
	TRY(find_again(file));
	return copy_to_draft(file->fd, file->options.kind == OUTPUT_RECORDING, file->path.folder,
			     &file->draft);
}

static void add_pid(char **name)
{
	AUTO_FREE char *plain = *name;

	*name = must_asprintf("%s.%d", plain, (int)getpid());
}

static struct error *put_back(struct output_file *file)
{
	TRY(copy_to_new_draft(file));
	file->name[file->given_length] = '\0';
	if (!faccessat(file->path.folder, file->path.name, F_OK, 0)) {
		add_pid(&file->path.name);
		add_pid(&file->name);
	}
	TRY(put_in_place(file));
	refuge_leave(&file->refuge);
	return NULL;
}

static struct error *restore(struct output_file *file)
{
	struct error *error = put_back(file);

	draft_remove(&file->draft);
	return error_wrap(error, "%s was removed, and cannot be put back", file->name);
}

static bool has_folder(const struct output_file *file)
{
	AUTO_FREE char *path = must_strdup(file->absolute);

	return !access(dirname(path), W_OK);
}

bool output_file_can_be_put_back(const struct output_file *file)
{
	struct stat written;

	return file->is_regular && !fstat(file->fd, &written) &&
	       (!written.st_nlink || (file->refuge.name && has_folder(file)));
}

struct error *output_file_put_back(struct output_file *file)
{
	return has_folder(file) ? restore(file)
				: refuge_take(file->fd, file->absolute, &file->refuge);
}

struct error *output_file_publish(struct output_file *file)
{
	/* An earlier write that failed left its cause in errno. */
	if (file->stream && (fflush(file->stream) || ferror(file->stream)))
		return explain(file, error_cause(errno ?: EIO));
	if (!draft_exists(&file->draft))
		return NULL;
	if (!has_name(file, file->draft.name))
		TRY(explain(file, copy_to_new_draft(file)));
	return refuse(file, put_in_place(file));
}

/* A network file system may report a failed write only when a descriptor is closed. */
static struct error *check_written(const struct output_file *file)
{
	int twin = fcntl(file->fd, F_DUPFD_CLOEXEC, 0);

	if (file->stream)
		fflush(file->stream);
	return twin >= 0 && close(twin) ? error_cause(errno) : NULL;
}

struct error *output_file_finish(struct output_file *file)
{
	TRY(explain(file, check_written(file)));
	TRY(output_file_publish(file));
	if (!file->is_regular || has_name(file, file->path.name))
		return NULL;
	return restore(file);
}

bool output_file_is_in_place(const struct output_file *file)
{
	return file->is_regular && has_name(file, file->path.name);
}

int output_file_folder(const struct output_file *file)
{
	if (file->refuge.name)
		return file->refuge.folder;
	return file->is_regular ? file->path.folder : -1;
}

const char *output_file_name(const struct output_file *file)
{
	return file->name;
}

const char *output_file_backup(const struct output_file *file)
{
	return file->backup;
}

void output_file_remove_draft(void)
{
	draft_remove_newest();
}

void output_file_destroy(struct output_file *file)
{
	if (file->stream)
		fclose(file->stream);
	else
		close_at_scope_end(&file->fd);
	draft_remove(&file->draft);
	output_path_free(&file->path);
	output_path_free(&file->refuge);
	free(file->backup);
	free(file->absolute);
	free(file->name);
	free(file);
}
