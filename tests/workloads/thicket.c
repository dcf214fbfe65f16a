/* Takes one page fault in each of 100,000 distinct stacks: five levels of ten functions. */
#include <sys/mman.h>

#define EACH(apply)                                                                                \
	apply(0) apply(1) apply(2) apply(3) apply(4) apply(5) apply(6) apply(7) apply(8) apply(9)

static volatile char *page;

static void descend(int depth);

#define DEFINE(n)                                                                                  \
	static void branch##n(int depth)                                                           \
	{                                                                                          \
		descend(depth);                                                                    \
	}
EACH(DEFINE)

static void fault(void)
{
	*page = 1;
	madvise((void *)page, 1, MADV_DONTNEED);
}

static void descend(int depth)
{
	if (!depth) {
		fault();
		return;
	}
#define CALL(n) branch##n(depth - 1);
	EACH(CALL)
}

int main(void)
{
	page = mmap(0, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (page == MAP_FAILED)
		return 1;
	descend(5);
	return 0;
}
