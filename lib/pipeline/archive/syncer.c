#include "syncer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/file.h"

enum {
	FIRST_WAIT_MS = 1000,
	WAIT_MS = 2000
};

struct syncer {
	int fd, folder, stop;
	pthread_t thread;
	bool has_synced;
	int failure; /* the first errno */
};

static void sync_file(struct syncer *syncer)
{
	/* EINVAL: this file system has nothing to sync. */
	if (fdatasync(syncer->fd) && errno != EINVAL && !syncer->failure)
		syncer->failure = errno;
}

static void sync_folder(const struct syncer *syncer)
{
	AUTO_CLOSE int folder = openat(syncer->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (folder >= 0)
		fsync(folder);
}

static bool wait_for_stop(const struct syncer *syncer, int timeout_ms)
{
	return poll(&(struct pollfd){.fd = syncer->stop, .events = POLLIN}, 1, timeout_ms) > 0;
}

static void *keep_syncing(void *context)
{
	struct syncer *syncer = context;
	bool stopped = false;

	/* Waiting for the disk would be most of the time that a very short run takes. */
	if (wait_for_stop(syncer, FIRST_WAIT_MS))
		return NULL;
	sync_file(syncer);
	sync_folder(syncer);
	syncer->has_synced = true;
	while (!stopped) {
		stopped = wait_for_stop(syncer, WAIT_MS);
		sync_file(syncer);
	}
	return NULL;
}

static void free_syncer(struct syncer *syncer)
{
	close_at_scope_end(&syncer->stop);
	free(syncer);
}

struct error *syncer_create(int fd, int folder, struct syncer **syncer)
{
	struct syncer *created = NEW(struct syncer);

	created->fd = fd;
	created->folder = folder;
	created->stop = eventfd(0, EFD_CLOEXEC);

	int code = created->stop < 0
			   ? errno
			   : pthread_create(&created->thread, NULL, keep_syncing, created);

	if (code) {
		free_syncer(created);
		return error_errno(code, "cannot start the thread that syncs the recording");
	}
	*syncer = created;
	return NULL;
}

struct error *syncer_finish(struct syncer *syncer, bool must_sync)
{
	eventfd_write(syncer->stop, 1);
	pthread_join(syncer->thread, NULL);
	if (must_sync && !syncer->has_synced) {
		sync_file(syncer);
		sync_folder(syncer);
	}

	int failure = syncer->failure;

	free_syncer(syncer);
	return failure ? error_cause(failure) : NULL;
}
