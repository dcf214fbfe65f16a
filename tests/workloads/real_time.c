/* Runs a command above armprof's readers, as `chrt -f 10` would, which the guests lack. */
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc > 1 &&
	    !sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 10}))
		execvp(argv[1], argv + 1);
	perror("real_time");
	return 1;
}
