/* What code without symbols shows of itself: prologues, padding and its instruction set. */
#pragma once

#include "arch/arm/instruction.h"

/* Whether it stores lr on the stack as a prologue does. */
bool saves_lr(const struct instruction *instruction, enum isa isa);
bool saves_lr_at(const struct code *code, enum isa isa, uint64_t address);

/* The first instruction that moves sp, in the prologue that saves lr at `save`. */
uint64_t prologue_start(const struct code *code, enum isa isa, uint64_t save);

/* The size of the filler at `address`, or 0. */
unsigned padding_size(const struct code *code, enum isa isa, uint64_t address);

/* Whether the code around the pc looks like A32, or like Thumb. It may look like both. */
bool isa_is_plausible(const struct code *code, uint64_t pc, enum isa isa);
