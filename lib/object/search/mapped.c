/* Finds the file behind a mapping, whose path may by now, or from here, mean another file. */
#include <errno.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"
#include "lib/object/state.h"
#include "loaded_copy.h"
#include "model/process_maps.h"
#include "object/build_id.h"

/* A rebuilt file often gets the inode number that the old one gave up, but never its generation. */
static bool is_same_generation(int fd, const struct raw_mapping *mapping)
{
	int generation[2] = {0}; /* declared as a long, but written as an int */

	return !mapping->inode_generation || ioctl(fd, FS_IOC_GETVERSION, generation) ||
	       (uint32_t)generation[0] == (uint32_t)mapping->inode_generation;
}

static bool is_same_inode(int fd, const struct stat *status, const struct raw_mapping *mapping)
{
	struct statfs system;

	if (major(status->st_dev) == mapping->device_major &&
	    minor(status->st_dev) == mapping->device_minor)
		return status->st_ino == mapping->inode && is_same_generation(fd, mapping);
	if (fstatfs(fd, &system))
		return false;
	/* These give stat() a device of their own, and overlayfs may tag the inode's high bits. */
	return ((uint32_t)system.f_type == OVERLAYFS_SUPER_MAGIC ||
		(uint32_t)system.f_type == BTRFS_SUPER_MAGIC) &&
	       (uint32_t)status->st_ino == (uint32_t)mapping->inode &&
	       is_same_generation(fd, mapping);
}

static struct error *another_file(const char *path)
{
	struct error *error = error_new("%s is not the file that was mapped", path);

	error->code = ESTALE;
	return error;
}

static struct error *open_if_mapped(const char *path, const struct raw_mapping *mapping,
				    struct elf_file **result)
{
	AUTO(elf_file) *file = NULL;
	AUTO_CLOSE int fd = -1;
	struct stat status;

	TRY(file_open_regular(path, 0, &fd, &status));
	if (!mapping->build_id.size && mapping->inode && !is_same_inode(fd, &status, mapping))
		return another_file(path);
	TRY(elf_file_open_fd(path, fd, &file));
	if (mapping->build_id.size && !build_id_equal(&file->identity.build_id, &mapping->build_id))
		return another_file(path);
	*result = TAKE(file);
	return NULL;
}

/* The process's own root, unless it is ours too. */
static char *foreign_root(uint32_t pid)
{
	AUTO_FREE char *root = must_asprintf("/proc/%" PRIu32 "/root", pid);
	struct stat theirs, ours;

	if (stat(root, &theirs) || stat("/", &ours) ||
	    (theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino))
		return NULL;
	return TAKE(root);
}

/* A library that was loaded from a descriptor, or unlinked at once, is often still open. */
static struct elf_file *open_descriptor(uint32_t pid, const struct raw_mapping *mapping)
{
	AUTO_FREE char *folder = must_asprintf("/proc/%" PRIu32 "/fd", pid);
	AUTO_ARRAY struct id_list fds = {0};
	struct elf_file *file = NULL;

	read_numbered_entries(folder, &fds);
	for (size_t i = 0; i < fds.count && !file; i++) {
		AUTO_FREE char *link = must_asprintf("%s/%" PRIu32, folder, fds.items[i]);
		char target[PATH_MAX] = {0};

		if (readlink(link, target, sizeof(target) - 1) > 0 &&
		    mapped_paths_match(target, mapping->path))
			error_free(open_if_mapped(link, mapping, &file));
	}
	return file;
}

struct error *object_open_mapped(uint32_t pid, const struct raw_mapping *mapping,
				 struct object **object)
{
	AUTO_FREE char *path = must_strdup(mapping->path);
	bool can_verify = mapping->build_id.size || mapping->inode;
	bool is_deleted = text_ends_with(path, DELETED_SUFFIX);

	if (is_deleted && can_verify)
		path[strlen(path) - strlen(DELETED_SUFFIX)] = '\0';

	AUTO_FREE char *inside = must_asprintf("/proc/%" PRIu32 "/root%s", pid, path);
	AUTO_FREE char *program = must_asprintf("/proc/%" PRIu32 "/exe", pid);
	AUTO_FREE char *by_range =
		must_asprintf("/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64, pid,
			      mapping->start, mapping->start + mapping->size);
	AUTO_FREE char *root = foreign_root(pid);
	/* An old kernel says nothing but the path, and then only the target's view of it will do.
	 */
	const char *candidates[] = {can_verify || !root ? path : inside, inside, by_range, program};
	size_t count = can_verify ? COUNT_OF(candidates) : is_deleted ? 3 : 1;
	struct elf_file *file = NULL;
	struct error *first = NULL;

	for (size_t i = 0; i < count && !file; i++)
		first = error_first(first, open_if_mapped(candidates[i], mapping, &file));
	if (!file && can_verify && mapping->executable)
		file = open_descriptor(pid, mapping);
	if (!file && mapping->executable)
		file = loaded_copy_open(pid, mapping);
	if (!file)
		return first;
	error_free(first);
	*object = object_create(file);
	(*object)->target_root = TAKE(root);
	return NULL;
}
