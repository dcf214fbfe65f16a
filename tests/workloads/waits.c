/*
 * waits MS: waits in known ways, each for some multiple of MS, and prints what it measured itself:
 * a line of JSON for each function, and two for the helper thread: from inside and from outside.
 */
#define _GNU_SOURCE 1
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))
/* Keeps the call before it from becoming a jump. */
#define STAY __asm__ volatile("" ::: "memory")

static long long unit_ns;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t is_held;
static int ends[2];
static char block[4 << 20];

static long long now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static APART void nap(long long ns)
{
	if (nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL))
		abort();
}

static APART void nap_once(void)
{
	nap(4 * unit_ns);
	STAY;
}

/* More waits than the others, and less time. */
static APART void nap_often(void)
{
	for (int i = 0; i < 6; i++)
		nap(unit_ns / 4);
	STAY;
}

static APART void take_lock(void)
{
	pthread_mutex_lock(&lock);
	pthread_mutex_unlock(&lock);
	STAY;
}

static APART void read_pipe(void)
{
	if (read(ends[0], block, 1) != 1)
		abort();
}

static APART void sync_file(void)
{
	char name[] = "synced-XXXXXX"; /* runs share their folder */
	int fd = mkstemp(name);

	if (write(fd, block, sizeof(block) / 4) < 0 || fsync(fd) || close(fd) || unlink(name))
		abort();
}

static APART void compute(void)
{
	for (long long end = now(CLOCK_THREAD_CPUTIME_ID) + unit_ns;
	     now(CLOCK_THREAD_CPUTIME_ID) < end;)
		for (volatile int i = 0; i < 200000; i++)
			;
}

static void tell(const char *key, const char *name, long long start, long long cpu_start)
{
	printf("{\"%s\": \"%s\", \"tid\": %d, \"start\": %lld, \"ns\": %lld, \"cpu_ns\": %lld}\n",
	       key, name, gettid(), start, now(CLOCK_MONOTONIC) - start,
	       now(CLOCK_THREAD_CPUTIME_ID) - cpu_start);
}

#define TIMED(function)                                                                            \
	do {                                                                                       \
		long long cpu_start = now(CLOCK_THREAD_CPUTIME_ID), start = now(CLOCK_MONOTONIC);  \
                                                                                                   \
		function();                                                                        \
		tell("function", #function, start, cpu_start);                                     \
	} while (0)

static APART void hold_lock(void)
{
	pthread_mutex_lock(&lock);
	sem_post(&is_held);
	nap(3 * unit_ns);
	pthread_mutex_unlock(&lock);
	STAY;
}

static APART void write_late(void)
{
	nap(2 * unit_ns);
	if (write(ends[1], "x", 1) != 1)
		abort();
}

static void *help(void *unused)
{
	long long start = now(CLOCK_MONOTONIC);

	prctl(PR_SET_NAME, "helper");
	hold_lock();
	write_late();
	tell("thread", "helper", start, 0);
	return unused;
}

int main(int argc, char **argv)
{
	long long created;
	pthread_t helper;

	if (argc != 2 || pipe(ends) || sem_init(&is_held, 0, 0))
		return 2;
	unit_ns = strtol(argv[1], NULL, 10) * 1000000LL;
	TIMED(nap_once);
	TIMED(nap_often);
	TIMED(compute);
	TIMED(sync_file);
	created = now(CLOCK_MONOTONIC);
	pthread_create(&helper, NULL, help, NULL);
	sem_wait(&is_held);
	TIMED(take_lock);
	TIMED(read_pipe);
	pthread_join(helper, NULL);
	tell("joined", "helper", created, 0);
	return 0;
}
