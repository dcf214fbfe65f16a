#include "arch/arm/unwind/exception_code.h"

#include "arch/arm/decode/instruction.h"

#define CALL_SIZE 4

/* libgcc's _Unwind_RaiseException and its kin go on with `ldr lr, [sp, #64]; add sp, #72`. */
static bool holds_unwind_context(const struct code_site *site)
{
	const struct code *code = &site->code;

	if (site->mode != MODE_THUMB)
		return fetch32(code, site->pc) == 0xe59de040 &&
		       fetch32(code, site->pc + 4) == 0xe28dd048;
	return fetch16(code, site->pc) == 0xf8dd && fetch16(code, site->pc + 2) == 0xe040 &&
	       fetch16(code, site->pc + 4) == 0xb012;
}

static bool is_end_of_cleanup(const struct code_site *site, uint64_t start)
{
	const struct code *code = &site->code;

	if (site->mode == MODE_THUMB)
		return fetch16(code, start) == 0xb41e && fetch16(code, start + 6) == 0xbc1e;
	return fetch32(code, start) == 0xe92d001e && fetch32(code, start + 8) == 0xe8bd001e;
}

/* `add r1, r0, #52; ldm r1, {r3-r5}` */
static bool starts_restoring(const struct code_site *site, uint64_t start)
{
	const struct code *code = &site->code;

	if (site->mode != MODE_THUMB)
		return fetch32(code, start) == 0xe2801034 && fetch32(code, start + 4) == 0xe8910038;
	return fetch16(code, start) == 0xf100 && fetch16(code, start + 2) == 0x0134 &&
	       fetch16(code, start + 4) == 0xe891 && fetch16(code, start + 6) == 0x0038;
}

/* The rest of libgcc's restore_core_regs reads as a return to the handler. */
static bool is_entering_handler(const struct code_site *site)
{
	bool is_thumb = site->mode == MODE_THUMB;

	for (unsigned back = 8; back <= (is_thumb ? 22 : 16); back += is_thumb ? 2 : 4)
		if (starts_restoring(site, site->pc - back))
			return true;
	return false;
}

/* The __cxa_end_cleanup of gcc 12.2 is `push {r1-r4}; bl; pop {r1-r4}; bl`. */
static bool rule_without_return(const struct code_site *site, struct frame_rule *rule)
{
	unsigned push_size = site->mode == MODE_THUMB ? 2 : 4;
	unsigned pop = push_size + CALL_SIZE, after_pop = pop + push_size;
	bool has_pushed = is_end_of_cleanup(site, site->pc - pop);

	if (!has_pushed &&
	    !is_end_of_cleanup(site, site->pc - after_pop - (site->is_return ? CALL_SIZE : 0)))
		return false;
	*rule = (struct frame_rule){
		.cfa = {.kind = SAVED_IN_REGISTER, .base = ARM_SP, .offset = has_pushed ? 16 : 0},
		.return_address.kind = SAVED_UNKNOWN};
	return true;
}

enum delivery delivery_at(const struct code_site *site, struct frame_rule *rule)
{
	if (site->is_return && holds_unwind_context(site))
		return DELIVERY_HOLDS_CONTEXT;
	if (rule_without_return(site, rule))
		return DELIVERY_ENDS_CLEANUP;
	return !site->is_return && is_entering_handler(site) ? DELIVERY_ENTERS_HANDLER
							     : DELIVERY_NONE;
}
