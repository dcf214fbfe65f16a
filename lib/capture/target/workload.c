#include "workload.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define TRACED_EXEC_MS 10

static const int served_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD};
static const int raised_limits[] = {RLIMIT_NOFILE, RLIMIT_MEMLOCK};

/* Signals and limits belong to the process, and so does the memory of them. */
static struct {
	bool is_saved;
	sigset_t mask, ignored;
	struct rlimit limits[COUNT_OF(raised_limits)];
} original;

static void set_ignored(int number, bool ignored)
{
	signal(number, ignored ? SIG_IGN : SIG_DFL);
}

static void save_and_change(const sigset_t *served)
{
	original.is_saved = true;
	sigemptyset(&original.ignored);
	for (int number = 1; number < SIGSYS; number++) {
		struct sigaction action;

		if (!sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN)
			sigaddset(&original.ignored, number);
	}
	sigprocmask(SIG_BLOCK, served, &original.mask);
	set_ignored(SIGPIPE, true);
	set_ignored(SIGXFSZ, true);
	set_ignored(SIGCHLD, false); /* or the command's status would be thrown away */
	for (size_t i = 0; i < COUNT_OF(raised_limits); i++) {
		struct rlimit *limit = &original.limits[i];

		getrlimit(raised_limits[i], limit);
		setrlimit(raised_limits[i], &(struct rlimit){limit->rlim_max, limit->rlim_max});
	}
}

static void restore_original(void)
{
	for (size_t i = 0; i < COUNT_OF(raised_limits); i++)
		setrlimit(raised_limits[i], &original.limits[i]);
	set_ignored(SIGPIPE, process_ignored_signal(SIGPIPE));
	set_ignored(SIGXFSZ, process_ignored_signal(SIGXFSZ));
	set_ignored(SIGCHLD, process_ignored_signal(SIGCHLD));
	sigprocmask(SIG_SETMASK, &original.mask, NULL);
}

struct error *process_prepare(int *signal_fd)
{
	sigset_t served;

	sigemptyset(&served);
	for (size_t i = 0; i < COUNT_OF(served_signals); i++)
		sigaddset(&served, served_signals[i]);
	if (!original.is_saved)
		save_and_change(&served);
	*signal_fd = signalfd(-1, &served, SFD_CLOEXEC | SFD_NONBLOCK);
	return *signal_fd < 0 ? error_errno(errno, "cannot watch for signals") : NULL;
}

bool process_ignored_signal(int signal)
{
	return sigismember(&original.ignored, signal) == 1;
}

static uint64_t deaf_until;

static void end_unless_deaf(int number)
{
	if (clock_ns(CLOCK_MONOTONIC) < deaf_until)
		return;
	signal(number, SIG_DFL);
	raise(number);
}

void process_heed_signals_after(uint64_t ns)
{
	static const int ending[] = {SIGINT, SIGTERM, SIGHUP};
	struct sigaction action = {.sa_handler = end_unless_deaf, .sa_flags = SA_RESTART};
	sigset_t heeded;

	deaf_until = clock_ns(CLOCK_MONOTONIC) + ns;
	sigemptyset(&heeded);
	for (size_t i = 0; i < COUNT_OF(ending); i++)
		if (!process_ignored_signal(ending[i]) && !sigaction(ending[i], &action, NULL))
			sigaddset(&heeded, ending[i]);
	sigprocmask(SIG_UNBLOCK, &heeded, NULL);
}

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
	restore_original();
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
