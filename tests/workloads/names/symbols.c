/*
 * Symbols that are easy to get wrong. Link it twice, once with -DSECOND. The functions in
 * assembly are only looked up and never run, so filler bytes stand for their instructions.
 */
#include <stdlib.h>

#include "burn.h"

void second(void);

static __attribute__((noinline)) void twin(void)
{
	burn(60);
}

#ifdef SECOND
void second(void)
{
	twin();
}
#else
__asm__(".pushsection .text.odd, \"ax\"\n"
	".macro function name, size\n"
	"	.type \\name, %function\n"
	"	.size \\name, \\size\n"
	"\\name:\n"
	".endm\n"
	".globl __send_it, send_it, before_gap, sizeless, after_sizeless\n"
	".weak send_it\n"
	"function __send_it, 16\n"
	"function __GI___send_it, 16\n"
	"function send_it, 16\n"
	"function snd, 16\n"
	"	.fill 2, 4, 0x90909090\n"
	"inner_label:\n"
	"	.fill 2, 4, 0x90909090\n"
	"function before_gap, 16\n"
	"	.fill 16, 4, 0x90909090\n"
	"function sizeless, 0\n"
	"	.fill 8, 4, 0x90909090\n"
	"function after_sizeless, 16\n"
	"	.fill 4, 4, 0x90909090\n"
	".popsection\n");

#define NAMED(function, symbol)                                                                    \
	void function(void) __asm__(symbol);                                                       \
	__attribute__((noinline)) void function(void)                                              \
	{                                                                                          \
		burn(30);                                                                          \
	}

NAMED(method, "_ZNK5shape6circleIdE4areaERKSt6vectorIiSaIiEE")
NAMED(old_rust, "_ZN4demo6parser10next_token17h0123456789abcdefE")
NAMED(new_rust, "_RNvNtCs1234_4demo5lexer4peek")

static __attribute__((noinline, noreturn)) void never_returns(void)
{
	burn(60);
	exit(0);
}

/* Its return address is the first byte after it. */
static __attribute__((noinline)) void ends_in_call(void)
{
	never_returns(); /* the last call */
}

int main(void)
{
	twin();
	second();
	method();
	old_rust();
	new_rust();
	ends_in_call();
}
#endif
