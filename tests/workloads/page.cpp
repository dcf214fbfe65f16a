// Long names, an inlined template and deep recursion. Each function takes a known number of page
// faults, so its samples are the same in every run. With -DOLD, it is an earlier version.
#include <sys/mman.h>
#include <unistd.h>

#define APART __attribute__((noinline, noclone))

namespace storage::compaction::internal_details {

static volatile char *next_page;
static long page_size;

template <typename Key> __attribute__((always_inline)) inline void checksum(int pages)
{
	for (; pages; pages--, next_page += page_size)
		*next_page = sizeof(Key); // the hot line
}

__attribute__((always_inline)) inline void touch(int pages)
{
	for (; pages; pages--, next_page += page_size)
		*next_page = 1;
}

template <typename Key, typename Value> struct LeveledCompactionPicker {
	APART static void validate(int pages) { checksum<Key>(pages); }
	APART static void audit(int pages) { checksum<Key>(pages); }
	APART static void legacy_scan(int pages)
	{
		for (; pages; pages--, next_page += page_size)
			*next_page = 2;
	}
	APART static void descend(int depth)
	{
		for (int pages = 2; pages; pages--, next_page += page_size)
			*next_page = 3;
		if (depth)
			descend(depth - 1);
		else
			touch(300);
		asm volatile("");
	}
};

} // namespace storage::compaction::internal_details

int main()
{
	using namespace storage::compaction::internal_details;
	using Picker = LeveledCompactionPicker<unsigned long, const char *>;

	page_size = sysconf(_SC_PAGESIZE);

	void *memory = mmap(nullptr, 2000 * page_size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, 2000 * page_size, MADV_NOHUGEPAGE);
	next_page = static_cast<char *>(memory);
#ifdef OLD
	Picker::legacy_scan(400);
	Picker::validate(200);
#else
	Picker::validate(900);
#endif
	Picker::audit(300);
	Picker::descend(59);
}
