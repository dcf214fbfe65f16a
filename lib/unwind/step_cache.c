#include "lib/unwind/step.h"

/* About 4 MB of map slots. Past it, the cache starts afresh. */
#define MAX_CACHED_ADDRESSES 120000

/* The low bits of a key, under the address. */
#define KEY_FLAG_BITS 8

static const struct step jit_step = {.kind = STEP_JIT, .is_return_site = true};

/* Field by field, since steps are compared as bytes. */
static void copy_value(struct step *step, struct saved_value *to, struct saved_value from,
		       struct object *object)
{
	to->kind = from.kind;
	to->base = from.base;
	to->offset = from.offset;
	if (from.kind == SAVED_BY_EXPRESSION)
		step->object = object;
}

/* A slot below the cfa in terms of the cfa, so that rules from instructions are as quick. */
static struct saved_value slot_from_cfa(struct saved_value cfa, struct saved_value slot)
{
	int32_t offset;

	if (slot.kind != SAVED_AT_REGISTER || cfa.kind != SAVED_IN_REGISTER ||
	    slot.base != cfa.base || __builtin_sub_overflow(slot.offset, cfa.offset, &offset) ||
	    offset >= 0)
		return slot;
	return (struct saved_value){.kind = SAVED_AT_CFA, .offset = offset};
}

static uint32_t extent_below_cfa(const struct saved_value *values, size_t count, int word_size)
{
	int64_t lowest = 0;

	for (size_t i = 0; i < count; i++) {
		if (values[i].kind != SAVED_AT_CFA || values[i].offset >= 0 ||
		    values[i].offset % word_size)
			return 0;
		lowest = MIN(lowest, values[i].offset);
	}
	return -lowest;
}

static bool is_plain(const struct arch *arch, const struct step *step)
{
	int64_t size = step->cfa.offset, word = arch->word_size;
	struct saved_value slot = slot_from_cfa(step->cfa, step->return_address);

	return step->kind == STEP_RULE && !step->is_signal_frame && !step->is_in_clone &&
	       !step->cfa_is_bound && !step->cfa_addend && step->sp.kind == SAVED_UNCHANGED &&
	       step->cfa.kind == SAVED_IN_REGISTER && step->cfa.base == arch->sp &&
	       size % word == 0 && (step->saved_size || !step->restored) &&
	       step->saved_size <= size && slot.kind == SAVED_AT_CFA && slot.offset < 0 &&
	       slot.offset >= -size && slot.offset % word == 0;
}

/* Returns how many values the step has. */
static size_t compile_rule(const struct arch *arch, const struct step_plan *plan, struct step *step)
{
	const struct frame_rule *rule = &plan->rule;
	struct saved_value return_address = rule->return_address;
	size_t count = 0;

	if (return_address.kind == SAVED_UNCHANGED)
		return_address = (struct saved_value){.kind = SAVED_IN_REGISTER, .base = arch->lr};
	step->is_from_cfi = plan->is_from_cfi;
	step->is_signal_frame = rule->is_signal_frame;
	step->has_kernel_record = rule->has_kernel_record;
	step->cfa_is_bound = rule->cfa_is_bound;
	step->cfa_addend = rule->cfa_addend;
	copy_value(step, &step->cfa, rule->cfa, plan->object);
	copy_value(step, &step->return_address, return_address, plan->object);
	if (plan->is_from_cfi)
		copy_value(step, &step->sp, rule->registers[arch->sp], plan->object);
	for (unsigned i = 0; i < REGISTER_COUNT; i++) {
		uint32_t bit = 1U << i;

		if (i == arch->sp || rule->registers[i].kind == SAVED_UNKNOWN)
			continue;
		if (rule->registers[i].kind == SAVED_UNCHANGED) {
			step->unchanged |= arch->preserved & bit;
		} else if (rule->is_signal_frame || (arch->preserved & bit)) {
			step->restored |= bit;
			copy_value(step, &step->values[count++],
				   slot_from_cfa(rule->cfa, rule->registers[i]), plan->object);
		}
	}
	step->saved_size = extent_below_cfa(step->values, count, arch->word_size);
	step->is_plain = is_plain(arch, step);
	return count;
}

static const struct step *compile(struct step_cache *cache, const struct arch *arch,
				  const struct step_plan *plan)
{
	union {
		struct step step;
		char bytes[sizeof(struct step) + REGISTER_COUNT * sizeof(struct saved_value)];
	} made;
	size_t size = sizeof(struct step);

	memset(&made, 0, sizeof(made));
	made.step.kind = plan->kind;
	made.step.is_return_site = plan->is_return_site;
	made.step.follows_direct_call = plan->follows_direct_call;
	made.step.is_start_up = plan->is_start_up;
	made.step.is_in_clone = plan->is_in_clone;
	made.step.is_go = plan->is_go;
	made.step.may_be_in_lua_frame = plan->may_be_in_lua_frame;
	made.step.hides_caller = plan->hides_caller;
	made.step.cut_reason = plan->cut_reason;
	made.step.trap_distance = plan->trap_distance;
	made.step.trap_is_sure = plan->trap_distance && plan->trap_is_sure;
	if (plan->kind == STEP_RULE || plan->kind == STEP_UNWIND_CONTEXT)
		size += compile_rule(arch, plan, &made.step) * sizeof(struct saved_value);

	uint64_t hash = hash_bytes(made.bytes, size, 0);
	const struct step *step = map_get_pointer(&cache->by_contents, hash);

	if (!step || step->restored != made.step.restored ||
	    memcmp((const void *)step, made.bytes, size) != 0) {
		step = arena_copy(&cache->steps, made.bytes, size);
		map_set_pointer(&cache->by_contents, hash, step);
	}
	return step;
}

const struct step *step_cache_compile(struct step_cache *cache, const struct arch *arch,
				      const struct frame_rule *rule)
{
	return compile(cache, arch, &(struct step_plan){.kind = STEP_RULE, .rule = *rule});
}

static const struct step *add(struct step_cache *cache, const struct step_key *key, uint64_t packed)
{
	struct step_plan plan;

	if (recording_module(cache->recording, key->module)->kind == MODULE_JIT &&
	    !key->ignores_cfi)
		return &jit_step;
	step_plan(cache, key, &plan);

	const struct step *step = compile(cache, key->arch, &plan);

	array_extend(&cache->by_module, (size_t)key->module + 1);
	map_set_pointer(&cache->by_module.items[key->module], packed, step);
	cache->count++;
	return step;
}

const struct step *step_cache_find(struct step_cache *cache, const struct step_key *key)
{
	uint64_t packed = key->address << KEY_FLAG_BITS | key->lacks_fp << 7 | key->arch->id << 4 |
			  key->mode << 2 | key->ignores_cfi << 1 | key->is_return;
	const struct step *step = NULL;

	if (key->module < cache->by_module.count)
		step = map_get_pointer(&cache->by_module.items[key->module], packed);
	return step ? step : add(cache, key, packed);
}

void step_cache_trim(struct step_cache *cache)
{
	if (cache->count > MAX_CACHED_ADDRESSES)
		step_cache_free(cache);
}

void step_cache_free(struct step_cache *cache)
{
	array_for_each(steps, &cache->by_module)
		map_free(steps, NULL);
	array_free(&cache->by_module);
	map_free(&cache->by_contents, NULL);
	map_free(&cache->calls, NULL);
	arena_free(&cache->steps);
	map_free(&cache->jit_runtimes, NULL);
	memset(cache->jit_records, 0, sizeof(cache->jit_records));
	free(TAKE(cache->recent_returns));
	cache->count = 0;
}
