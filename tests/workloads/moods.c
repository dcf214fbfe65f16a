/*
 * Works in calm() until the file exists, then in stormy() for as long as it does, then says so and
 * exits with 3.  Usage: moods FILE
 */
#include <stdio.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define STEPS 2000000

volatile unsigned sink;

KEEP void calm(void)
{
	for (unsigned i = 0; i < STEPS; i++)
		sink += i;
}

KEEP void stormy(void)
{
	for (unsigned i = 0; i < STEPS; i++)
		sink ^= i;
}

int main(int argc, char **argv)
{
	while (access(argv[argc - 1], F_OK))
		calm();
	while (!access(argv[argc - 1], F_OK))
		stormy();
	puts("the storm is over");
	return 3;
}
