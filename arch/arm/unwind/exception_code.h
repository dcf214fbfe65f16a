/* The assembly that delivers C++ exceptions on 32-bit ARM; see struct arch. */
#pragma once

#include "arch/arch.h"

enum delivery delivery_at(const struct code_site *site, struct frame_rule *rule);
