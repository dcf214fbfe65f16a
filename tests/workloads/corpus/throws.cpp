// Throws through frames that have destructors to run: for argv[1] seconds of CPU time, or once.
#include <cstdlib>
#include <ctime>
#include <stdexcept>
#include <string>

#define APART extern "C" __attribute__((noinline))

static volatile int sink;

APART void fail()
{
	std::string text(64, 'x');

	throw std::runtime_error(text);
}

APART void relay()
{
	std::string held(64, 'y');

	fail();
	sink = sink + held[1];
}

APART void guarded()
{
	try {
		relay();
	} catch (const std::exception &) {
		sink = sink + 1;
	}
}

int main(int argc, char **argv)
{
	long seconds = argc > 1 ? strtol(argv[1], nullptr, 10) : 0;

	do
		guarded();
	while (clock() < seconds * CLOCKS_PER_SEC);
}
