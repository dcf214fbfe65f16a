/* The descriptors of x86-64, and of i386 processes on it. */
#include <errno.h>

#include "arch/x86/code_rule.h"
#include "arch/x86/decode.h"
#include "arch/x86/fixed_frame.h"
#include "arch/x86/plt_stubs.h"

/* The kernel's numbers. */
enum {
	PERF_AX,
	PERF_BX,
	PERF_CX,
	PERF_DX,
	PERF_SI,
	PERF_DI,
	PERF_BP,
	PERF_SP,
	PERF_IP,
	PERF_R8 = 16
};

/* DWARF's numbers. */
enum {
	RAX,
	RDX,
	RCX,
	RBX,
	RSI,
	RDI,
	RBP,
	RSP,
	R8,
	R12 = 12
};

enum {
	EAX,
	ECX,
	EDX,
	EBX,
	ESP,
	EBP,
	ESI,
	EDI
};

#define LONGEST_CALL 7 /* without its prefixes */
#define DIRECT_CALL_SIZE 5
#define SYSTEM_CALL_SIZE 2

static bool read_registers(const struct sampled_registers *sampled, enum arch_id kernel,
			   struct registers *registers)
{
	static const uint8_t numbers_64[] = {RAX, RBX, RCX, RDX, RSI, RDI, RBP, RSP};
	static const uint8_t numbers_32[] = {EAX, EBX, ECX, EDX, ESI, EDI, EBP, ESP};
	bool is_64 = sampled->word_size == 8;
	const uint8_t *numbers = is_64 ? numbers_64 : numbers_32;

	(void)kernel;
	registers->known = registers->vector_granules = 0;
	for (unsigned i = 0; i < (is_64 ? 16 : 8); i++) {
		unsigned number = i < 8 ? numbers[i] : i;

		if (sampled_register(sampled, i < 8 ? i : PERF_R8 + i - 8,
				     &registers->value[number]))
			registers->known |= 1U << number;
	}
	return sampled_register(sampled, PERF_IP, &registers->pc) &&
	       (registers->known & 1U << numbers[PERF_SP]);
}

static uint64_t strip_return_address(uint64_t value, enum code_mode *mode)
{
	*mode = MODE_UNKNOWN;
	return value;
}

/* A call reads the same in 32-bit code. */
static enum call_kind follows_call(const struct code_site *site)
{
	for (unsigned length = 2; length <= LONGEST_CALL; length++) {
		struct x86_effect effect = x86_read_effect(&site->code, site->pc - length, 8);

		if (effect.kind == X86_CALL && effect.length == length)
			return effect.offset ? DIRECT_CALL : INDIRECT_CALL;
	}
	return NO_CALL;
}

static uint64_t direct_callee(const struct code_site *site)
{
	struct x86_effect effect = x86_read_effect(&site->code, site->pc - DIRECT_CALL_SIZE, 8);

	return effect.kind == X86_CALL && effect.length == DIRECT_CALL_SIZE && effect.offset
		       ? site->pc + effect.offset
		       : 0;
}

/* The kernel keeps this in place of the number until any system call ends. */
static bool may_leave_program(const struct registers *registers)
{
	return (int32_t)registers->value[RAX] == -ENOSYS;
}

/* The kernel saved the registers in `order` at sp + offset. The pc is `pc_index` words in. */
static bool restore_context(const struct arch *arch, int offset, const uint8_t *order,
			    unsigned count, unsigned pc_index, struct frame_rule *rule)
{
	struct saved_value slot = {.kind = SAVED_AT_REGISTER, .base = arch->sp};

	*rule = (struct frame_rule){.is_signal_frame = true};
	for (unsigned i = 0; i < count; i++) {
		slot.offset = offset + i * arch->word_size;
		if (order[i] == arch->sp)
			rule->cfa = slot;
		else
			rule->registers[order[i]] = slot;
	}
	slot.offset = offset + pc_index * arch->word_size;
	rule->return_address = slot;
	return true;
}

/* Whether the pc is at a trampoline's `mov` or system call. */
static bool in_trampoline(const struct code_site *site, const char *bytes, size_t size)
{
	return code_is(&site->code, site->pc, bytes, size) ||
	       (!site->is_return &&
		code_is(&site->code, site->pc - (size - SYSTEM_CALL_SIZE), bytes, size));
}

#define IN_TRAMPOLINE(site, literal) in_trampoline(site, literal, sizeof(literal) - 1)

static bool signal_rule_64(const struct code_site *site, struct frame_rule *rule)
{
	static const uint8_t order[] = {8,   9,	  10,  11,  12,	 13,  14,  15,
					RDI, RSI, RBP, RBX, RDX, RAX, RCX, RSP};
	const int mcontext = 40;

	if (!IN_TRAMPOLINE(site, "\x48\xc7\xc0\x0f\0\0\0\x0f\x05") &&
	    !IN_TRAMPOLINE(site, "\xb8\x0f\0\0\0\x0f\x05"))
		return false;
	return restore_context(&arch_x86_64, mcontext, order, COUNT_OF(order), 16, rule);
}

static bool signal_rule_32(const struct code_site *site, struct frame_rule *rule)
{
	static const uint8_t order[] = {EDI, ESI, EBP, ESP, EBX, EDX, ECX, EAX};
	const int segment_registers = 16;
	int sigcontext;

	if (CODE_IS(&site->code, site->pc, "\x58\xb8\x77\0\0\0\xcd\x80"))
		sigcontext = 4; /* the signal's number is yet to be popped */
	else if (IN_TRAMPOLINE(site, "\xb8\x77\0\0\0\xcd\x80"))
		sigcontext = 0;
	else if (IN_TRAMPOLINE(site, "\xb8\xad\0\0\0\xcd\x80"))
		sigcontext = 160; /* three arguments, siginfo_t, the head of ucontext_t */
	else
		return false;
	return restore_context(&arch_x86, sigcontext + segment_registers, order, COUNT_OF(order),
			       10, rule);
}

static unsigned distance_from_trap(const struct code_site *site, bool *is_sure)
{
	struct code_site call = *site;
	struct frame_rule rule;

	call.pc -= SYSTEM_CALL_SIZE;
	*is_sure = true;
	if (CODE_IS(&site->code, call.pc, "\x0f\x05"))
		return signal_rule_64(&call, &rule) ? SYSTEM_CALL_SIZE : 0;
	return CODE_IS(&site->code, call.pc, "\xcd\x80") && signal_rule_32(&call, &rule)
		       ? SYSTEM_CALL_SIZE
		       : 0;
}

/* Where a thread's function returns to exit(2) in glibc and musl, and makecontext()'s to glibc. */
static bool is_first_frame_64(const struct code_site *site)
{
	return CODE_IS(&site->code, site->pc, "\x48\x89\xc7\xb8\x3c\0\0\0\x0f\x05") ||
	       CODE_IS(&site->code, site->pc, "\x89\xc7\x31\xc0\xb0\x3c\x0f\x05") ||
	       CODE_IS(&site->code, site->pc, "\x48\x89\xdc\x48\x8b\x3c\x24") ||
	       CODE_IS(&site->code, site->pc, "\xf3\x0f\x1e\xfa\x48\x89\xdc\x48\x8b\x3c\x24");
}

static bool is_first_frame_32(const struct code_site *site)
{
	return CODE_IS(&site->code, site->pc, "\x89\xc3\xb8\x01\0\0\0\x65\xff\x15") ||
	       CODE_IS(&site->code, site->pc, "\x89\xc3\xb8\x01\0\0\0\xcd\x80") ||
	       CODE_IS(&site->code, site->pc, "\x8d\x24\x9c\x83\x3c\x24\0");
}

static bool code_rule_64(const struct code_site *site, struct frame_rule *rule)
{
	return x86_retpoline_rule(site, rule) || x86_code_rule(&arch_x86_64, site, rule);
}

static bool code_rule_32(const struct code_site *site, struct frame_rule *rule)
{
	return x86_code_rule(&arch_x86, site, rule);
}

static bool sp_rule_64(const struct code_site *site, struct frame_rule *rule)
{
	return x86_sp_rule(&arch_x86_64, site, rule);
}

static bool sp_rule_32(const struct code_site *site, struct frame_rule *rule)
{
	return x86_sp_rule(&arch_x86, site, rule);
}

static bool read_plt_stub_64(const struct code *code, uint64_t elf_vaddr, unsigned *size,
			     uint64_t *got_slot)
{
	return x86_read_plt_stub(code, elf_vaddr, 8, size, got_slot);
}

static bool read_plt_stub_32(const struct code *code, uint64_t elf_vaddr, unsigned *size,
			     uint64_t *got_slot)
{
	return x86_read_plt_stub(code, elf_vaddr, 4, size, got_slot);
}

const struct arch arch_x86_64 = {
	.id = ARCH_X86_64,
	.word_size = 8,
	.sp = RSP,
	.lr = NO_REGISTER,
	.preserved = 1U << RBX | 1U << RBP | 0xfU << R12,
	.fp = RBP,
	.kernel_record = {.caller_fp = 0, .return_address = 8},
	.perf_register_mask = ((2U << PERF_IP) - 1) | 0xffU << PERF_R8,
	.read_registers = read_registers,
	.strip_return_address = strip_return_address,
	.follows_call = follows_call,
	.direct_callee = direct_callee,
	.distance_from_trap = distance_from_trap,
	.may_leave_program = may_leave_program,
	.signal_rule = signal_rule_64,
	.is_first_frame = is_first_frame_64,
	.code_rule = code_rule_64,
	.sp_rule = sp_rule_64,
	.is_near_frame_change = x86_64_is_near_frame_change,
	.rule_at_frame_change = code_rule_64,
	.read_plt_stub = read_plt_stub_64,
};

const struct arch arch_x86 = {
	.id = ARCH_X86,
	.word_size = 4,
	.sp = ESP,
	.lr = NO_REGISTER,
	.preserved = 1U << EBX | 1U << EBP | 1U << ESI | 1U << EDI,
	.fp = EBP,
	.kernel_record = {.caller_fp = 0, .return_address = 4},
	.perf_register_mask = (2U << PERF_IP) - 1,
	.read_registers = read_registers,
	.strip_return_address = strip_return_address,
	.follows_call = follows_call,
	.direct_callee = direct_callee,
	.distance_from_trap = distance_from_trap,
	.may_leave_program = may_leave_program,
	.signal_rule = signal_rule_32,
	.is_first_frame = is_first_frame_32,
	.code_rule = code_rule_32,
	.sp_rule = sp_rule_32,
	.read_plt_stub = read_plt_stub_32,
};
