#include "lib/unwind/start_code.h"
#include "model/generated_code.h"
#include "object/cfi.h"

/* The kernel's helpers from here on use no stack. */
#define VECTORS_FIRST_LEAF 0xffff0fa0

static bool plan_vectors_leaf(const struct step_key *key, struct step_plan *plan)
{
	if (key->is_return || key->address < VECTORS_FIRST_LEAF)
		return false;
	plan->kind = STEP_RULE;
	plan->rule.cfa = (struct saved_value){.kind = SAVED_IN_REGISTER, .base = key->arch->sp};
	return true;
}

/*
 * An interpreter in assembly gives one rule for all its code, and its jumps from operation to
 * operation read like the tail calls of a function without a frame.
 */
static void correct_cfi(const struct arch *arch, const struct code_site *site,
			struct step_plan *plan)
{
	bool was_saved = plan->rule.return_address.kind == SAVED_AT_CFA;
	struct frame_rule first;

	arch->correct_cfi(site, &plan->rule);
	if (was_saved && plan->rule.return_address.kind == SAVED_IN_REGISTER &&
	    object_cfi_rule(plan->object, arch, site->function_start, &first) == CFI_RULE &&
	    first.return_address.kind == SAVED_AT_CFA)
		object_cfi_rule(plan->object, arch, site->pc, &plan->rule);
}

static enum step_kind plan_from_cfi(const struct arch *arch, const struct code_site *site,
				    struct step_plan *plan)
{
	/* A return address that follows no call was planted, and may be a function's first. */
	uint64_t address = plan->is_return_site ? site_own_address(site) : site->pc;

	switch (object_cfi_rule(plan->object, arch, address, &plan->rule)) {
	case CFI_OUTERMOST:
		return STEP_FIRST_FRAME;
	case CFI_RULE:
		plan->is_from_cfi = true;
		if (arch->correct_cfi && !plan->rule.is_signal_frame)
			correct_cfi(arch, site, plan);
		return STEP_RULE;
	default:
		return STEP_NO_RULE;
	}
}

/* LuaJIT's one rule for its interpreter is wrong on the ways in and out, and in its helpers. */
static bool has_one_rule_throughout(const struct arch *arch, const struct code_site *site,
				    struct object *object)
{
	struct frame_rule first;

	return object_cfi_rule(object, arch, site->function_start, &first) == CFI_RULE &&
	       (first.cfa.base != arch->sp || first.cfa.offset >= SMALLEST_LUA_FRAME);
}

static enum step_kind choose_method(const struct step_cache *cache, const struct step_key *key,
				    const struct code_site *site, struct step_plan *plan)
{
	const struct arch *arch = key->arch;
	bool is_lua =
		plan->object && arch->is_near_frame_change &&
		jit_runtime_of(recording_module(cache->recording, key->module)) == RUNTIME_LUAJIT;

	plan->may_be_in_lua_frame =
		is_lua && (site->is_return || !arch->is_near_frame_change(site));
	if (arch->signal_rule(site, &plan->rule))
		return STEP_RULE;
	if (plan->object && step_plan_go(arch, site, plan))
		return plan->kind;
	if (arch->is_first_frame && arch->is_first_frame(site))
		return STEP_FIRST_FRAME;
	if (key->lacks_fp)
		return site->function_start != site->function_end &&
				       arch->sp_rule(site, &plan->rule)
			       ? STEP_RULE
			       : STEP_NO_RULE;
	if (plan->has_rule_from_code)
		return site->is_return && !plan->is_return_site ? STEP_NO_RULE : STEP_RULE;
	if (is_lua && !plan->may_be_in_lua_frame &&
	    has_one_rule_throughout(arch, site, plan->object))
		return arch->rule_at_frame_change(site, &plan->rule) ? STEP_RULE : STEP_NO_RULE;
	if (plan->object && cache->uses_tables && !key->ignores_cfi) {
		enum step_kind kind = plan_from_cfi(arch, site, plan);

		if (kind != STEP_NO_RULE)
			return kind;
	}
	if (site->is_return && !plan->is_return_site)
		return STEP_NO_RULE;
	plan->rule = (struct frame_rule){0};
	return arch->code_rule(site, &plan->rule) ? STEP_RULE : STEP_NO_RULE;
}

static bool has_kernel_record(const struct arch *arch, const struct code_site *site,
			      const struct frame_rule *rule)
{
	struct saved_value fp = slot_from_register(rule->cfa, rule->registers[arch->fp]);
	struct saved_value pc = slot_from_register(rule->cfa, rule->return_address);
	int64_t record = (int64_t)fp.offset - arch->kernel_record.caller_fp;

	if (fp.kind != SAVED_AT_REGISTER || rule->is_signal_frame)
		return false;
	/* A frame that is realigned has a copy of its return address in the record. */
	if (rule->cfa.kind == SAVED_AT_REGISTER && pc.kind == SAVED_AT_CFA)
		return fp.base == arch->fp && !record;
	if (pc.kind != SAVED_AT_REGISTER || pc.base != fp.base ||
	    pc.offset != record + arch->kernel_record.return_address)
		return false;
	return fp.base == arch->fp ? !record : arch->has_set_fp && arch->has_set_fp(site);
}

void step_plan(const struct step_cache *cache, const struct step_key *key, struct step_plan *plan)
{
	enum module_kind module = recording_module(cache->recording, key->module)->kind;
	struct code_site site = {
		.pc = key->address, .is_return = key->is_return, .mode = key->mode};

	*plan = (struct step_plan){.kind = STEP_NO_RULE};
	if (module == MODULE_VECTORS && plan_vectors_leaf(key, plan))
		return;
	if (!step_describe_site(cache, key, &site, plan)) {
		plan->is_return_site = module == MODULE_FILE || module == MODULE_VDSO;
		if (plan->is_return_site || module == MODULE_SIGPAGE || module == MODULE_JIT)
			plan->kind = STEP_NO_FILE;
		return;
	}

	enum call_kind call = site.is_return ? key->arch->follows_call(&site) : NO_CALL;

	plan->is_return_site = call != NO_CALL;
	plan->follows_direct_call = call == DIRECT_CALL;
	if (!site.is_return)
		plan->trap_distance = key->arch->distance_from_trap(&site, &plan->trap_is_sure);
	if (plan->kind == STEP_FIRST_FRAME) {
		plan->kind = start_plan_in_entry(key->arch, &site, plan);
		return;
	}
	if (key->arch->id == ARCH_ARM && site.mode != MODE_ARM && site.mode != MODE_THUMB) {
		site.mode = MODE_THUMB;
		if (site.pc % 4 == 0) {
			plan->kind = STEP_EITHER_MODE;
			return;
		}
	}
	plan->kind = choose_method(cache, key, &site, plan);
	if (plan->object)
		step_plan_mind_exceptions(key->arch, &site, plan);
	/* No clone() saves its return address, and without its function the search is long. */
	plan->is_in_clone |= !(plan->has_rule_from_code &&
			       plan->rule.return_address.kind == SAVED_AT_REGISTER) &&
			     start_is_in_clone(key->arch, site);
	if (plan->kind == STEP_RULE && !plan->is_go &&
	    has_kernel_record(key->arch, &site, &plan->rule))
		plan->rule.has_kernel_record = true;
}
