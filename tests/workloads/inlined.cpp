// Takes a known number of page faults in functions that are inlined, templates or lambdas.
// Given any argument, it then lives on until its input ends.
#include <cstddef>
#include <sys/mman.h>
#include <unistd.h>

#define INLINED inline __attribute__((always_inline))
#define APART __attribute__((noinline))

namespace
{
const std::size_t page = 65536;
volatile char *next;

template <class T> INLINED void checksum(T pages)
{
	for (T i = 0; i < pages; i++, next += page)
		*next = 1; // in checksum
}

APART void validate()
{
	checksum<int>(800);
	checksum<long>(300);
}

APART void audit()
{
	checksum<int>(200);
}

struct Table {
	APART void fill(int pages)
	{
		for (; pages; pages--, next += page)
			*next = 2;
	}

	APART void fill(double pages)
	{
		for (; pages > 0; pages--, next += page)
			*next = 3;
	}

	APART void operator[](int pages)
	{
		for (; pages; pages--, next += page)
			*next = 4;
	}
};

APART void descend(int depth)
{
	if (depth)
		descend(depth - 1);
	else
		Table()[70];
	__asm__ volatile("");
}
} // namespace

int main(int argc, char **)
{
	void *memory = mmap(nullptr, 2000 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	auto first = [](int pages) __attribute__((always_inline)) { // the first lambda
		for (; pages; pages--, next += page)
			*next = 5;
	};
	auto second = [](int pages) APART { // the second lambda
		for (; pages; pages--, next += page)
			*next = 6;
	};

	if (memory == MAP_FAILED)
		return 1;
	madvise(memory, 2000 * page, MADV_NOHUGEPAGE);
	next = static_cast<char *>(memory);
	validate();
	audit();
	Table().fill(150);
	Table().fill(120.0);
	first(100);
	second(90);
	descend(20);

	char byte;

	return argc > 1 && read(STDIN_FILENO, &byte, 1) != 0;
}
