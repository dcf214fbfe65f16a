#include "wait_words.h"

#include <inttypes.h>
#include <linux/futex.h>
#include <poll.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "arch/system_calls.h"
#include "base/procfs.h"
#include "base/text.h"

#define LONGEST_PATH 512
#define MOST_POLLED 3
#define LOCK_PI2 13 /* FUTEX_LOCK_PI2, since Linux 5.14 */

/* The words of glibc's mutex: the futex, a count, its owner, and then how many use it. */
#define MUTEX_OWNER 2
#define MUTEX_USERS(word_size) ((word_size) == 8 ? 3 : 4)
#define MUTEX_WORDS 5
#define MUTEX_CONTENDED 2

/* "TCP socket:[INODE]", for the worker to look up. */
static void add_socket(struct wait_words *words, const char *path, const char *link)
{
	char protocol[32] = "";

	if (getxattr(path, "system.sockprotoname", protocol, sizeof(protocol) - 1) > 0)
		buffer_printf(&words->text, "%s %s", protocol, link);
	else
		buffer_printf(&words->text, "socket");
}

static void add_descriptor(struct wait_words *words, uint32_t tid, int fd)
{
	static const char anonymous_link[] = "anon_inode:";
	char path[64], link[LONGEST_PATH] = "";

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/fd/%d", tid, fd);
	buffer_printf(&words->text, " ");
	if (readlink(path, link, sizeof(link) - 1) <= 0)
		buffer_printf(&words->text, "fd %d", fd);
	else if (text_starts_with(link, "socket:["))
		add_socket(words, path, link);
	else if (text_starts_with(link, "pipe:["))
		buffer_printf(&words->text, "pipe (fd %d)",
			      fd); /* its inode differs in every run */
	else if (text_starts_with(link, anonymous_link))
		buffer_printf(&words->text, "%s", link + strlen(anonymous_link));
	else
		buffer_printf(&words->text, "%s", link);
}

static void add_path(struct wait_words *words, uint32_t tid, uint64_t address)
{
	char path[LONGEST_PATH] = "";

	if (read_process_memory(tid, address, path, sizeof(path) - 1) && *path)
		buffer_printf(&words->text, " %s", path);
}

static void add_polled(struct wait_words *words, uint32_t tid, uint64_t address, uint32_t count)
{
	struct pollfd polled[MOST_POLLED];
	size_t size = count * sizeof(*polled);

	if (count > MOST_POLLED || read_process_memory(tid, address, polled, size) != size)
		return;
	for (size_t i = 0, listed = 0; i < count; i++) {
		if (polled[i].fd < 0)
			continue;
		buffer_printf(&words->text, listed++ ? "," : "");
		add_descriptor(words, tid, polled[i].fd);
	}
}

/* 0 unless the futex is a lock of a kind that tells. */
static uint32_t owner_of(const struct system_call *call, const struct record *record)
{
	uint32_t operation = (uint32_t)call->arguments[1] & FUTEX_CMD_MASK;
	uint32_t expected = (uint32_t)call->arguments[2], lock[MUTEX_WORDS] = {0};
	bool inherits_priority = operation == FUTEX_LOCK_PI || operation == LOCK_PI2;

	if (!inherits_priority && expected != MUTEX_CONTENDED && !(expected & FUTEX_WAITERS))
		return 0;
	read_process_memory(record->tid, call->arguments[0], lock, sizeof(lock));
	if (inherits_priority)
		return lock[0] & FUTEX_TID_MASK;
	/* A robust mutex has its owner in the futex as well. */
	if (expected != MUTEX_CONTENDED && (lock[0] & FUTEX_TID_MASK) != lock[MUTEX_OWNER])
		return 0;
	return lock[MUTEX_USERS(record->look.word_size)] ? lock[MUTEX_OWNER] : 0;
}

static void add_futex(struct wait_words *words, const struct system_call *call,
		      struct record *record)
{
	uint32_t owner = owner_of(call, record);

	buffer_printf(&words->text, " %#" PRIx64, call->arguments[0]);
	if (owner && words->is_thread(words->context, record->pid, owner))
		record->look.holder_tid = owner;
}

static void add_call(struct wait_words *words, const struct waiting_call *known,
		     const struct system_call *call, struct record *record)
{
	buffer_printf(&words->text, "%s", known->name);
	switch (known->subject) {
	case SUBJECT_FD:
		add_descriptor(words, record->tid, (int)call->arguments[0]);
		break;
	case SUBJECT_PATH:
	case SUBJECT_PATH_AT:
		add_path(words, record->tid, call->arguments[known->subject == SUBJECT_PATH_AT]);
		break;
	case SUBJECT_POLLED:
		add_polled(words, record->tid, call->arguments[0], (uint32_t)call->arguments[1]);
		break;
	case SUBJECT_FUTEX:
		add_futex(words, call, record);
		break;
	case SUBJECT_NONE:
		break;
	}
}

void wait_words_add(struct wait_words *words, const struct system_call *call, struct record *record)
{
	const struct waiting_call *known = waiting_call_find(call->arch, call->number);
	AUTO_FREE char *channel = known ? NULL : live_thread_channel(record->pid, record->tid);

	words->text.size = 0;
	if (known)
		add_call(words, known, call, record);
	else if (channel)
		buffer_printf(&words->text, "the kernel's %s", channel);
	else if (call->number > 0)
		buffer_printf(&words->text, "system call %ld", call->number);
	record->look.what = words->text.size ? buffer_text(&words->text) : NULL;
}
