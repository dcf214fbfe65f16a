/* Starts threads that end at once, so that samples land where a new thread leaves clone(). */
#include <pthread.h>

static void *work(void *argument)
{
	return argument;
}

int main(void)
{
	for (int i = 0; i < 500; i++) {
		pthread_t thread;

		if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL))
			return 1;
	}
	return 0;
}
