#pragma once

#include "arch/arch.h"

/* Whether the site's function moves sp by the same amount on every way to an instruction. */
bool x86_frame_is_fixed(const struct code_site *site, unsigned word_size);
