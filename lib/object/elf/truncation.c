#include "truncation.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/array.h"

struct guarded_file {
	uintptr_t start;
	size_t size;
	const Elf *owner;
};

/* The handler may take the lock: the fault is its own thread's, and comes from no code in here. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct guarded_file) guarded;

/* libelf reads a file's headers before it tells where it has mapped them. */
static _Thread_local volatile bool is_opening;

static bool is_guarded(uintptr_t address)
{
	bool found = is_opening;

	pthread_mutex_lock(&lock);
	array_for_each(file, &guarded)
		found |= address - file->start < file->size;
	pthread_mutex_unlock(&lock);
	return found;
}

static void replace_lost_page(int number, siginfo_t *info, void *context)
{
	uintptr_t page_size = getauxval(AT_PAGESZ), address = (uintptr_t)info->si_addr;
	int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, saved_errno = errno;

	(void)context;
	if (info->si_code != BUS_ADRERR || !is_guarded(address) ||
	    mmap((void *)(address & ~(page_size - 1)), page_size, PROT_READ | PROT_WRITE, flags, -1,
		 0) == MAP_FAILED) {
		signal(number, SIG_DFL);
		raise(number);
	}
	errno = saved_errno;
}

void truncation_guard(Elf *mapped, const Elf *owner)
{
	struct guarded_file file = {.owner = owner};

	file.start = (uintptr_t)elf_rawfile(mapped, &file.size);
	if (!file.start)
		return;
	pthread_mutex_lock(&lock);
	array_push(&guarded, file);
	pthread_mutex_unlock(&lock);
}

Elf *truncation_begin(int fd, Elf_Cmd command)
{
	struct sigaction action = {.sa_sigaction = replace_lost_page, .sa_flags = SA_SIGINFO};

	sigaction(SIGBUS, &action, NULL);
	is_opening = true;

	Elf *elf = elf_begin(fd, command, NULL);

	is_opening = false;
	truncation_guard(elf, elf);
	return elf;
}

void truncation_end(Elf *elf)
{
	pthread_mutex_lock(&lock);
	for (size_t i = guarded.count; i--;)
		if (guarded.items[i].owner == elf)
			guarded.items[i] = guarded.items[--guarded.count];
	pthread_mutex_unlock(&lock);
	elf_end(elf);
}
