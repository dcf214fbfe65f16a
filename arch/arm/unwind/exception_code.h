/* The assembly that delivers C++ exceptions on 32-bit ARM; see struct arch. */
#pragma once

#include "arch/arch.h"

bool holds_unwind_context(const struct code_site *site);

bool is_entering_handler(const struct code_site *site);

bool rule_without_return(const struct code_site *site, struct frame_rule *rule);
