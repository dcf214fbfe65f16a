/*
 * time_and_faults MS PAGES [PAGES...]: take_time() spins for MS of CPU time, and take_faults()
 * faults in PAGES. Each further number is a thread, named worker, that faults in that many.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

__attribute__((noinline)) void take_time(long ms);
__attribute__((noinline)) void take_faults(long count);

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

	madvise(pages, count * size, MADV_NOHUGEPAGE);
	for (long page = 0; page < count; page++)
		((volatile char *)pages)[page * size] = 1;
}

static void *work(void *count)
{
	pthread_setname_np(pthread_self(), "worker");
	take_faults(strtol(count, NULL, 10));
	return NULL;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;
	take_time(strtol(argv[1], NULL, 10));
	take_faults(strtol(argv[2], NULL, 10));
	for (int i = 3; i < argc; i++) {
		pthread_t thread;

		if (pthread_create(&thread, NULL, work, argv[i]) || pthread_join(thread, NULL))
			return 1;
	}
	return 0;
}
