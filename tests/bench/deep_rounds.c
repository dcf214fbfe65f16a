/* Works under 1 MiB of stack without end, and prints a dot after each round. */
#include <unistd.h>

#define FRAMES 512
#define STEPS 30000000

__attribute__((noinline)) static unsigned descend(unsigned depth)
{
	volatile char room[2048];
	unsigned x = depth ? descend(depth - 1) : 1;

	for (unsigned i = depth ? 0 : STEPS; i; i--) {
		x = x * 1664525u + 1;
		__asm__ volatile("" : "+r"(x));
	}
	room[0] = (char)x;
	return (unsigned)room[0];
}

int main(void)
{
	do
		descend(FRAMES);
	while (write(STDOUT_FILENO, ".", 1) == 1);
	return 0;
}
