#include "pipeline/recording_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "format/data.h"
#include "syncer.h"

struct recording_file {
	const char *name;
	char *path;   /* NULL for a stream */
	char *hidden; /* the new file, until it is published */
	bool keep_backup;
	int fd;
	struct syncer *syncer;
};

static struct error *open_stream(struct recording_file *file, const char *path)
{
	file->fd = path ? open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY)
			: fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (file->fd < 0)
		return error_cause(errno);
	if (isatty(file->fd))
		return error_new("is a terminal, and a recording is binary; redirect it, or name a "
				 "file with -o");
	return NULL;
}

static bool is_empty_or_recording(const char *path)
{
	AUTO_CLOSE int fd = -1;
	uint8_t magic[DATA_MAGIC_SIZE];

	error_free(file_open_regular(path, 0, &fd, NULL));

	ssize_t size = fd < 0 ? -1 : read(fd, magic, sizeof(magic));

	return !size || (size > 0 && data_detect(magic, size));
}

/* A link can be planted, so it must not make armprof replace or create just any file. */
static struct error *follow_link(struct recording_file *file, const char *path,
				 const struct stat *link)
{
	if (link->st_uid != geteuid() && link->st_uid != 0)
		return error_new("is another user's symbolic link; remove it, or choose another "
				 "path with -o");
	file->path = realpath(path, NULL);
	if (!file->path || !is_empty_or_recording(file->path))
		return error_new("is a symbolic link to something that is not a recording; remove "
				 "it, or choose another path with -o");
	return NULL;
}

/* A recorder keeps its file locked. */
static struct error *check_not_in_use(const char *path)
{
	AUTO_CLOSE int fd = -1;

	error_free(file_open_regular(path, 0, &fd, NULL));
	if (fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK)
		return error_new("another armprof is recording to it; choose another path with -o");
	return NULL;
}

static struct error *open_path(struct recording_file *file, const char *path)
{
	struct stat target, link;
	bool exists = stat(path, &target) == 0;

	if (!*path)
		return error_new("the path is empty; name a file with -o");
	if (!exists && errno != ENOENT)
		return error_cause(errno);
	if (exists && (S_ISFIFO(target.st_mode) || S_ISCHR(target.st_mode)))
		return open_stream(file, path);
	if (exists && !S_ISREG(target.st_mode))
		return error_new("is %s; name a file with -o",
				 S_ISDIR(target.st_mode) ? "a folder" : "not a file or a stream");
	if (lstat(path, &link) == 0 && S_ISLNK(link.st_mode))
		TRY(follow_link(file, path, &link));
	else
		file->path = must_strdup(path);
	return check_not_in_use(file->path);
}

struct error *recording_file_open(const char *path, bool keep_backup, struct recording_file **file)
{
	AUTO(recording_file) *opened = NEW(struct recording_file);
	bool is_stdout = strcmp(path, "-") == 0;

	opened->name = is_stdout ? "standard output" : path;
	opened->keep_backup = keep_backup;
	opened->fd = -1;
	TRY(error_wrap(is_stdout ? open_stream(opened, NULL) : open_path(opened, path),
		       "cannot record to %s", opened->name));
	*file = TAKE(opened);
	return NULL;
}

static char *folder_of(const char *path)
{
	int length = (int)(path_base_name(path) - path);

	return length ? must_strndup(path, length) : must_strdup("./");
}

/* Found only on renaming, these would cost the user a run of the workload. */
static struct error *check_replaceable(const char *path, const char *folder)
{
	struct stat earlier, parent;
	uid_t user = geteuid();

	if (lstat(path, &earlier) || stat(folder, &parent))
		return NULL;
	if (S_ISDIR(earlier.st_mode))
		return error_new("cannot replace %s, a folder; choose another path with -o", path);
	if ((parent.st_mode & S_ISVTX) && user && user != earlier.st_uid && user != parent.st_uid)
		return error_new("cannot replace %s, which is another user's; choose another path "
				 "with -o",
				 path);
	return NULL;
}

static bool needs_backup(const struct recording_file *file)
{
	struct stat earlier;

	return file->keep_backup && lstat(file->path, &earlier) == 0 && earlier.st_size;
}

struct error *recording_file_create(struct recording_file *file, int *fd)
{
	if (file->path) {
		AUTO_FREE char *backup = must_asprintf("%s.old", file->path);
		AUTO_FREE char *folder = folder_of(file->path);
		AUTO_FREE char *hidden = must_asprintf("%s.armprof-XXXXXX", folder);

		TRY(check_replaceable(file->path, folder));
		if (needs_backup(file))
			TRY(check_replaceable(backup, folder));
		file->fd = mkostemp(hidden, O_CLOEXEC);
		if (file->fd < 0)
			return error_new("cannot create %s: %s; choose another path with -o",
					 file->name, strerror(errno));
		file->hidden = TAKE(hidden);
		/* Where these two are not supported, as on FAT, recording still works. */
		(void)fchmod(file->fd, S_IRUSR | S_IWUSR);
		(void)flock(file->fd, LOCK_EX | LOCK_NB);
	}
	*fd = file->fd;
	return NULL;
}

struct error *recording_file_publish(struct recording_file *file)
{
	if (!file->path)
		return NULL;

	AUTO_FREE char *backup = must_asprintf("%s.old", file->path);
	AUTO_FREE char *folder = folder_of(file->path);

	TRY(error_wrap(check_not_in_use(file->path), "cannot record to %s", file->name));
	if (needs_backup(file) && rename(file->path, backup))
		return error_new(
			"cannot keep the earlier recording as %s: %s; move it away, or use "
			"--no-backup",
			backup, strerror(errno));
	if (rename(file->hidden, file->path))
		return error_new("cannot replace %s: %s; choose another path with -o", file->name,
				 strerror(errno));
	free(TAKE(file->hidden));
	return syncer_create(file->fd, folder, &file->syncer);
}

struct error *recording_file_finish(struct recording_file *file)
{
	return file->syncer ? syncer_finish(TAKE(file->syncer)) : NULL;
}

bool recording_file_is_in_place(const struct recording_file *file)
{
	return file->path && !file->hidden;
}

const char *recording_file_name(const struct recording_file *file)
{
	return file->name;
}

void recording_file_destroy(struct recording_file *file)
{
	error_free(recording_file_finish(file));
	if (file->hidden)
		unlink(file->hidden);
	close_at_scope_end(&file->fd);
	free(file->hidden);
	free(file->path);
	free(file);
}
