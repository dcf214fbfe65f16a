#include "workload.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "process_state.h"

#define TRACED_EXEC_MS 10

static int exec_status(int code)
{
	return code == ENOENT || code == ENOTDIR ? 127 : 126;
}

static _Noreturn void run_child(char **command, bool output_to_stderr, int channel)
{
	char go;

	if (TEMP_FAILURE_RETRY(read(channel, &go, 1)) != 1)
		_exit(125);
	if (output_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	process_restore();
	execvp(command[0], command);

	int code = errno;

	send(channel, &code, sizeof(code), MSG_NOSIGNAL);
	_exit(exec_status(code));
}

struct error *workload_fork(char **command, bool output_to_stderr, struct workload *workload)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_errno(errno, "cannot start '%s'", command[0]);

	pid_t pid = fork();
	int code = errno;

	if (!pid) {
		close(ends[0]);
		run_child(command, output_to_stderr, ends[1]);
	}
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return error_errno(code, "cannot start '%s'", command[0]);
	}
	*workload = (struct workload){pid, command[0], ends[0], .is_held = true};
	return NULL;
}

static uint64_t timeval_ns(struct timeval time)
{
	return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_usec * NS_PER_US;
}

static void reap(struct workload *workload, int flags)
{
	struct rusage usage = {0};
	int status = 0;

	if (workload->has_exited)
		return;
	for (pid_t tid = 0; tid != workload->pid || WIFSTOPPED(status);) {
		tid = TEMP_FAILURE_RETRY(wait4(workload->tracer ? -1 : workload->pid, &status,
					       flags | __WALL, &usage));
		if (tid <= 0)
			return;
		if (workload->tracer)
			workload->take_status(workload->tracer, tid, status);
	}
	workload->has_exited = true;
	workload->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	workload->user_ns = timeval_ns(usage.ru_utime);
	workload->system_ns = timeval_ns(usage.ru_stime);
}

static struct error *exec_error(const char *name, int code)
{
	bool is_path = strchr(name, '/'), exists = !access(name, F_OK);

	if (code == ENOENT && !is_path)
		return exists ? error_new("%s: command not found in PATH; run it as ./%s", name,
					  name)
			      : error_new("%s: command not found; check its name and PATH", name);
	if (code == ENOENT && exists)
		return error_new("cannot run '%s': its interpreter or loader was not found; check "
				 "its #! line, or the architecture that it was built for",
				 name);
	if (code == EACCES)
		return error_new("cannot run '%s': %s; it must be an executable file (chmod +x)",
				 name, strerror(code));
	return error_errno(code, "cannot run '%s'", name);
}

struct error *workload_release(struct workload *workload)
{
	int code = 0;

	send(workload->channel, "", 1, MSG_NOSIGNAL);
	/* A signal stops a traced child before it gets to exec. */
	while (workload->tracer &&
	       !poll(&(struct pollfd){workload->channel, .events = POLLIN}, 1, TRACED_EXEC_MS))
		reap(workload, WNOHANG);

	ssize_t size = TEMP_FAILURE_RETRY(read(workload->channel, &code, sizeof(code)));

	close(workload->channel);
	workload->is_held = false;
	if (size != sizeof(code))
		return NULL;
	reap(workload, 0);
	return exec_error(workload->name, code);
}

void workload_check(struct workload *workload)
{
	if (workload_is_running(workload))
		reap(workload, WNOHANG);
}

bool workload_is_running(const struct workload *workload)
{
	return workload->pid && !workload->has_exited;
}

void workload_signal(const struct workload *workload, int signal)
{
	if (workload_is_running(workload))
		kill(workload->pid, signal);
}

void workload_abandon(struct workload *workload)
{
	if (!workload->is_held)
		return;
	workload->is_held = false;
	close(workload->channel);
	workload_signal(workload, SIGKILL);
	reap(workload, 0);
}
