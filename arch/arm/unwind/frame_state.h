/*
 * Registers and stack slots along one path through the code, in terms of the registers at the
 * path's origin. A value is SAVED_IN_REGISTER (a sum; a constant if the base is ZERO_REGISTER),
 * SAVED_AT_REGISTER (a word that was on the stack at the origin) or SAVED_UNKNOWN.
 */
#pragma once

#include "arch/arch.h"
#include "arch/arm/decode/instruction.h"

#define ARM_PRESERVED 0x00000ff0U /* r4 to r11 */
#define A64_PRESERVED 0x3ff80000U /* x19 to x29 */
#define STATE_SLOTS 24
#define RELOADED_SP 33 /* as a base: the value that sp got from `reloaded_sp` */

struct convention {
	uint8_t sp, lr, word_size, register_count;
	uint32_t preserved;
	uint32_t frame_pointers; /* the registers that compilers use as one */
};

struct stack_slot {
	struct saved_value address, value;
};

struct frame_state {
	const struct convention *convention;
	struct saved_value registers[REGISTER_COUNT];
	struct saved_value reloaded_sp; /* unknown until an sp from the stack is used */
	unsigned slot_count;
	struct stack_slot slots[STATE_SLOTS]; /* stores that may be saved registers, oldest first */
};

const struct convention *convention_of(enum isa isa);

/* Every register holds its own value. */
void state_init(struct frame_state *state, enum isa isa);

/* Does the instruction's operation, whatever its condition. */
void state_apply(struct frame_state *state, const struct code *code, enum isa isa,
		 const struct arm_instruction *instruction);

void state_forget(struct frame_state *state, uint32_t registers);

/* What any callee may do. */
void state_call(struct frame_state *state);

struct saved_value state_register(const struct frame_state *state, unsigned number);

/* A rule in which the preserved registers are unchanged, sp is the cfa, and all else is unknown. */
void rule_init(struct frame_rule *rule, const struct convention *convention);

static inline struct saved_value value_unknown(void)
{
	return (struct saved_value){.kind = SAVED_UNKNOWN};
}

static inline struct saved_value value_sum(unsigned base, int32_t offset)
{
	return (struct saved_value){.kind = SAVED_IN_REGISTER, .base = base, .offset = offset};
}

static inline struct saved_value value_word(unsigned base, int32_t offset)
{
	return (struct saved_value){.kind = SAVED_AT_REGISTER, .base = base, .offset = offset};
}

static inline bool value_is_sum_of(struct saved_value value, unsigned base)
{
	return value.kind == SAVED_IN_REGISTER && value.base == base;
}

static inline bool value_is_constant(struct saved_value value)
{
	return value_is_sum_of(value, ZERO_REGISTER);
}

/* Whether it is what register `number` held at the origin. */
static inline bool value_is_original(struct saved_value value, unsigned number)
{
	return value_is_sum_of(value, number) && !value.offset;
}

static inline bool value_equals(struct saved_value a, struct saved_value b)
{
	return a.offset == b.offset && a.base == b.base && a.kind == b.kind;
}

static inline struct saved_value value_plus(struct saved_value value, uint32_t addend)
{
	if (!addend)
		return value;
	if (value.kind != SAVED_IN_REGISTER)
		return value_unknown();
	return value_sum(value.base, (int32_t)((uint32_t)value.offset + addend));
}

/* Whether a frame can be addressed from this register. */
static inline bool is_frame_base(const struct convention *convention, unsigned number)
{
	return number == convention->sp ||
	       (number < REGISTER_COUNT && bit(convention->frame_pointers, number));
}
