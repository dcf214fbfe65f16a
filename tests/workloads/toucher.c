/*
 * Takes one page fault for each of PAGES pages, once it has read a line.  Usage: toucher PAGES
 * It prints "ready" before and "done" after, and ends at the next line.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void report_and_wait(const char *state)
{
	char line[16];

	printf("%s\n", state);
	fflush(stdout);
	if (!fgets(line, sizeof(line), stdin))
		exit(1);
}

int main(int argc, char **argv)
{
	size_t page = sysconf(_SC_PAGESIZE),
	       size = page * (argc > 1 ? strtoul(argv[1], NULL, 0) : 1);
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return 1;
	madvise(memory, size, MADV_NOHUGEPAGE);
	report_and_wait("ready");
	for (size_t at = 0; at < size; at += page)
		((volatile char *)memory)[at] = 1;
	report_and_wait("done");
	return 0;
}
