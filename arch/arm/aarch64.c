/* 64-bit ARM. */
#include "arch/arm/functions/finder.h"
#include "arch/arm/unwind/kernel_record.h"
#include "arch/arm/unwind/rules.h"
#include "arch/arm/unwind/stubs.h"

#define ADDRESS_BITS 52 /* at most; pointer authentication signs those above */

#define SYSTEM_CALL_NUMBER 8 /* its register */
#define SIGFRAME_X0_OFFSET 312

static bool read_registers(const struct sampled_registers *sampled, enum arch_id kernel,
			   struct registers *registers)
{
	uint64_t granules = 0;

	sampled_register(sampled, A64_VG, &granules);
	*registers = (struct registers){.vector_granules = granules};
	sampled_registers_copy(sampled, A64_SP + 1, registers);
	return kernel == ARCH_AARCH64 && sampled_register(sampled, A64_PERF_PC, &registers->pc) &&
	       bit(registers->known, A64_SP);
}

static uint64_t strip_return_address(uint64_t value, enum code_mode *mode)
{
	*mode = MODE_UNKNOWN;
	return value & ((1ULL << ADDRESS_BITS) - 1);
}

static enum call_kind follows_call(const struct code_site *site)
{
	return call_ends_at(&site->code, ISA_A64, site->pc);
}

static uint64_t direct_callee(const struct code_site *site)
{
	return direct_callee_before(&site->code, ISA_A64, site->pc);
}

static unsigned distance_from_trap(const struct code_site *site, bool *is_sure)
{
	*is_sure = true;
	return final_svc_before(&site->code, ISA_A64, site->pc);
}

static bool may_leave_program(const struct registers *registers)
{
	uint64_t number = registers->value[SYSTEM_CALL_NUMBER];

	return number == A64_SYS_EXECVE || number == A64_SYS_EXECVEAT || number == A64_SYS_EXIT ||
	       number == A64_SYS_EXIT_GROUP;
}

static bool signal_rule(const struct code_site *site, struct frame_rule *rule)
{
	if (stub_system_call(&site->code, ISA_A64, site->pc) != A64_SYS_RT_SIGRETURN)
		return false;
	rule_from_signal_context(rule, ISA_A64, SIGFRAME_X0_OFFSET);
	return true;
}

static bool is_first_frame(const struct code_site *site)
{
	return is_start_stub(site, ISA_A64);
}

static bool is_near_frame_change(const struct code_site *site)
{
	return frame_changes_soon(site, ISA_A64);
}

static bool rule_at_frame_change(const struct code_site *site, struct frame_rule *rule)
{
	return rule_from_frame_change(site, ISA_A64, rule);
}

static bool code_rule(const struct code_site *site, struct frame_rule *rule)
{
	return rule_from_code(site, ISA_A64, rule);
}

static bool sp_rule(const struct code_site *site, struct frame_rule *rule)
{
	return rule_from_prologue(site, ISA_A64, rule) && rule->cfa.base == A64_SP;
}

static void correct_cfi(const struct code_site *site, struct frame_rule *rule)
{
	rule_correct(site, ISA_A64, rule);
}

static void find_functions(const struct code *code, const struct call_targets *known,
			   uint64_t start, uint64_t end, struct call_targets *found)
{
	functions_find(code, true, known, start, end, found);
}

static bool read_plt_stub(const struct code *code, uint64_t elf_vaddr, unsigned *size,
			  uint64_t *got_slot)
{
	return read_stub(code, ISA_A64, elf_vaddr, size, got_slot);
}

const struct arch arch_aarch64 = {
	.id = ARCH_AARCH64,
	.word_size = 8,
	.sp = A64_SP,
	.lr = A64_LR,
	.preserved = A64_PRESERVED,
	.fp = A64_FP,
	.kernel_record = {.caller_fp = 0, .return_address = 8},
	.perf_register_mask = (2ULL << A64_PERF_PC) - 1,
	.read_registers = read_registers,
	.strip_return_address = strip_return_address,
	.follows_call = follows_call,
	.direct_callee = direct_callee,
	.distance_from_trap = distance_from_trap,
	.may_leave_program = may_leave_program,
	.signal_rule = signal_rule,
	.is_first_frame = is_first_frame,
	.has_set_fp = a64_has_set_fp,
	.code_rule = code_rule,
	.sp_rule = sp_rule,
	.is_near_frame_change = is_near_frame_change,
	.rule_at_frame_change = rule_at_frame_change,
	.correct_cfi = correct_cfi,
	.find_functions = find_functions,
	.read_plt_stub = read_plt_stub,
};
