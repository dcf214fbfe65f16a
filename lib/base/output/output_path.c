#include "output_path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"

enum {
	MOST_LINKS = 40
};

bool owner_is_trusted(uid_t owner)
{
	const char *invoker = geteuid() ? NULL : getenv("SUDO_UID");

	return !owner || owner == geteuid() || (invoker && owner == strtoul(invoker, NULL, 10));
}

/* By name, so that it needs no /proc, and a file that the shell opened is not opened anew. */
static int named_descriptor(const char *path)
{
	static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};

	if (!strcmp(path, "/dev/stdout"))
		return STDOUT_FILENO;
	if (!strcmp(path, "/dev/stderr"))
		return STDERR_FILENO;
	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		size_t length = strlen(folders[i]);
		char *end;

		if (strncmp(path, folders[i], length) != 0)
			continue;

		long number = strtol(path + length, &end, 10);

		if (end > path + length && !*end && number >= 0 && number < INT_MAX)
			return (int)number;
	}
	return -1;
}

static struct error *enter(struct output_path *at, const char *name, int flags)
{
	int inner = openat(at->folder, name, O_PATH | O_DIRECTORY | O_CLOEXEC | flags);

	if (inner < 0)
		return error_cause(errno);
	close_at_scope_end(&at->folder);
	at->folder = inner;
	return NULL;
}

/* A link such as /proc/PID/root leads where no text can say, and nobody can plant it. */
static bool is_in_proc(int folder)
{
	struct statfs system;

	return !fstatfs(folder, &system) && system.f_type == PROC_SUPER_MAGIC;
}

/* A link to a folder of its own owner's leads nowhere that a plain folder could not have been. */
static struct error *enter_foreign_link(struct output_path *at, uid_t owner, bool is_last)
{
	struct stat target;

	if (!is_last) {
		TRY(enter(at, at->name, 0));
		if (!fstat(at->folder, &target) && target.st_uid == owner)
			return NULL;
	}
	return error_new("%s is another user's symbolic link", at->name);
}

/* Puts the link's text in its place, before the rest of the path. */
static struct error *splice_link(const struct output_path *at, const char *rest, char **path)
{
	char target[PATH_MAX];
	ssize_t length = readlinkat(at->folder, at->name, target, sizeof(target));

	if (length < 0)
		return error_cause(errno);
	*path = must_asprintf("%.*s%s", (int)length, target, rest);
	return NULL;
}

/* Goes to the end of `path`, or to a link, and then gives the path that is left in `next`. */
static struct error *walk_to_link(const char *path, bool make_folders, struct output_path *at,
				  char **next)
{
	if (*path == '/')
		TRY(enter(at, "/", 0));
	for (;;) {
		size_t length = strcspn(path += strspn(path, "/"), "/");
		struct stat entry;

		free(at->name);
		at->name = length ? must_strndup(path, length) : must_strdup(".");
		path += length;

		bool is_last = !*path;

		if (make_folders && !is_last)
			(void)mkdirat(at->folder, at->name, 0777);
		if (fstatat(at->folder, at->name, &entry, AT_SYMLINK_NOFOLLOW))
			return is_last && errno == ENOENT ? NULL : error_cause(errno);
		if (!S_ISLNK(entry.st_mode)) {
			if (is_last)
				return NULL;
			TRY(enter(at, at->name, O_NOFOLLOW));
		} else if (!is_last && is_in_proc(at->folder)) {
			TRY(enter(at, at->name, 0));
		} else if (!owner_is_trusted(entry.st_uid)) {
			TRY(enter_foreign_link(at, entry.st_uid, is_last));
		} else {
			at->via_link |= is_last;
			return splice_link(at, path, next);
		}
	}
}

struct error *output_path_find(const char *path, bool make_folders, struct output_path *found)
{
	AUTO_FREE char *left = must_strdup(path);

	output_path_free(found);
	found->folder = AT_FDCWD;
	if (*path != '/')
		TRY(enter(found, ".", 0));
	for (int links = 0; left; links++) {
		AUTO_FREE char *current = TAKE(left);

		if (links > MOST_LINKS)
			return error_cause(ELOOP);
		found->descriptor = named_descriptor(current);
		if (found->descriptor < 0)
			TRY(walk_to_link(current, make_folders, found, &left));
	}
	return NULL;
}

void output_path_free(struct output_path *path)
{
	close_at_scope_end(&path->folder);
	free(path->name);
	*path = NO_OUTPUT_PATH;
}
