/* Sleeps in a frame that alloca() has grown and that is full of a return address into decoy(). */
#include <alloca.h>
#include <unistd.h>

static void *bait;

static void note_caller(void)
{
	bait = __builtin_return_address(0);
}

static void decoy(void)
{
	note_caller();
}

/* The first way through it that a reader of its code finds has no alloca(). */
static void sleep_in_grown_frame(size_t count)
{
	void **words = &bait;

	if (!count)
		count = 1;
	else
		words = alloca(count * sizeof(*words));
	while (count--)
		words[count] = bait;
	usleep(500000);
}

int main(void)
{
	decoy();
	sleep_in_grown_frame(64);
	return 0;
}
