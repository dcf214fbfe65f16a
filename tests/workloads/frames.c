/*
 * Frames of unusual shape, and stacks that do not begin at main.  Usage: frames [ROUNDS]
 *
 * expect: main;with_alloca;with_array;spin
 * expect: main;realigned;spin
 * expect: main;realigned_with_alloca;spin
 * expect: main;raises;~;outer_handler;~;inner_handler;spin
 * expect: main;never_returns;spin_and_jump;spin
 * expect: worker;spin
 * expect: coroutine;spin
 * allow: main(;with_alloca(;with_array)?|;realigned|;realigned_with_alloca)?
 * allow: main;raises(;~;outer_handler(;~;inner_handler)?)?
 * allow: main;never_returns(;spin_and_jump)?
 * allow: worker|coroutine|~
 */
#include <alloca.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#define KEEP __attribute__((noinline))

volatile unsigned sink, work = 2000000, length = 300;
static ucontext_t main_context, coroutine_context;
static char coroutine_stack[1 << 16];
static jmp_buf way_out;

KEEP unsigned spin(volatile char *scratch)
{
	unsigned x = 1;

	for (unsigned i = work; i; i--) {
		x = x * 1664525u + 1;
		__asm__ volatile("" : "+r"(x));
	}
	if (scratch)
		*scratch = (char)x;
	return x;
}

KEEP void with_array(volatile char *outer)
{
	char room[length];

	*outer = (char)spin(room);
}

KEEP void with_alloca(void)
{
	with_array(alloca(length));
	sink++;
}

KEEP void realigned(void)
{
	_Alignas(128) char room[128];

	sink = spin(room);
}

KEEP void realigned_with_alloca(void)
{
	_Alignas(128) char room[128];
	volatile char *more = alloca(length);

	*more = (char)spin(room);
}

KEEP void inner_handler(int signo)
{
	sink = spin(NULL) + signo;
}

KEEP void outer_handler(int signo, siginfo_t *info, void *context)
{
	(void)info, (void)context;
	sink = raise(SIGUSR2) + signo;
}

KEEP void raises(void)
{
	sink = raise(SIGUSR1);
}

KEEP _Noreturn void spin_and_jump(void)
{
	sink = spin(NULL);
	longjmp(way_out, 1);
}

/* The call is its last instruction, so it returns into the next function. */
KEEP void never_returns(void)
{
	sink++;
	spin_and_jump();
}

KEEP void *worker(void *rounds)
{
	for (int i = 0; i < *(int *)rounds; i++)
		sink = spin(NULL);
	return NULL;
}

KEEP void coroutine(void)
{
	for (;;) {
		sink = spin(NULL);
		swapcontext(&coroutine_context, &main_context);
	}
}

int main(int argc, char **argv)
{
	int rounds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 30;
	pthread_t thread;

	sigaction(SIGUSR1,
		  &(struct sigaction){.sa_sigaction = outer_handler, .sa_flags = SA_SIGINFO}, NULL);
	sigaction(SIGUSR2, &(struct sigaction){.sa_handler = inner_handler}, NULL);
	getcontext(&coroutine_context);
	coroutine_context.uc_stack =
		(stack_t){.ss_sp = coroutine_stack, .ss_size = sizeof(coroutine_stack)};
	makecontext(&coroutine_context, coroutine, 0);
	for (volatile int i = 0; i < rounds; i++) {
		with_alloca();
		realigned();
		realigned_with_alloca();
		raises();
		if (!setjmp(way_out))
			never_returns();
		swapcontext(&main_context, &coroutine_context);
	}
	return pthread_create(&thread, NULL, worker, &rounds) || pthread_join(thread, NULL);
}
