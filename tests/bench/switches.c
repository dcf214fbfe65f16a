/* switches ROUNDS: two threads on one CPU take turns, each with 100 us of work a turn. */
#define _GNU_SOURCE 1
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define TURN_NS 100000

static int pipes[2][2];
static long rounds;

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* By the clock, so that the machine's changing speed does not hide what the switches cost. */
static void *take_turns(void *is_second)
{
	int side = is_second != NULL;
	char token;

	for (long i = 0; i < rounds && read(pipes[side][0], &token, 1) == 1; i++) {
		for (long long end = now() + TURN_NS; now() < end;)
			;
		if (write(pipes[!side][1], &token, 1) != 1)
			abort();
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t second;
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	/* As batch threads, neither preempts the other as it wakes: there is one switch a turn. */
	if (argc != 2 || sched_setaffinity(0, sizeof(one), &one) ||
	    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) || pipe(pipes[0]) ||
	    pipe(pipes[1]) || write(pipes[0][1], "x", 1) != 1)
		return 2;
	rounds = strtol(argv[1], NULL, 10);
	pthread_create(&second, NULL, take_turns, &second);
	take_turns(NULL);
	return pthread_join(second, NULL);
}
