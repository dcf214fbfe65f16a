/* How a decoder describes what an instruction does. */
#pragma once

#include "instruction.h"

static inline uint32_t register_bit(unsigned number)
{
	return number < ZERO_REGISTER ? 1U << number : 0;
}

static inline void emit_clobber(struct arm_instruction *out, unsigned number)
{
	out->clobbers |= register_bit(number);
}

static inline void emit_add(struct arm_instruction *out, unsigned result, unsigned base,
			    uint32_t offset)
{
	out->operation = OP_ADD;
	out->result = result;
	out->base = base;
	out->offset = (int32_t)offset;
}

static inline void emit_constant(struct arm_instruction *out, unsigned result, uint32_t value)
{
	emit_add(out, result, ZERO_REGISTER, value);
}

/* A subtraction whose result is dropped. */
static inline void emit_comparison(struct arm_instruction *out, unsigned number, uint32_t value)
{
	emit_add(out, ZERO_REGISTER, number, 0 - value);
	out->sets_flags = true;
}

static inline void emit_add_scaled(struct arm_instruction *out, unsigned result, unsigned base,
				   unsigned index, uint32_t scale)
{
	emit_add(out, result, base, scale);
	out->operation = OP_ADD_SCALED;
	out->index = index;
}

static inline void emit_set_half(struct arm_instruction *out, unsigned result, uint32_t half)
{
	emit_add(out, result, result, half);
	out->operation = OP_SET_HALF;
}

/* With ZERO_REGISTER as `result`, this only notes where the data is. */
static inline void emit_literal(struct arm_instruction *out, unsigned result, uint64_t address,
				unsigned size)
{
	emit_add(out, result, ZERO_REGISTER, size);
	out->operation = OP_LITERAL;
	out->target = address;
}

/* A load or store of no registers yet, which moves the base as the two flags say. */
static inline void emit_transfer(struct arm_instruction *out, bool is_load, unsigned base,
				 int32_t offset, bool pre_indexed, bool writes_back)
{
	out->operation = is_load ? OP_LOAD : OP_STORE;
	out->base = base;
	out->offset = pre_indexed ? offset : 0;
	out->writeback = writes_back ? offset : 0;
}

static inline void emit_transferred(struct arm_instruction *out, unsigned number)
{
	out->list[out->count++] = number;
}

static inline void emit_flow_to(struct arm_instruction *out, enum flow flow, uint64_t from,
				int64_t distance)
{
	out->flow = flow;
	out->target = from + (uint64_t)distance;
}

static inline void emit_flow_via(struct arm_instruction *out, enum flow flow, unsigned via)
{
	out->flow = flow;
	out->via = via;
}

static inline int32_t signed_by(bool is_positive, uint32_t magnitude)
{
	return (int32_t)(is_positive ? magnitude : 0 - magnitude);
}

static inline uint32_t rotate_right(uint32_t value, unsigned count)
{
	return count ? value >> count | value << (32 - count) : value;
}
