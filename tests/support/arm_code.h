/* ARM code for tests, written as a list of encodings. */
#pragma once

#include "arch/arm/unwind/frame_state.h"

#define ARM_CODE_ADDRESS 0x10000

struct arm_code {
	enum isa isa;
	struct code code;
	uint8_t bytes[1024];
};

void arm_code_init(struct arm_code *code, enum isa isa, bool big_endian);

/* In Thumb, an encoding above 0xffff is two halfwords, as objdump shows them. Returns its address.
 */
uint64_t arm_code_add(struct arm_code *code, uint32_t encoding);

/* Little-endian code from a list of encodings. */
#define ARM_CODE(code, isa, ...)                                                                   \
	arm_code_fill(code, isa, (const uint32_t[]){__VA_ARGS__},                                  \
		      sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))
void arm_code_fill(struct arm_code *code, enum isa isa, const uint32_t *encodings, size_t count);

const struct arch *arm_code_arch(const struct arm_code *code);

/* A site in code of a known mode, whose function is unknown. */
struct code_site arm_code_site(const struct arm_code *code, unsigned offset, bool is_return);
