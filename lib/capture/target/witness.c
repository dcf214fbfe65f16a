#include "witness.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"

/* `timeout` signals its child and then the group, and systemd one process after the other. */
#define SENDER_TIME_US 20000

void witness_start(struct witness *witness)
{
	posix_spawn_file_actions_t actions;
	int ends[2];

	witness->pid = 0;
	if (pipe2(ends, O_CLOEXEC))
		return;

	int failure = posix_spawn_file_actions_init(&actions);

	if (!failure) {
		failure = posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO)
				  ?: posix_spawn(&witness->pid, "/bin/cat", &actions, NULL,
						 (char *[]){"cat", NULL}, (char *[]){NULL});
		posix_spawn_file_actions_destroy(&actions);
	}
	close(ends[0]);
	witness->lifeline = ends[1];
	if (failure) {
		witness->pid = 0;
		close(ends[1]);
	}
}

static uint64_t pending_signals(pid_t pid)
{
	AUTO_FREE char *path = must_asprintf("/proc/%d/status", (int)pid);
	AUTO_FREE char *status = file_read_text(path);
	const char *mask = find_field(status, "ShdPnd");

	return mask ? strtoull(mask, NULL, 16) : 0;
}

static void drop_repeat(int number)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, number);
	sigtimedwait(&one, NULL, &(struct timespec){0});
}

bool witness_saw(struct witness *witness, int number)
{
	uint64_t bit = UINT64_C(1) << (number - 1);
	struct witness used = *witness;

	if (!witness->pid)
		return false;
	usleep(SENDER_TIME_US);
	if (pending_signals(used.pid)) {
		/* What is pending stays so; hence a new one, before the old one's last word. */
		witness_start(witness);
		witness->pending |= pending_signals(used.pid);
		witness_stop(&used);
	}
	if (!(witness->pending & bit))
		return false;
	witness->pending &= ~bit;
	drop_repeat(number);
	return true;
}

void witness_stop(struct witness *witness)
{
	if (!witness->pid)
		return;
	close(witness->lifeline);
	kill(witness->pid, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(witness->pid, NULL, 0));
	witness->pid = 0;
}
