#include "kernel_record.h"

#include "base/text.h"

/* How far into a function its prologue can be, after early exits. */
#define PROLOGUE_REACH 2048

static bool has_run(const struct code_site *site, uint32_t mask, uint32_t pattern)
{
	const struct code *code = &site->code;
	struct cursor words =
		code_cursor(code, site->function_start, code->big_endian_instructions);

	if (site->function_start == site->function_end)
		return false;
	for (uint64_t at = 0; at < MIN(site->pc - site->function_start, PROLOGUE_REACH); at += 4) {
		if ((cursor_u32(&words) & mask) == pattern)
			return true;
	}
	return false;
}

bool a64_has_set_fp(const struct code_site *site)
{
	return has_run(site, 0xffc003ff, 0x910003fd); /* add x29, sp, #N */
}

bool apcs_has_set_fp(const struct code_site *site)
{
	return site->mode == MODE_ARM && has_run(site, 0xfffff000, 0xe24cb000); /* sub fp, ip, #N */
}

bool arm_is_kernel_entry(const char *function)
{
	static const char *const starts[] = {
		/* From user code, and back to it. */
		"vector_", "local_restart", "__sys_trace", "ret_", "__ret_fast_syscall",
		"fast_work_pending", "slow_work_pending", "no_work_pending", "work_pending",
		"__irq_usr", "__fiq_usr", "__dabt_usr", "__pabt_usr", "__und_usr", "call_fpe",
		"do_vfp", "vfp_",
		/* Labels that share an address with those. */
		"__entry_text_", "__idmap_text_end", "__hyp_idmap_text_", "__irqentry_text_",
		/* A CPU's first thread. */
		"start_kernel", "secondary_start_kernel", "cpu_startup_entry", "rest_init",
		"arch_call_rest_init", "arch_post_acpi_subsys_init", "__mmap_switched",
		"__secondary_switched", "__enable_mmu", "__turn_mmu_on"};

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (text_starts_with(function, starts[i]))
			return true;
	return false;
}
