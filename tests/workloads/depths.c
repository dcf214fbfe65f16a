/*
 * Deep stacks whose truth shows in their leaf.  Usage: depths FRAMES STEPS TURNS [THREADS]
 * Each turn does STEPS steps in each of three leaves, and descend() has frames of 2 KiB:
 *   take_turns;left;descend...;under_left
 *   take_turns;right;descend...;under_right
 *   take_turns;shallow
 * With 0 STEPS a leaf sleeps for half a second instead.
 * The first two stacks differ in nothing but the return addresses of left() and right().
 */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define MOST_THREADS 64

static unsigned frames, steps, turns;
static _Thread_local unsigned (*volatile leaf)(void);
_Thread_local volatile unsigned sink;

#define LEAF(name, seed)                                                                           \
	KEEP unsigned name(void)                                                                   \
	{                                                                                          \
		unsigned x = steps ? (seed) : (seed) + usleep(500000);                             \
		for (unsigned i = steps; i; i--) {                                                 \
			x = x * 1664525u + 1;                                                      \
			__asm__ volatile("" : "+r"(x));                                            \
		}                                                                                  \
		return x;                                                                          \
	}

LEAF(under_left, 1)
LEAF(under_right, 2)
LEAF(shallow, 3)

KEEP unsigned descend(unsigned depth)
{
	volatile char room[2048];

	room[0] = 1;
	sink = depth > 1 ? descend(depth - 1) : leaf();
	return room[0];
}

KEEP void left(void)
{
	leaf = under_left;
	sink = descend(frames);
}

KEEP void right(void)
{
	leaf = under_right;
	sink = descend(frames);
}

KEEP void *take_turns(void *unused)
{
	for (unsigned i = 0; i < turns; i++) {
		left();
		right();
		sink = shallow();
	}
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t threads[MOST_THREADS];
	unsigned long count = argc > 4 ? strtoul(argv[4], NULL, 10) : 0;

	if (argc < 4 || count > MOST_THREADS)
		return 2;
	frames = (unsigned)strtoul(argv[1], NULL, 10);
	steps = (unsigned)strtoul(argv[2], NULL, 10);
	turns = (unsigned)strtoul(argv[3], NULL, 10);
	for (unsigned i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, take_turns, NULL))
			return 1;
	for (unsigned i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	if (!count)
		take_turns(NULL);
	return 0;
}
