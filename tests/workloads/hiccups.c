/*
 * hiccups SECONDS [SPIKE_MS STALL_MS]: serves requests at a steady pace. At 30% of its time it
 * rebuilds an index, and at 70% it sleeps; it prints when each began and ended, in milliseconds.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))

static volatile unsigned sink;

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static NOINLINE void mix(int rounds)
{
	while (rounds--)
		sink = sink * 31 + 7;
}

static NOINLINE void parse_request(void)
{
	mix(200000 + (int)(random() % 800000));
	sink++;
}

static NOINLINE void send_reply(void)
{
	mix(100000 + (int)(random() % 400000));
	sink--;
}

static NOINLINE void rebuild_index(double until)
{
	while (now_ms() < until)
		mix(100000);
}

static NOINLINE void await_backend(long ms)
{
	nanosleep(&(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
	sink++;
}

static NOINLINE void serve(double until)
{
	while (now_ms() < until) {
		parse_request();
		send_reply();
	}
}

int main(int argc, char **argv)
{
	double start = now_ms(), length = 1e3 * strtod(argv[1], NULL);

	if (argc == 4) {
		serve(start + 0.3 * length);
		printf("%.0f ", now_ms() - start);
		rebuild_index(now_ms() + strtod(argv[2], NULL));
		printf("%.0f ", now_ms() - start);
		serve(start + 0.7 * length);
		printf("%.0f ", now_ms() - start);
		await_backend(strtol(argv[3], NULL, 10));
		printf("%.0f\n", now_ms() - start);
	}
	serve(start + length);
	return 0;
}
