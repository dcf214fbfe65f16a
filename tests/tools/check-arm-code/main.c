/*
 * Holds armprof's reading of ARM and AArch64 code against what the compiler says of it.
 *
 *   rules      the rule at every instruction, against DWARF CFI
 *   calls      the same only after calls: clang's CFI is exact nowhere else
 *   functions  the bytes that go to the right function, against the symbol table
 */
#include <err.h>

#include "tools/check-arm-code/program.h"

int main(int argc, char **argv)
{
	struct program program;

	if (argc != 3)
		errx(2, "usage: check-arm-code rules|calls|functions FILE");
	program_open(&program, argv[2]);
	if (!strcmp(argv[1], "functions"))
		check_functions(&program);
	else
		check_rules(&program, !strcmp(argv[1], "calls"));
	program_close(&program);
	return 0;
}
