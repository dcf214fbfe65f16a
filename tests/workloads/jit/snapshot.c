/*
 * Lists its code only as it ends, as the JVM does. A loop that is never listed runs for 100 ms, and
 * is then overwritten by `late`, which runs for 200 ms. COMMAND runs after each.
 * Usage: snapshot COMMAND. Prints its process ID.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define SIZE 1024

extern const char __start_copied[], __stop_copied[];

static __attribute__((section("copied"), noinline, used)) void loop(unsigned rounds)
{
	while (rounds--)
		__asm__ volatile("");
}

static void run_at(char *code, size_t offset, long milliseconds, const char *command)
{
	void (*copy)(unsigned) =
		(void (*)(unsigned))((uintptr_t)(code + offset) | ((uintptr_t)loop & 1));
	clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);

	memset(code, offset ? 0x55 : 0x33, SIZE);
	memcpy(code + offset, __start_copied, (uintptr_t)__stop_copied - (uintptr_t)__start_copied);
	__builtin___clear_cache(code, code + SIZE);
	while (clock() < end)
		copy(1000000);
	if (system(command)) /* NOLINT(cert-env33-c): it is the test's */
		errx(1, "%s failed", command);
}

int main(int argc, char **argv)
{
	char *code = mmap(NULL, SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];

	if (argc != 2 || code == MAP_FAILED)
		return 2;
	run_at(code, 0, 100, argv[1]);
	run_at(code, SIZE / 2, 200, argv[1]);
	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());

	FILE *map = fopen(path, "w");

	if (!map)
		err(1, "%s", path);
	fprintf(map, "%lx %x late\n", (unsigned long)code, SIZE);
	printf("%d\n", getpid());
	return fclose(map);
}
