#include "library_memory.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

/* More than malloc() ever takes from the program break at once. */
#define AMPLE (64 << 20)

/*
 * Where the break cannot move, as under valgrind, malloc() succeeds through mmap() and still leaves
 * ENOMEM. If the break does move here, the process is about to end, so it is not moved back.
 */
static bool only_the_break_is_stuck(void)
{
	if ((intptr_t)sbrk(AMPLE) != -1)
		return false;

	void *room = mmap(NULL, AMPLE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return room != MAP_FAILED && !munmap(room, AMPLE);
}

void library_memory_end(const int *before)
{
	if (errno == ENOMEM && !only_the_break_is_stuck())
		memory_exhausted();
	errno = *before;
}
