/* A loop that is always inlined, so that its time belongs to the function that uses it. */
#pragma once

#include <time.h>

static inline __attribute__((always_inline)) unsigned stir(unsigned x)
{
	for (unsigned i = 0; i < 400000; i++) {
		x = x * 1664525U + 1;
		__asm__ volatile("" : "+r"(x));
	}
	return x;
}

/* Uses that much CPU time, however busy the machine is. */
static inline __attribute__((always_inline)) void burn(long milliseconds)
{
	clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);

	while (clock() < end)
		stir(1);
}
