/*
 * For --gc-sections. The linker moves the lines of the unused function to address 0, and it is so
 * long that they overlap those of the real code.
 */
#include "burn.h"

#define TIMES_4(code) code code code code

volatile unsigned sink;

static inline __attribute__((always_inline)) void filler(void)
{
	sink++;
	sink *= 3;
}

void unused(void);

void unused(void)
{
	TIMES_4(TIMES_4(TIMES_4(TIMES_4(filler(); filler();))))
}

int main(void)
{
	burn(10);
	return 0;
}
