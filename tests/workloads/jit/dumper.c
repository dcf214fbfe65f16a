/*
 * A JIT compiler in miniature that writes jit-PID.dump, and whose code keeps no frame pointer.
 * `first` and then `second` run at one address, for 100 and 200 ms, and then `second` is moved and
 * runs for 100 ms more. Each spends much of that in `helper`.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define SLOT 512
#define ROUNDS 500000

enum {
	LOAD,
	MOVE,
	LINES
};

extern const char __start_copied[], __stop_copied[];

static int dump;

static __attribute__((noinline)) void helper(unsigned rounds)
{
	while (rounds--)
		__asm__ volatile("");
}

static __attribute__((section("copied"), noinline, used)) void template(void (*callee)(unsigned),
									unsigned rounds)
{
	volatile unsigned left = rounds;

	while (left--)
		;
	callee(3 * rounds);
	left = 0;
}

static void put(const void *bytes, size_t size)
{
	if (write(dump, bytes, size) != (ssize_t)size)
		err(1, "write");
}

static void put_head(uint32_t kind, size_t size)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	put((uint32_t[]){kind, (uint32_t)(16 + size)}, 8);
	put(&(uint64_t){now.tv_sec * 1000000000ULL + now.tv_nsec}, 8);
}

static size_t copy_to(char *code)
{
	size_t size = (uintptr_t)__stop_copied - (uintptr_t)__start_copied;

	memcpy(code, __start_copied, size);
	__builtin___clear_cache(code, code + size);
	return size;
}

static void compile(char *code, const char *name, uint32_t line)
{
	static const char file[] = "script.toy";
	uint64_t address = (uintptr_t)code, size = copy_to(code);

	put_head(LINES, 32 + sizeof(file));
	put((uint64_t[]){address, 1, address}, 24);
	put((uint32_t[]){line, 0}, 8);
	put(file, sizeof(file));
	put_head(LOAD, 40 + strlen(name) + 1 + size);
	put((uint64_t[]){0, address, address, size, line}, 40);
	put(name, strlen(name) + 1);
	put(code, size);
}

static __attribute__((noinline)) void run(const char *code, long milliseconds)
{
	__typeof__(template) *copy =
		(__typeof__(template) *)((uintptr_t)code | ((uintptr_t) template & 1));
	clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);

	while (clock() < end)
		copy(helper, ROUNDS);
}

int main(void)
{
	char path[32];
	char *code = mmap(NULL, 2 * SLOT, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	snprintf(path, sizeof(path), "jit-%d.dump", getpid());
	dump = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
	put((uint32_t[]){0x4a695444, 1, 40, 0, 0, (uint32_t)getpid(), 0, 0, 0, 0}, 40);
	if (code == MAP_FAILED ||
	    mmap(NULL, 40, PROT_READ | PROT_EXEC, MAP_PRIVATE, dump, 0) == MAP_FAILED)
		err(1, "mmap");
	compile(code, "first", 11);
	run(code, 100);
	compile(code, "second", 22);
	run(code, 200);

	uint64_t moved = (uintptr_t)code + SLOT, size = copy_to(code + SLOT);

	put_head(MOVE, 48);
	put((uint64_t[]){0, moved, (uintptr_t)code, moved, size, 22}, 48);
	run(code + SLOT, 100);
	return 0;
}
