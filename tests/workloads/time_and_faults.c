/*
 * Takes a known amount of CPU time, and exact numbers of page faults.
 *
 * Usage: time_and_faults [-w] [-n NAME] [-x STATUS] MS PAGES [PAGES...]
 *
 * take_time() spins for MS of CPU time, and take_faults() faults in PAGES through an inlined
 * function. Each further number is a thread, named worker, that faults in that many.
 * -w prints "ready" before the work and "done" after it, and each time waits for a line.
 * Built with -DSTEADY_PAGES=N, steady() first takes N faults in the array `table`.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#ifndef STEADY_PAGES
#define STEADY_PAGES 0
#endif
#define LARGEST_PAGE 65536

__attribute__((noinline)) void steady(void);
__attribute__((noinline)) void take_time(long ms);
__attribute__((noinline)) void take_faults(long count);

volatile char table[(STEADY_PAGES + 1) * LARGEST_PAGE];

static inline __attribute__((always_inline)) void poke(volatile char *byte)
{
	*byte = 1; /* the store */
}

void steady(void)
{
	for (long i = 1; i <= STEADY_PAGES; i++)
		table[i * LARGEST_PAGE] = 1;
}

void take_time(long ms)
{
	for (clock_t start = clock(); (clock() - start) / (CLOCKS_PER_SEC / 1000) < ms;)
		for (volatile int i = 0; i < 200000; i++)
			;
}

void take_faults(long count)
{
	long size = sysconf(_SC_PAGESIZE);
	char *pages = mmap(NULL, count * size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (long page = 0; page < count; page++)
		poke(pages + page * size); /* the call */
}

static void *work(void *count)
{
	pthread_setname_np(pthread_self(), "worker");
	take_faults(strtol(count, NULL, 10));
	return NULL;
}

static void say_and_wait(const char *state)
{
	char line[16];

	puts(state);
	fflush(stdout);
	if (!fgets(line, sizeof(line), stdin))
		exit(1);
}

int main(int argc, char **argv)
{
	bool waits = false;
	int status = 0;

	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	for (int option; (option = getopt(argc, argv, "wn:x:")) != -1;) {
		if (option == 'w')
			waits = true;
		else if (option == 'n')
			prctl(PR_SET_NAME, optarg);
		else if (option == 'x')
			status = (int)strtol(optarg, NULL, 10);
		else
			return 2;
	}
	if (argc - optind < 2)
		return 2;
	if (waits)
		say_and_wait("ready");
	steady();
	take_time(strtol(argv[optind], NULL, 10));
	take_faults(strtol(argv[optind + 1], NULL, 10));
	for (int i = optind + 2; i < argc; i++) {
		pthread_t thread;

		if (pthread_create(&thread, NULL, work, argv[i]) || pthread_join(thread, NULL))
			return 1;
	}
	if (waits)
		say_and_wait("done");
	return status;
}
