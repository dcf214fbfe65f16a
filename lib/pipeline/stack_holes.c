#include "stack_holes.h"

#include "base/procfs.h"

#define SMALLEST_PAGE 4096

void stack_hole_fill(uint32_t tid, struct stack_hole hole)
{
	uint8_t byte;

	for (uint64_t page = hole.start - hole.start % SMALLEST_PAGE;
	     page < hole.end && read_process_memory(tid, page, &byte, 1); page += SMALLEST_PAGE)
		;
}
