/*
 * The kernel stops copying a stack at a page that the program has never used, as in the middle of
 * a large array. Reading that page once maps the zero page there, and later copies are whole.
 */
#pragma once

#include "unwind/unwinder.h"

void stack_hole_fill(uint32_t tid, struct stack_hole hole);
