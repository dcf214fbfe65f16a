/*
 * thread_churn THREADS LIFE_MS: each thread starts its successor after about LIFE_MS, and ends.
 * On SIGUSR1 the THREADS living ones each fault in 20 pages in touch_pages(), and the program
 * exits.
 */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define PAGES 20

static sem_t go, done;
static pthread_attr_t attributes;
static long life_ms, page_size;
static atomic_uint started;

__attribute__((noinline)) void touch_pages(volatile char *pages, long size);
void touch_pages(volatile char *pages, long size)
{
	for (long page = 0; page < PAGES; page++)
		pages[page * size] = 1;
}

static void start_thread(void);

static void *live(void *unused)
{
	long ns = (long)(started++ * 7919 % 1000 + 500) * life_ms * 1000;
	struct timespec end;

	clock_gettime(CLOCK_REALTIME, &end);
	end.tv_sec += (end.tv_nsec + ns) / 1000000000;
	end.tv_nsec = (end.tv_nsec + ns) % 1000000000;
	if (sem_timedwait(&go, &end)) {
		start_thread();
		return unused;
	}
	touch_pages(mmap(NULL, PAGES * page_size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
		    page_size);
	sem_post(&done);
	return unused;
}

static void start_thread(void)
{
	pthread_t thread;

	if (pthread_create(&thread, &attributes, live, NULL))
		abort();
}

int main(int argc, char **argv)
{
	long threads = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
	sigset_t wanted;

	if (!threads)
		return 2;
	life_ms = strtol(argv[2], NULL, 10);
	page_size = sysconf(_SC_PAGESIZE);
	sigemptyset(&wanted);
	sigaddset(&wanted, SIGUSR1);
	sigprocmask(SIG_BLOCK, &wanted, NULL);
	sem_init(&go, 0, 0);
	sem_init(&done, 0, 0);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 128 << 10);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	for (long i = 0; i < threads; i++)
		start_thread();
	puts("ready");
	fflush(stdout);
	sigwaitinfo(&wanted, NULL);
	for (long i = 0; i < threads; i++)
		sem_post(&go);
	for (long i = 0; i < threads; i++)
		sem_wait(&done);
	return 0;
}
