/*
 * Spends its time in a loop that is inlined into host(), between long stretches of cold code.
 * With an argument, it spends it in main() and the vDSO instead.
 */
#include <time.h>

#define COLD_CODE (sink++, sink++, sink++, sink++, sink++, sink++, sink++, sink++)

volatile unsigned sink;

static inline __attribute__((always_inline)) unsigned stir(unsigned x, unsigned n)
{
	while (n--) {
		x = x * 1664525u + 1;
		__asm__ volatile("" : "+r"(x));
	}
	return x;
}

__attribute__((noinline)) void host(unsigned n)
{
	COLD_CODE;
	sink = stir(sink, n / 4); /* the lighter call */
	COLD_CODE;
	sink = stir(sink, n); /* the heavier call */
	COLD_CODE;
}

int main(int argc, char **argv)
{
	struct timespec now;

	(void)argv;
	for (int i = 0; argc > 1 && i < 2000000; i++) {
		clock_gettime(CLOCK_MONOTONIC, &now);
		sink = stir(sink, 20);
	}
	if (argc == 1)
		host(120000000);
	return 0;
}
