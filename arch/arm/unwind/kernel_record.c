#include "kernel_record.h"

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
