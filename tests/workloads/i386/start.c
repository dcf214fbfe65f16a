/*
 * As much of a C library as chain.c needs, for gcc -m32 -nostdlib. Debian's 32-bit one cannot be
 * installed beside its ARM cross compilers.
 */
#include "stdlib.h"

__asm__(".pushsection .text; .globl _start; .type _start, @function\n"
	"_start: xor %ebp, %ebp; pop %eax; mov %esp, %ecx; and $-16, %esp; sub $8, %esp\n"
	"push %ecx; push %eax; call main\n"
	"mov %eax, %ebx; mov $252, %eax; int $0x80\n"
	".size _start, . - _start; .popsection");

int atoi(const char *text)
{
	int value = 0;

	while (*text)
		value = 10 * value + *text++ - '0';
	return value;
}
