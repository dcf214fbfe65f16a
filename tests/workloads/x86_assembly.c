/*
 * x86-64 code that no compiler wrote, called as main;run;CODE.  Usage: x86_assembly CASE
 * A CASE that starts with "jit" runs a copy of the code in anonymous memory.
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define FUNCTION(name, body)                                                                       \
	void name(uint64_t turns, uint64_t data);                                                  \
	__asm__(".pushsection .text; .globl " #name "; .type " #name ", @function\n" #name         \
		": " body "; .size " #name ", . - " #name "; .skip 64, 0xcc; .popsection")

#define LOOP "1: dec %rdi; jnz 1b;"

FUNCTION(no_cfi, "push %rbx; push %rbp; sub $40, %rsp; mov %rsi, %rbp;" LOOP
		 "add $40, %rsp; pop %rbp; pop %rbx; ret");

/* What the table takes for the return address is the address of a function. */
FUNCTION(wrong_cfi,
	 ".cfi_startproc; lea main(%rip), %rax; push %rax;" LOOP "pop %rax; ret; .cfi_endproc");

/* The cfa is *(rsp + 8 * rax) + 8, as in OpenSSL. Only the table tells the way back. */
FUNCTION(cfi_expression,
	 ".cfi_startproc; mov %rsp, %rdx; .cfi_def_cfa_register %rdx; sub $64, %rsp;"
	 "and $-64, %rsp; mov $2, %eax; mov %rdx, 16(%rsp);"
	 ".cfi_escape 0x0f, 10, 0x77, 0, 0x70, 0, 0x38, 0x1e, 0x22, 0x06, 0x23, 8; xor %edx, "
	 "%edx;" LOOP "mov (%rsp,%rax,8), %rsp; .cfi_def_cfa %rsp, 8; ret; .cfi_endproc");

FUNCTION(with_record, "push %rbp; mov %rsp, %rbp; push $0;" LOOP "leave; ret");
FUNCTION(frameless, LOOP "ret");

/* The frame pointer holds `data`. */
FUNCTION(holds_data, "push %rbp; push $0; mov %rsi, %rbp;" LOOP "pop %rax; pop %rbp; ret");
FUNCTION(misaligned, "push %rbp; push $0; lea 3(%rsp), %rbp;" LOOP "pop %rax; pop %rbp; ret");

/* It points to a record that points to itself, and returns to this code. */
FUNCTION(cycle, "push %rbp; lea 2f(%rip), %rax; push %rax; push $0; mov %rsp, %rbp;"
		"mov %rbp, (%rbp); push $0;" LOOP "2: add $24, %rsp; pop %rbp; ret");

typedef void code(uint64_t turns, uint64_t data);

static const struct {
	const char *name;
	code *function;
} cases[] = {
	{"no-cfi", no_cfi},
	{"wrong-cfi", wrong_cfi},
	{"cfi-expression", cfi_expression},
	{"jit-record", with_record},
	{"jit-frameless", frameless},
	{"jit-unmapped", holds_data},
	{"jit-cycle", cycle},
	{"jit-misaligned", misaligned},
};

static code *generate(code *model)
{
	void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(page, (const void *)model, 64);
	mprotect(page, 4096, PROT_READ | PROT_EXEC);
	return (code *)page;
}

__attribute__((noinline)) void run(code *function)
{
	while (clock() < CLOCKS_PER_SEC / 10)
		function(10000000, 0x100000000000);
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 2 && i < sizeof(cases) / sizeof(*cases); i++) {
		if (!strcmp(argv[1], cases[i].name)) {
			run(argv[1][0] == 'j' ? generate(cases[i].function) : cases[i].function);
			return 0;
		}
	}
	fputs("no such case\n", stderr);
	return 2;
}
