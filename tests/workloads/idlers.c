/*
 * idlers COUNT: a pool of threads that sleep, one that waits for a connection to itself, and a main
 * thread that waits for its input to end. It prints its port once they are started, and fails if a
 * wait is interrupted.
 */
#define _GNU_SOURCE 1
#include <netinet/in.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static sem_t work;

static APART void *await_work(void *unused)
{
	if (sem_wait(&work))
		abort();
	return unused;
}

static APART void *await_client(void *listener)
{
	accept(*(int *)listener, NULL, NULL);
	abort();
}

static APART int await_input(void)
{
	struct epoll_event event = {.events = EPOLLIN};
	int poller = epoll_create1(0);

	return epoll_ctl(poller, EPOLL_CTL_ADD, 0, &event) ||
	       epoll_wait(poller, &event, 1, -1) != 1;
}

static void start(void *(*function)(void *), void *argument, const char *name)
{
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 256 << 10);
	if (pthread_create(&thread, &small, function, argument))
		abort();
	pthread_setname_np(thread, name);
}

int main(int argc, char **argv)
{
	struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
	socklen_t size = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	char name[32];

	if (argc != 2 || sem_init(&work, 0, 0) || bind(listener, (void *)&address, size) ||
	    listen(listener, 1) || getsockname(listener, (void *)&address, &size))
		return 2;
	for (long i = strtol(argv[1], NULL, 10); i--;) {
		snprintf(name, sizeof(name), "pool-%ld", i);
		start(await_work, NULL, name);
	}
	start(await_client, &listener, "listener");
	printf("%d\n", ntohs(address.sin_port));
	fflush(stdout);
	exit(await_input());
}
