/*
 * A server whose master only waits. Of its two workers, the second is a grandchild.
 *
 * Each prints "ready", and on SIGUSR1 takes 100 page faults in serve() and 200 ms of CPU time.
 * The first then ends and is waited for, the second stays, and each prints "served".
 */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define LARGEST_PAGE 65536L
#define PAGES 100

__attribute__((noinline)) static void serve(void)
{
	volatile char *pages = mmap(NULL, PAGES * LARGEST_PAGE, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)pages, PAGES * LARGEST_PAGE, MADV_NOHUGEPAGE);
	for (long i = 0; i < PAGES; i++)
		pages[i * LARGEST_PAGE] = 1;
}

static void spin_until(clock_t end)
{
	while (clock() < end)
		continue;
}

static void work(const sigset_t *go)
{
	int number;

	spin_until(CLOCKS_PER_SEC / 5); /* before any measuring */
	puts("ready");
	sigwait(go, &number);
	serve();
	spin_until(clock() + CLOCKS_PER_SEC / 5);
}

int main(void)
{
	sigset_t go;

	setlinebuf(stdout);
	setpgid(0, 0);
	sigemptyset(&go);
	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);
	if (!fork()) {
		work(&go);
		return 0;
	}
	if (fork()) {
		wait(NULL);
		puts("served");
	} else if (!fork()) {
		work(&go);
		puts("served");
	}
	sleep(60);
	return 0;
}
