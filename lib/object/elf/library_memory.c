#include "library_memory.h"

#include <elfutils/libdw.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

/* A field of a struct at NULL lies below this. */
#define NULL_REACH 4096

static _Thread_local unsigned watches;

/* errno counts only inside a watch, which has cleared it. */
static void explain_crash(int number, siginfo_t *info, void *context)
{
	bool is_own = number == SIGABRT
			      ? info->si_pid == getpid()
			      : info->si_code > 0 && (uintptr_t)info->si_addr < NULL_REACH;

	(void)context;
	if (watches && errno == ENOMEM && is_own)
		memory_exhausted();
	raise(number);
}

static void watch_for_crashes(void)
{
	static const int crashes[] = {SIGSEGV, SIGABRT};
	struct sigaction action = {.sa_sigaction = explain_crash,
				   .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)},
			 present;

	for (size_t i = 0; i < COUNT_OF(crashes); i++)
		if (!sigaction(crashes[i], NULL, &present) && present.sa_handler == SIG_DFL)
			sigaction(crashes[i], &action, NULL);
}

int library_memory_begin(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int before = errno;

	pthread_once(&once, watch_for_crashes);
	watches++;
	errno = 0;
	return before;
}

/* The libraries' error numbers are private; their texts are translated only after setlocale(). */
static bool says_no_memory(const char *message)
{
	return !text_compare(message, "out of memory");
}

/* errno alone would not do: a malloc() that succeeds at its second try leaves ENOMEM too. */
void library_memory_end(const int *before)
{
	if (errno == ENOMEM && (says_no_memory(elf_errmsg(0)) || says_no_memory(dwarf_errmsg(0))))
		memory_exhausted();
	watches--;
	errno = *before;
}
