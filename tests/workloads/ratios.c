/*
 * ratios PAGES ROUNDS SPINS [BURST]
 *
 * fault() touches PAGES new pages, BURST at a time, and spins ROUNDS times for each.
 * compute() spins SPINS times, and touches nothing. They take turns in ten slices.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SLICES 10

/* Not a function, so that each caller keeps the samples. */
#define SPIN(rounds)                                                                               \
	for (long i = 0; i < (rounds); i++)                                                        \
	__asm__ volatile("" : "+r"(i))

static __attribute__((noinline)) void fault(long pages, long rounds, long burst)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE), size = pages * page;
	volatile char *memory =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		exit(1);
	madvise((void *)memory, size, MADV_NOHUGEPAGE);
	for (long touched = 1; touched <= pages; touched++) {
		memory[(touched - 1) * page] = 1; /* the fault */

		long owed = touched % burst ? 0 : rounds * burst;

		SPIN(owed); /* the rounds */
	}
	munmap((void *)memory, size);
}

static __attribute__((noinline)) void compute(long spins)
{
	SPIN(spins);
}

int main(int argc, char **argv)
{
	if (argc < 4)
		return 2;
	for (int slice = 0; slice < SLICES; slice++) {
		fault(strtol(argv[1], NULL, 10) / SLICES, strtol(argv[2], NULL, 10),
		      argc > 4 ? strtol(argv[4], NULL, 10) : 1);
		compute(strtol(argv[3], NULL, 10) / SLICES);
	}
	return 0;
}
