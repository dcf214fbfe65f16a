#include "process_state.h"

#include <sys/resource.h>

#include "base/clock.h"
#include "base/memory.h"

static const int served_signals[] = {SIGINT,  SIGTERM, SIGHUP,	SIGQUIT,
				     SIGUSR1, SIGUSR2, SIGCHLD, SIGIO};
static const int raised_limits[] = {RLIMIT_NOFILE, RLIMIT_MEMLOCK};

/* Signals and limits belong to the process, and so does the memory of them. */
static struct {
	bool is_saved;
	sigset_t mask, ignored;
	struct rlimit limits[COUNT_OF(raised_limits)];
} original;

static sigset_t served_set(void)
{
	sigset_t served;

	sigemptyset(&served);
	for (size_t i = 0; i < COUNT_OF(served_signals); i++)
		sigaddset(&served, served_signals[i]);
	return served;
}

static void set_ignored(int number, bool ignored)
{
	signal(number, ignored ? SIG_IGN : SIG_DFL);
}

void process_prepare(void)
{
	sigset_t served = served_set();

	if (original.is_saved)
		return;
	original.is_saved = true;
	sigemptyset(&original.ignored);
	for (int number = 1; number < SIGSYS; number++) {
		struct sigaction action;

		if (!sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN)
			sigaddset(&original.ignored, number);
	}
	sigprocmask(SIG_BLOCK, &served, &original.mask);
	set_ignored(SIGPIPE, true);
	set_ignored(SIGXFSZ, true);
	set_ignored(SIGCHLD, false); /* or the command's status would be thrown away */
	for (size_t i = 0; i < COUNT_OF(raised_limits); i++) {
		struct rlimit *limit = &original.limits[i];

		getrlimit(raised_limits[i], limit);
		setrlimit(raised_limits[i], &(struct rlimit){limit->rlim_max, limit->rlim_max});
	}
}

void process_restore(void)
{
	for (size_t i = 0; i < COUNT_OF(raised_limits); i++)
		setrlimit(raised_limits[i], &original.limits[i]);
	set_ignored(SIGPIPE, process_ignored_signal(SIGPIPE));
	set_ignored(SIGXFSZ, process_ignored_signal(SIGXFSZ));
	set_ignored(SIGCHLD, process_ignored_signal(SIGCHLD));
	sigprocmask(SIG_SETMASK, &original.mask, NULL);
}

/* A signalfd would wake at every signal to any thread, and the readers get one at each sample. */
bool process_await_signal(uint64_t ns, siginfo_t *info)
{
	struct timespec timeout = {(time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S)};
	sigset_t served = served_set();

	return sigtimedwait(&served, info, &timeout) > 0;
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
