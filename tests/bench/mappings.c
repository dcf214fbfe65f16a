/* Maps its own code COUNT times, working a little after each.  Usage: mappings COUNT */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

int main(int argc, char **argv)
{
	int self = open("/proc/self/exe", O_RDONLY);

	for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--) {
		if (mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, self, 0) == MAP_FAILED) {
			perror("mappings");
			return 1;
		}
		for (int i = 0; i < 50000; i++)
			__asm__ volatile("");
	}
	return 0;
}
