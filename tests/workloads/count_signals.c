/* Prints a line at the start and one for each signal, until SIGUSR2. */
#include <signal.h>
#include <stdio.h>

int main(void)
{
	sigset_t all;
	int number = 0;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setlinebuf(stdout);
	while (number != SIGUSR2) {
		printf("%d\n", number);
		sigwait(&all, &number);
	}
	return 0;
}
