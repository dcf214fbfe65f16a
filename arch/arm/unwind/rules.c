/* Which way to a rule is tried when. */
#include "rules.h"

#include "landmarks.h"

/* In generated code and outside any known function, only a return address tells Thumb for sure. */
static bool is_misread(const struct code_site *site, enum isa isa)
{
	return isa != ISA_A64 && !site->is_return &&
	       (site->mode_is_guess || !site_knows_function(site)) &&
	       !isa_fits_around(&site->code, site->pc, isa);
}

/*
 * Hand-written code may keep its caller's sp anywhere. But a switch to another coroutine reads the
 * same, so such a rule comes after the prologue's.
 */
static bool is_as_compiled(const struct frame_rule *rule, enum isa isa)
{
	return is_frame_base(convention_of(isa), rule->cfa.base) &&
	       (rule->cfa.kind != SAVED_AT_REGISTER || rule->return_address.kind != SAVED_AT_CFA);
}

bool rule_from_code(const struct code_site *site, enum isa isa, struct frame_rule *rule)
{
	struct frame_rule ahead;

	if (is_misread(site, isa))
		return false;
	if (site->is_return && rule_from_exidx(site, rule))
		return true;

	bool returns = rule_from_epilogue(site, isa, &ahead);

	if ((!returns || !is_as_compiled(&ahead, isa)) && site_knows_function(site) &&
	    rule_from_prologue(site, isa, rule))
		return true;
	if (returns) {
		*rule = ahead;
		return true;
	}
	if (!site->is_return && rule_from_exidx(site, rule) && frame_is_whole(site, isa))
		return true;
	return !site_knows_function(site) && rule_from_nearest_prologue(site, isa, rule);
}

/* A frame that reloads sp may be an APCS one, which only its prologue shows. */
bool rule_from_any_function(const struct code_site *site, enum isa isa, struct frame_rule *rule)
{
	bool found = (site->is_return && rule_from_exidx(site, rule)) ||
		     (rule_from_epilogue(site, isa, rule) && is_as_compiled(rule, isa));

	return found && rule->cfa.kind == SAVED_IN_REGISTER;
}

/* glibc's CFI for AArch64's lazy binding misses what the PLT pushed. */
static bool is_consistent(const struct frame_rule *rule)
{
	return rule->return_address.kind != SAVED_AT_CFA || rule->return_address.offset < 0;
}

/* clang's CFI starts after the prologue and ignores epilogues, but holds at every call. */
void rule_correct(const struct code_site *site, enum isa isa, struct frame_rule *rule)
{
	struct frame_rule read;

	if ((site->is_return && is_consistent(rule)) || rule->is_signal_frame ||
	    !site_knows_function(site) || rule->return_address.kind == SAVED_UNKNOWN)
		return;
	if ((rule_from_epilogue(site, isa, &read) && is_as_compiled(&read, isa)) ||
	    rule_from_prologue(site, isa, &read))
		*rule = read;
}
