#include "support/arm_code.h"

#include "arch/arm/functions/extent.h"

void arm_code_init(struct arm_code *code, enum isa isa, bool big_endian)
{
	*code = (struct arm_code){.isa = isa};
	code->code = (struct code){code->bytes, ARM_CODE_ADDRESS, 0, big_endian, big_endian, NULL};
}

static void append(struct arm_code *code, uint32_t value, unsigned size)
{
	for (unsigned i = 0; i < size; i++)
		code->bytes[code->code.size++] =
			value >> 8 * (code->code.big_endian_instructions ? size - 1 - i : i) & 0xff;
}

uint64_t arm_code_add(struct arm_code *code, uint32_t encoding)
{
	uint64_t address = ARM_CODE_ADDRESS + code->code.size;

	if (code->isa == ISA_THUMB && encoding >> 16)
		append(code, encoding >> 16, 2);
	append(code, encoding, isa_alignment(code->isa));
	return address;
}

void arm_code_fill(struct arm_code *code, enum isa isa, const uint32_t *encodings, size_t count)
{
	arm_code_init(code, isa, false);
	for (size_t i = 0; i < count; i++)
		arm_code_add(code, encodings[i]);
}

const struct arch *arm_code_arch(const struct arm_code *code)
{
	return code->isa == ISA_A64 ? &arch_aarch64 : &arch_arm;
}

struct code_site arm_code_site(const struct arm_code *code, unsigned offset, bool is_return)
{
	return (struct code_site){.code = code->code,
				  .pc = ARM_CODE_ADDRESS + offset,
				  .is_return = is_return,
				  .mode = isa_mode(code->isa)};
}
