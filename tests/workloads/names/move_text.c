/*
 * For LD_PRELOAD: copies the program's code to anonymous memory at the same address, as is done to
 * have it on huge pages.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void move(char *text, size_t size)
{
	char *copy = malloc(size);

	if (!copy)
		abort();
	memcpy(copy, text, size);
	if (mmap(text, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
		 0) != text)
		abort();
	memcpy(text, copy, size);
	__builtin___clear_cache(text, text + size);
	mprotect(text, size, PROT_READ | PROT_EXEC);
	free(copy);
}

/* The program comes first. */
static int move_first(struct dl_phdr_info *info, size_t size, void *unused)
{
	uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);

	(void)size;
	(void)unused;
	for (int i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uintptr_t start = info->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
			move((char *)(start - start % page), start % page + segment->p_memsz);
	}
	return 1;
}

__attribute__((constructor)) static void start(void)
{
	dl_iterate_phdr(move_first, NULL);
}
