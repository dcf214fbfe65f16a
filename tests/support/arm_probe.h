/* Puts arbitrary bytes through the ARM descriptors, and aborts on an answer that cannot be used. */
#pragma once

#include "arch/arch.h"

void arm_probe_rule(const struct arch *arch, const struct frame_rule *rule);

/* `choices` picks the instruction set, byte order and address. Returns how many rules it got. */
unsigned arm_probe_code(const uint8_t *bytes, size_t size, uint8_t choices);
