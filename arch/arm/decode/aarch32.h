/* Encodings that A32 and 32-bit Thumb have in common. */
#pragma once

#include "instruction.h"

void decode_load_store_multiple(uint32_t word, struct arm_instruction *out);

/* `pc` is the base of a literal. */
void decode_coprocessor(uint32_t word, uint64_t pc, struct arm_instruction *out);

void decode_vector_load_store(uint32_t word, struct arm_instruction *out);
