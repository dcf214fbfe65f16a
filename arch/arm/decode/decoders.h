/* One decoder for each instruction set. Each fills in an instruction that starts out as a no-op. */
#pragma once

#include "instruction.h"

void decode_a32(uint32_t word, struct arm_instruction *out);
void decode_t16(uint16_t half, bool in_it_block, struct arm_instruction *out);
void decode_a64(const struct code *code, uint32_t word, struct arm_instruction *out);

/* The first halfword is the upper half of `word`. */
void decode_t32(uint32_t word, struct arm_instruction *out);
