/* Finds the functions of stripped code. */
#pragma once

#include "arch/arch.h"

/*
 * As `find_functions` of struct arch. Beyond the known functions, it finds those that they call,
 * and those in the gaps between them, which only pointers lead to. A known size is kept.
 */
void functions_find(const struct code *code, bool is_a64, const struct call_targets *known,
		    uint64_t start, uint64_t end, struct call_targets *found);
