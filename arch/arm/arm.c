/* 32-bit ARM, whose code is A32 or Thumb from function to function. */
#include "arch/arm/functions/finder.h"
#include "arch/arm/unwind/exception_code.h"
#include "arch/arm/unwind/kernel_record.h"
#include "arch/arm/unwind/landmarks.h"
#include "arch/arm/unwind/rules.h"
#include "arch/arm/unwind/stubs.h"

#define SYSTEM_CALL_NUMBER 7 /* its register */
#define UCONTEXT_R0_OFFSET 32
#define SIGINFO_SIZE 128

/* An arm64 kernel keeps r0 to r14 in x0 to x14, and the pc in its own place. */
static bool read_registers(const struct sampled_registers *sampled, enum arch_id kernel,
			   struct registers *registers)
{
	*registers = (struct registers){0};
	sampled_registers_copy(sampled, ARM_PC, registers);
	if (!sampled_register(sampled, kernel == ARCH_AARCH64 ? A64_PERF_PC : ARM_PC,
			      &registers->pc))
		return false;
	registers->pc &= ~1ULL;
	return bit(registers->known, ARM_SP);
}

static uint64_t strip_return_address(uint64_t value, enum code_mode *mode)
{
	*mode = value & 1 ? MODE_THUMB : MODE_ARM;
	return (uint32_t)value & ~1U;
}

static bool may_be_a32(const struct code_site *site)
{
	return (site->mode == MODE_ARM || site->mode == MODE_UNKNOWN) && site->pc % 4 == 0;
}

static bool may_be_thumb(const struct code_site *site)
{
	return site->mode == MODE_THUMB || site->mode == MODE_UNKNOWN;
}

static enum isa isa_of(const struct code_site *site)
{
	return site->mode == MODE_THUMB ? ISA_THUMB : ISA_A32;
}

/* A return address gives its mode. */
static enum call_kind follows_call(const struct code_site *site)
{
	return call_ends_at(&site->code, isa_of(site), site->pc);
}

static uint64_t direct_callee(const struct code_site *site)
{
	return direct_callee_before(&site->code, isa_of(site), site->pc);
}

static bool is_vpush_or_vpop(uint32_t word)
{
	return (word & 0x0fbf0e00) == 0x0d2d0a00 || (word & 0x0fbf0e00) == 0x0cbd0a00;
}

/*
 * A 32-bit kernel turns the VFP on when an instruction traps, and runs that again. Until then the
 * pc is past it or, at first in Thumb code, in its middle.
 */
static unsigned distance_from_trap(const struct code_site *site, bool *is_sure)
{
	const struct code *code = &site->code;
	uint64_t pc = site->pc;
	unsigned size = may_be_a32(site) ? final_svc_before(code, ISA_A32, pc) : 0;

	*is_sure = true;
	if (size || (may_be_thumb(site) && (size = final_svc_before(code, ISA_THUMB, pc))))
		return size;
	*is_sure = site->mode == MODE_THUMB;
	if (may_be_thumb(site) && (fetch16(code, pc - 2) & 0xec00) == 0xec00 &&
	    !thumb_starts_instruction(code, pc))
		return 2;
	*is_sure = false;
	if (may_be_a32(site) && is_vpush_or_vpop(fetch32(code, pc - 4)))
		return 4;

	uint32_t wide = (uint32_t)fetch16(code, pc - 4) << 16 | fetch16(code, pc - 2);

	return may_be_thumb(site) && wide >> 28 == 0xe && is_vpush_or_vpop(wide) ? 4 : 0;
}

static bool may_leave_program(const struct registers *registers)
{
	uint64_t number = registers->value[SYSTEM_CALL_NUMBER];

	return number == ARM_SYS_EXECVE || number == ARM_SYS_EXECVEAT || number == ARM_SYS_EXIT ||
	       number == ARM_SYS_EXIT_GROUP;
}

static bool signal_rule(const struct code_site *site, struct frame_rule *rule)
{
	int number = may_be_a32(site) ? stub_system_call(&site->code, ISA_A32, site->pc) : -1;

	if (number < 0 && may_be_thumb(site))
		number = stub_system_call(&site->code, ISA_THUMB, site->pc);
	if (number != ARM_SYS_SIGRETURN && number != ARM_SYS_RT_SIGRETURN)
		return false;
	rule_from_signal_context(rule, ISA_A32,
				 UCONTEXT_R0_OFFSET +
					 (number == ARM_SYS_RT_SIGRETURN ? SIGINFO_SIZE : 0));
	return true;
}

static bool is_first_frame(const struct code_site *site)
{
	return (may_be_a32(site) && is_start_stub(site, ISA_A32)) ||
	       (may_be_thumb(site) && is_start_stub(site, ISA_THUMB));
}

static bool is_same_step(const struct frame_rule *a, const struct frame_rule *b)
{
	return value_equals(a->cfa, b->cfa) && value_equals(a->return_address, b->return_address);
}

static bool sp_rule(const struct code_site *site, struct frame_rule *rule)
{
	return rule_from_prologue(site, isa_of(site), rule) && rule->cfa.base == ARM_SP;
}

static bool is_near_frame_change(const struct code_site *site)
{
	return frame_changes_soon(site, isa_of(site));
}

static bool rule_at_frame_change(const struct code_site *site, struct frame_rule *rule)
{
	return rule_from_frame_change(site, isa_of(site), rule);
}

static bool code_rule(const struct code_site *site, struct frame_rule *rule)
{
	struct frame_rule as_thumb;
	bool is_a32;

	/* A PLT stub counts as A32, but may open with a Thumb instruction. */
	if (!site->is_return && site->pc == site->function_start &&
	    fetch16(&site->code, site->pc) == T16_BX_PC)
		return rule_from_code(site, ISA_THUMB, rule);
	is_a32 = may_be_a32(site) && rule_from_code(site, ISA_A32, rule);
	if (!may_be_thumb(site) || !rule_from_code(site, ISA_THUMB, &as_thumb))
		return is_a32;
	if (is_a32)
		return is_same_step(rule, &as_thumb);
	*rule = as_thumb;
	return true;
}

/* A sampled pc takes the likelier mode, unless the other is possible and leads to a return too. */
static bool rule_without_function(struct code_site *site, struct frame_rule *rule)
{
	struct frame_rule rival;

	/* Only a return address tells its mode; a sample's is just being tried. */
	if (site->mode != MODE_UNKNOWN)
		return (site->is_return || isa_fits_around(&site->code, site->pc, isa_of(site))) &&
		       rule_from_any_function(site, isa_of(site), rule);

	enum isa isa = isa_likelier_around(&site->code, site->pc), other = isa_exchanged(isa);

	site->mode = isa_mode(isa);
	return rule_from_any_function(site, isa, rule) &&
	       !(isa_fits_around(&site->code, site->pc, other) &&
		 rule_from_epilogue(site, other, &rival));
}

static void correct_cfi(const struct code_site *site, struct frame_rule *rule)
{
	if (may_be_a32(site) != may_be_thumb(site))
		rule_correct(site, may_be_a32(site) ? ISA_A32 : ISA_THUMB, rule);
}

static void find_functions(const struct code *code, const struct call_targets *known,
			   uint64_t start, uint64_t end, struct call_targets *found)
{
	functions_find(code, false, known, start, end, found);
}

/* A stub for Thumb callers that cannot use blx opens by switching to A32. */
static bool read_plt_stub(const struct code *code, uint64_t elf_vaddr, unsigned *size,
			  uint64_t *got_slot)
{
	unsigned lead = fetch16(code, elf_vaddr) == T16_BX_PC ? 4 : 0;

	if (!read_stub(code, ISA_A32, elf_vaddr + lead, size, got_slot))
		return false;
	*size += lead;
	return true;
}

const struct arch arch_arm = {
	.id = ARCH_ARM,
	.word_size = 4,
	.sp = ARM_SP,
	.lr = ARM_LR,
	.preserved = ARM_PRESERVED,
	.fp = ARM_FP,
	.kernel_record = {.caller_fp = -12, .return_address = -4},
	.perf_register_mask = 0xffff,
	.read_registers = read_registers,
	.strip_return_address = strip_return_address,
	.follows_call = follows_call,
	.direct_callee = direct_callee,
	.distance_from_trap = distance_from_trap,
	.may_leave_program = may_leave_program,
	.is_kernel_entry = arm_is_kernel_entry,
	.delivery_at = delivery_at,
	.start_of_table_entry = start_of_exidx_entry,
	.signal_rule = signal_rule,
	.is_first_frame = is_first_frame,
	.has_set_fp = apcs_has_set_fp,
	.code_rule = code_rule,
	.sp_rule = sp_rule,
	.is_near_frame_change = is_near_frame_change,
	.rule_at_frame_change = rule_at_frame_change,
	.rule_without_function = rule_without_function,
	.correct_cfi = correct_cfi,
	.find_functions = find_functions,
	.read_plt_stub = read_plt_stub,
};
