/*
 * Stacks that never repeat: a recursion that picks one of two functions at random at each level.
 * Usage: wander MS DEPTH. It takes MS of CPU time, nearly all of it in leaf().
 */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

__attribute__((noinline)) void leaf(void);
__attribute__((noinline)) void left(int depth);
__attribute__((noinline)) void right(int depth);

static volatile long sink;
static uint32_t state = 1;

static int toss(void)
{
	state ^= state << 13;
	state ^= state >> 17;
	state ^= state << 5;
	return state >> 10 & 1;
}

void leaf(void)
{
	for (long i = 0; i < 50000; i++)
		sink += i;
}

void left(int depth)
{
	if (!depth)
		leaf();
	else if (toss())
		left(depth - 1);
	else
		right(depth - 1);
	sink += 1;
}

void right(int depth)
{
	if (!depth)
		leaf();
	else if (toss())
		left(depth - 1);
	else
		right(depth - 1);
	sink += 2;
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	double seconds = strtod(argv[1], NULL) / 1000;
	int depth = (int)strtol(argv[2], NULL, 10);

	for (struct timespec used = {0}; (double)used.tv_sec + (double)used.tv_nsec / 1e9 < seconds;
	     clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used))
		left(depth);
	return 0;
}
