#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

/* A copy, so that a handler never reads what another thread has freed. */
static struct draft newest;

void draft_remove_newest(void)
{
	if (draft_exists(&newest))
		unlinkat(newest.folder, newest.name, 0);
}

static void remove_and_end(int number)
{
	draft_remove_newest();
	raise(number);
}

static void remove_on_signals(const struct draft *draft)
{
	static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
	struct sigaction action = {.sa_handler = remove_and_end, .sa_flags = (int)SA_RESETHAND},
			 present;

	newest = *draft;
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (!sigaction(endings[i], NULL, &present) && present.sa_handler == SIG_DFL)
			sigaction(endings[i], &action, NULL);
	/* At `ulimit -f`, the write fails instead. */
	signal(SIGXFSZ, SIG_IGN);
}

struct error *draft_create(struct draft *draft, int folder, mode_t mode, int *fd)
{
	struct draft made = {.folder = folder};

	do {
		snprintf(made.name, sizeof(made.name), ".armprof-%x-%x", (unsigned)getpid(),
			 (unsigned)clock_ns(CLOCK_MONOTONIC));
		*fd = openat(folder, made.name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	} while (*fd < 0 && errno == EEXIST);
	if (*fd < 0)
		return error_cause(errno);
	*draft = made;
	remove_on_signals(draft);
	return NULL;
}

struct error *draft_rename(struct draft *draft, const char *name)
{
	if (renameat(draft->folder, draft->name, draft->folder, name))
		return error_cause(errno);
	*draft->name = '\0';
	return NULL;
}

void draft_remove(struct draft *draft)
{
	if (draft_exists(draft))
		unlinkat(draft->folder, draft->name, 0);
	*draft->name = '\0';
}
