/* What is known of the code around an address: its bytes, its function and its part in start-up. */
#include "lib/unwind/start_code.h"
#include "model/generated_code.h"
#include "object/cfi.h"

#define VECTORS_PAGE 0xffff0000

/* What gcc splits off as cold is entered with its frame already built. */
static bool is_cold_part(const struct symbol *function)
{
	return function->name && strstr(function->name, ".cold");
}

/* Finding a stripped function costs as much as a hundred rules, and most rules do without it. */
static bool plan_without_function(const struct arch *arch, struct code_site *site,
				  struct step_plan *plan)
{
	uint64_t address = site_own_address(site);

	if (!arch->rule_without_function || !object_must_read_code(plan->object, address))
		return false;

	struct unlisted_stretch stretch = object_unlisted_stretch(plan->object, address);
	struct code_site within = *site;

	if (start_may_be_near(plan->object, address, &stretch))
		return false;
	within.function_start = MAX(stretch.start, site->code.elf_vaddr);
	within.function_end = MIN(stretch.end, site->code.elf_vaddr + site->code.size);
	plan->has_rule_from_code = arch->rule_without_function(&within, &plan->rule);
	if (plan->has_rule_from_code)
		site->mode = within.mode;
	else
		plan->rule = (struct frame_rule){0};
	return plan->has_rule_from_code;
}

static bool describe_object(const struct step_cache *cache, const struct step_key *key,
			    struct code_site *site, struct step_plan *plan)
{
	struct object *object = plan->object;
	bool is_file = recording_module(cache->recording, key->module)->kind == MODULE_FILE;

	if (object_arch(object) != key->arch->id)
		return false;
	if (!object_code(object, site_own_address(site), &site->code) &&
	    !object_code(object, site->pc, &site->code))
		return false;
	if (cache->uses_tables)
		object_exception_tables(object, site);
	if (!key->lacks_fp && plan_without_function(key->arch, site, plan))
		return true;

	const struct symbol *function = object_find_function(object, site_own_address(site));

	plan->function = function;
	if (function && !is_cold_part(function)) {
		site->function_start = function->address;
		site->function_end = function->address + function->size;
	}
	if (key->arch->id == ARCH_ARM && site->mode == MODE_UNKNOWN)
		site->mode = object_code_mode(object, site->pc);
	if (is_file && start_is_in_entry(object, site, function))
		plan->kind = STEP_FIRST_FRAME;
	plan->is_start_up = is_file && start_is_start_up(object, function);
	return true;
}

/* From ARMv6 on, a big-endian kernel's instructions are little-endian. Most are unconditional. */
static bool is_be8(const struct module *module)
{
	int lead = 0;

	for (size_t at = 0; at + 4 <= module->image_size; at += 4)
		lead += (module->image[at + 3] >> 4 == 0xe) - (module->image[at] >> 4 == 0xe);
	return lead > 0;
}

static bool describe_generated(struct generated_code *generated, struct code_site *site)
{
	struct code_and_extent found;

	if (!generated->read(generated, site->pc, site->is_return, &found))
		return false;
	site->code = found.code;
	site->mode_is_guess = true;
	site->function_start = found.start;
	site->function_end = found.end;
	return true;
}

bool step_describe_site(const struct step_cache *cache, const struct step_key *key,
			struct code_site *site, struct step_plan *plan)
{
	const struct module *module = recording_module(cache->recording, key->module);

	switch (module->kind) {
	case MODULE_FILE:
	case MODULE_VDSO:
		if (!module->has_file_offsets)
			plan->object = object_store_get(cache->store, key->module);
		return plan->object && describe_object(cache, key, site, plan);
	case MODULE_VECTORS:
	case MODULE_SIGPAGE:
		site->code = (struct code){
			.bytes = module->image,
			.size = module->image_size,
			.elf_vaddr = module->kind == MODULE_VECTORS ? VECTORS_PAGE : 0,
			.big_endian_data = cache->big_endian,
			.big_endian_instructions = cache->big_endian && !is_be8(module),
		};
		if (module->kind == MODULE_VECTORS)
			site->mode = MODE_ARM;
		return module->image_size > 0;
	case MODULE_JIT:
		return module->generated && describe_generated(module->generated, site);
	default:
		return false;
	}
}
