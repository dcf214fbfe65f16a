/*
 * A JIT compiler in miniature: runs a copy of a loop in anonymous memory, once under each name.
 * Usage: jit [-r] [-k] [-w] [-f FORMAT] NAME...
 *   -r  puts every name at the same address
 *   -k  keeps /tmp/perf-PID.map at exit
 *   -w  stays until its input ends
 *   -f  printf's format for a line, given address, size and name; "" writes no map
 * Prints its process ID and the address of the first copy.
 */
#include <err.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define SLOT 512UL
#define MILLISECONDS 150

extern const char __start_copied[], __stop_copied[];

static __attribute__((section("copied"), noinline, used)) void loop(unsigned rounds)
{
	while (rounds--)
		__asm__ volatile("");
}

static void compile_and_run(char *code)
{
	uintptr_t thumb_bit = (uintptr_t)loop & 1;
	void (*copy)(unsigned) = (void (*)(unsigned))((uintptr_t)code | thumb_bit);
	clock_t end = clock() + MILLISECONDS * (CLOCKS_PER_SEC / 1000);

	memcpy(code, __start_copied, (uintptr_t)__stop_copied - (uintptr_t)__start_copied);
	__builtin___clear_cache(code, code + SLOT);
	while (clock() < end)
		copy(1000000);
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

int main(int argc, char **argv)
{
	const char *format = "%lx %lx %s\n";
	bool reuse = false, keep = false, waits = false;
	char path[64];

	for (int option; (option = getopt(argc, argv, "rkwf:")) > 0;) {
		reuse |= option == 'r';
		keep |= option == 'k';
		waits |= option == 'w';
		format = option == 'f' ? optarg : format;
	}
	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());

	FILE *map = fopen(*format ? path : "/dev/null", "w");
	char *code = mmap((void *)0x30000000, SLOT * (size_t)argc,
			  PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (!map || code == MAP_FAILED)
		err(1, "%s", path);
	printf("%d %p\n", getpid(), (void *)code);
	for (int i = optind; i < argc; i++, code += reuse ? 0 : SLOT) {
		fprintf(map, format, (unsigned long)code, SLOT, argv[i]);
		fflush(map);
		compile_and_run(code);
	}
	if (waits)
		getchar();
	return *format && !keep && unlink(path);
}
