#include "refuge.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define COPY_STEP (1U << 30)

bool is_named(int fd, int folder, const char *name)
{
	struct stat written, named;

	return !fstat(fd, &written) && !fstatat(folder, name, &named, AT_SYMLINK_NOFOLLOW) &&
	       written.st_dev == named.st_dev && written.st_ino == named.st_ino;
}

struct error *copy_to_draft(int fd, bool locks, int folder, struct draft *draft)
{
	AUTO_CLOSE int copy = -1;
	struct stat written;
	off_t offset = 0;
	ssize_t sent;

	if (fstat(fd, &written))
		return error_cause(errno);
	TRY(draft_create(draft, folder, written.st_mode & 0666, &copy));
	while ((sent = sendfile(copy, fd, &offset, COPY_STEP)))
		if (sent < 0 && errno != EINTR)
			return error_cause(errno);
	if (locks)
		(void)flock(copy, LOCK_EX | LOCK_NB);
	return dup3(copy, fd, O_CLOEXEC) < 0 ? error_cause(errno) : NULL;
}

static struct error *find_free_place(const char *absolute, struct output_path *place)
{
	AUTO_FREE char *copy = must_strdup(absolute);
	char *folder = dirname(copy);

	while (strlen(folder) > 1 && access(folder, W_OK))
		folder = dirname(folder);

	AUTO_FREE char *path =
		must_asprintf("%s/%s.%d", folder, path_base_name(absolute), (int)getpid());

	TRY(output_path_find(path, false, place));
	return place->descriptor >= 0 || place->via_link ||
			       !faccessat(place->folder, place->name, F_OK, 0)
		       ? error_cause(EEXIST)
		       : NULL;
}

struct error *refuge_take(int fd, const char *absolute, struct output_path *refuge)
{
	struct draft draft = {0};
	struct error *error = find_free_place(absolute, refuge)
				      ?: copy_to_draft(fd, true, refuge->folder, &draft)
				      ?: draft_rename(&draft, refuge->name);

	draft_remove(&draft);
	if (error)
		output_path_free(refuge);
	return error;
}

void refuge_leave(struct output_path *refuge)
{
	if (refuge->name)
		unlinkat(refuge->folder, refuge->name, 0);
	output_path_free(refuge);
}
