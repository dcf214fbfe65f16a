/*
 * Takes an exact number of page faults: steady() in the array `table`, and varying() in an
 * anonymous mapping, through an inlined function.  Usage: touch PAGES [STATUS [THREAD-NAME]]
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#define STEADY_PAGES 2000
#define LARGEST_PAGE 65536

volatile char table[(STEADY_PAGES + 1) * LARGEST_PAGE];

static inline __attribute__((always_inline)) void poke(volatile char *byte)
{
	*byte = 1; /* the store */
}

__attribute__((noinline)) void steady(void)
{
	for (long i = 1; i <= STEADY_PAGES; i++)
		table[i * LARGEST_PAGE] = 1;
}

__attribute__((noinline)) void varying(long pages)
{
	long size = sysconf(_SC_PAGESIZE);
	char *memory = mmap(NULL, pages * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0);

	for (long i = 0; i < pages; i++)
		poke(memory + i * size); /* the call */
}

int main(int argc, char **argv)
{
	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	if (argc > 3)
		prctl(PR_SET_NAME, argv[3]);
	steady();
	varying(argc > 1 ? strtol(argv[1], NULL, 10) : 1);
	return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
