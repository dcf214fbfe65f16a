/* What code without symbols shows of itself: prologues and its instruction set. */
#pragma once

#include "arch/arm/decode/instruction.h"

/* Whether the instruction stores lr on the stack as a prologue does. */
bool saves_lr_at(const struct code *code, enum isa isa, uint64_t address);

/* The first instruction that moves sp, in the prologue that saves lr at `save`. */
uint64_t prologue_start(const struct code *code, enum isa isa, uint64_t save);

/*
 * How the straight run of instructions from `address` first uses the lr that it finds. No code that
 * a call returns to has any use for it.
 */
enum lr_use {
	LR_UNUSED,
	LR_SAVED,
	LR_RETURNED_TO
};
enum lr_use first_use_of_lr(const struct code *code, enum isa isa, uint64_t address);

/* Whether code from `start` on, or on either side of `pc`, looks like `isa`. Both may fit. */
bool isa_fits_from(const struct code *code, uint64_t start, enum isa isa);
bool isa_fits_around(const struct code *code, uint64_t pc, enum isa isa);

/* Whether the first few words there leave little doubt. */
bool starts_as_a32(const struct code *code, uint64_t start);

/* Of A32 and Thumb, the one that the words on both sides of the pc look more like. */
enum isa isa_likelier_around(const struct code *code, uint64_t pc);
