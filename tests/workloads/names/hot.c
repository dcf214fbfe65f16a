/*
 * A program or a library with one hot function, which -DHOT=NAME names. -DSALT=N makes another
 * build of the same size.  Usage: hot [MILLISECONDS [wait]]
 * With `wait`, it stays until its input ends.
 */
#include <stdlib.h>
#include <unistd.h>

#include "burn.h"

#ifndef HOT
#define HOT hot
#endif
#ifndef SALT
#define SALT 1
#endif

volatile int salt;

void run(long milliseconds);

static __attribute__((noinline)) void HOT(long milliseconds)
{
	salt = SALT;
	burn(milliseconds); /* the calling line */
}

void run(long milliseconds)
{
	HOT(milliseconds);
	salt++;
}

#ifndef LIBRARY
int main(int argc, char **argv)
{
	run(argc > 1 ? strtol(argv[1], NULL, 10) : 100);
	return argc > 2 && read(STDIN_FILENO, &(char){0}, 1);
}
#endif
