/* Finds the functions of stripped code. */
#pragma once

#include "arch/arch.h"

/*
 * Adds what the functions in `targets` call, and the functions in the gaps between them, which
 * only pointers lead to. Leaves `targets` sorted, each address once. A size that was given is
 * kept; one that cannot be read stays 0.
 */
void functions_find(const struct code *code, bool is_a64, struct call_targets *targets);
