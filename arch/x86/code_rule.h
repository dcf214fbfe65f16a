/* The `code_rule` of both x86 descriptors. */
#pragma once

#include "arch/arch.h"

bool x86_code_rule(const struct arch *arch, const struct code_site *site, struct frame_rule *rule);
bool x86_sp_rule(const struct arch *arch, const struct code_site *site, struct frame_rule *rule);
