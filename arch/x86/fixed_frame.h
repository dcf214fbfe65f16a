#pragma once

#include "arch/arch.h"

/* Whether the site's function moves sp by the same amount on every way to an instruction. */
bool x86_frame_is_fixed(const struct code_site *site, unsigned word_size);

/* See struct arch. */
bool x86_64_is_near_frame_change(const struct code_site *site);
