#include "capture/witness.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"

/* `timeout` signals its child and then the group, and systemd one process after the other. */
#define SENDER_TIME_US 20000

#define STAND_IN "group-witness"

void witness_serve_if_asked(const char *name)
{
	char echo;

	if (!name || strcmp(name, STAND_IN) != 0)
		return;
	prctl(PR_SET_NAME, STAND_IN);
	while (read(STDIN_FILENO, &echo, 1) == 1 && write(STDOUT_FILENO, &echo, 1) == 1)
		;
	_exit(0);
}

static bool spawn_echo(int channel, pid_t *pid)
{
	posix_spawn_file_actions_t actions;

	if (posix_spawn_file_actions_init(&actions))
		return false;

	char *nothing[] = {NULL};
	bool spawned =
		!posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) &&
		!posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) &&
		(!posix_spawn(pid, "/bin/cat", &actions, NULL, (char *[]){"cat", NULL}, nothing) ||
		 !posix_spawn(pid, "/proc/self/exe", &actions, NULL, (char *[]){STAND_IN, NULL},
			      nothing));

	posix_spawn_file_actions_destroy(&actions);
	return spawned;
}

void witness_start(struct witness *witness)
{
	int ends[2];
	char echo = 0;

	witness->pid = 0;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return;

	bool spawned = spawn_echo(ends[1], &witness->pid);

	close(ends[1]);
	witness->lifeline = ends[0];
	if (!spawned) {
		witness->pid = 0;
		close(ends[0]);
	} else if (send(ends[0], &echo, 1, MSG_NOSIGNAL) == 1) {
		/* Once it answers, its start no longer takes time from the command. */
		(void)!read(ends[0], &echo, 1);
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
