/* Spends its time in a signal handler on an alternate stack, which interrupts the C library. */
#include <signal.h>
#include <stddef.h>

static volatile long sink;

__attribute__((noinline)) static void spin(void)
{
	for (long i = 0; i < 200000000; i++)
		sink += i;
}

static void handler(int number)
{
	spin();
	sink += number;
}

__attribute__((noinline)) static void poke(void)
{
	raise(SIGUSR1);
	sink++;
}

int main(void)
{
	static char memory[1 << 16];
	stack_t stack = {.ss_sp = memory, .ss_size = sizeof(memory)};
	struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};

	if (sigaltstack(&stack, NULL) || sigaction(SIGUSR1, &action, NULL))
		return 1;
	poke();
	return 0;
}
