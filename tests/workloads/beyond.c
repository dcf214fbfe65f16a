/*
 * Stacks that a copy cannot hold.  Usage: beyond CASE [CPU_MILLISECONDS]
 *   deep     main, 60 frames of descend() with 1 KiB each, spin
 *   deeper   the same with 200, which is more than the kernel's own chain holds
 *   sparse   main;untouched;spin, with pages between them that were never used
 *   signal   main;interrupted;[trampoline];handler;spin, with the handler on an alternate stack
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#define KEEP __attribute__((noinline))

volatile unsigned sink, is_done;
static long milliseconds;

/* A guest's clock also runs while its host is busy, so some work is done in any case. */
KEEP unsigned spin(void)
{
	clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);
	unsigned x = 1;

	for (long turn = 0; turn < milliseconds / 25 || clock() < end; turn++) {
		for (unsigned i = 0; i < 5000000; i++) {
			x = x * 1664525u + 1;
			__asm__ volatile("" : "+r"(x));
		}
	}
	return x;
}

KEEP unsigned descend(unsigned depth)
{
	volatile char room[1024];

	room[0] = 1;
	sink = depth > 1 ? descend(depth - 1) : spin();
	return room[0];
}

KEEP unsigned untouched(void)
{
	volatile char room[1 << 18];

	room[0] = 1;
	sink = spin();
	return room[0];
}

KEEP void handler(int signo)
{
	sink = spin() + signo;
	is_done = 1;
}

KEEP void interrupted(void)
{
	static char stack[1 << 16];

	sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof(stack)}, NULL);
	sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK},
		  NULL);
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 10000}, NULL);
	while (!is_done)
		;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		return 2;
	milliseconds = argc > 2 ? strtol(argv[2], NULL, 10) : 100;
	if (!strcmp(argv[1], "signal"))
		interrupted();
	else if (!strcmp(argv[1], "sparse"))
		sink = untouched();
	else
		sink = descend(strcmp(argv[1], "deep") ? 200 : 60);
	return 0;
}
