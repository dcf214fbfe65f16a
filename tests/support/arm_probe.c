#include "support/arm_probe.h"

#include "arch/arm/decode/instruction.h"

#include "base/hash.h"

#define SITES 16

static void require(bool holds)
{
	if (!holds)
		abort();
}

static bool names_a_register(struct saved_value value)
{
	return value.kind == SAVED_IN_REGISTER || value.kind == SAVED_AT_REGISTER;
}

void arm_probe_rule(const struct arch *arch, const struct frame_rule *rule)
{
	unsigned count = arch == &arch_arm ? 16 : REGISTER_COUNT;

	require(names_a_register(rule->cfa) && rule->cfa.base < count);
	require(rule->return_address.kind == SAVED_AT_CFA ||
		(names_a_register(rule->return_address) && rule->return_address.base < count));
	for (unsigned number = 0; number < REGISTER_COUNT; number++)
		require(!names_a_register(rule->registers[number]) ||
			rule->registers[number].base < count);
}

static unsigned probe_site(const struct arch *arch, const struct code_site *site)
{
	struct code_site amended = *site;
	struct frame_rule rule;
	unsigned size;
	uint64_t slot;

	arch->follows_call(site);
	arch->is_first_frame(site);
	if (arch->read_plt_stub(&site->code, site->pc, &size, &slot))
		require(size > 0);
	if (arch->signal_rule(site, &rule))
		arm_probe_rule(arch, &rule);
	if (arch->rule_without_function && arch->rule_without_function(&amended, &rule))
		arm_probe_rule(arch, &rule);
	if (!arch->code_rule(site, &rule))
		return 0;
	arm_probe_rule(arch, &rule);
	/* A call has overwritten lr. */
	require(!site->is_return || rule.return_address.kind != SAVED_IN_REGISTER ||
		rule.return_address.base != arch->lr);
	return 1;
}

static void probe_functions(const struct arch *arch, const struct code *code, enum code_mode mode)
{
	struct call_target entry = {.elf_vaddr = code->elf_vaddr, .mode = mode};
	AUTO_ARRAY struct call_targets found = {0};
	uint64_t end = code->elf_vaddr;

	arch->find_functions(code, &(struct call_targets){&entry, 1, 1}, code->elf_vaddr,
			     code->elf_vaddr + code->size, &found);
	array_for_each(function, &found) {
		require(function->elf_vaddr >= end && function->size &&
			code_holds(code, function->elf_vaddr, function->size));
		end = function->elf_vaddr + function->size;
	}
}

unsigned arm_probe_code(const uint8_t *bytes, size_t size, uint8_t choices)
{
	static const uint64_t addresses[] = {0x10000, 0, 0xfffffe00, 0xffffffffffff0000};
	enum code_mode mode = bits(choices, 1, 0);
	const struct arch *arch = mode == MODE_DATA ? &arch_aarch64 : &arch_arm;
	struct map memo = {0};
	struct code code = {bytes,	     addresses[bits(choices, 3, 2)],	 size,
			    bit(choices, 4), bit(choices, 4) && bit(choices, 5), &memo};
	unsigned rules = 0;

	for (unsigned i = 0; i <= SITES; i++) {
		struct code_site site = {.code = code,
					 .pc = code.elf_vaddr + (size * i / SITES & ~1ULL),
					 .is_return = i % 2,
					 .mode = mode};

		rules += probe_site(arch, &site);
		site.function_start = code.elf_vaddr;
		site.function_end = code.elf_vaddr + size;
		rules += probe_site(arch, &site);
	}
	probe_functions(arch, &code, mode == MODE_DATA ? MODE_UNKNOWN : mode);
	map_free(&memo, NULL);
	return rules;
}
