#include "base/limits.h"
#include "lib/unwind/walk.h"

struct unwinder {
	struct step_cache cache;
	enum arch_id kernel;
	enum call_graph call_graph;
	size_t max_frames;
};

struct unwinder *unwinder_create(const struct recording *recording, struct object_store *store,
				 const struct run *run)
{
	struct unwinder *unwinder = NEW(struct unwinder);

	unwinder->cache = (struct step_cache){.recording = recording,
					      .store = store,
					      .big_endian = run->big_endian,
					      .uses_tables = run->call_graph != CALL_GRAPH_FP};
	unwinder->kernel = run->arch;
	unwinder->call_graph = run->call_graph;
	unwinder->max_frames = run->max_stack ? run->max_stack : LIMIT_STACK_DEPTH;
	return unwinder;
}

void unwinder_destroy(struct unwinder *unwinder)
{
	step_cache_free(&unwinder->cache);
	free(unwinder);
}

/* Only the system call's result, in register 0 everywhere, tells it from its parent. */
static bool is_new_thread(const struct walk *walk, const struct step *step)
{
	/* Before the call, that register holds a non-zero argument on ARM, but anything on x86. */
	bool has_result = walk->sample->in_kernel || walk->arch->lr != NO_REGISTER;

	return step->is_in_clone && has_result && register_is_known(&walk->registers, 0) &&
	       !walk->registers.value[0];
}

/* CFI in hand-written assembly often leaves out the pushes; the instructions do not. */
static enum stack_end find_caller_as(struct walk *walk, const struct step *step,
				     enum code_mode mode, struct caller *caller)
{
	if (is_new_thread(walk, step))
		return STACK_COMPLETE;
	switch (step->kind) {
	case STEP_RULE:
		break;
	case STEP_FIRST_FRAME:
		return STACK_COMPLETE;
	case STEP_JIT:
		return walk_find_jit_caller(walk, caller);
	case STEP_NO_FILE:
		return STACK_NO_FILE;
	default:
		return STACK_NO_RULE;
	}

	enum stack_end end = walk_find_caller(walk, step, caller);

	if (!step->is_from_cfi || (end != STACK_BAD_FRAME && end != STACK_NO_RULE))
		return end;
	step = walk_step_as(walk, &walk->place, mode, true);
	return step->kind == STEP_RULE && !walk_find_caller(walk, step, caller) ? STACK_GOES_ON
										: end;
}

static bool is_refuted(enum stack_end end)
{
	return end == STACK_NO_RULE || end == STACK_BAD_FRAME;
}

/* A sample does not say whether it is in ARM or in Thumb code. */
static enum stack_end find_caller_in_either_mode(struct walk *walk, struct caller *caller)
{
	const struct frame_site *place = &walk->place;
	struct caller as_thumb;
	enum stack_end arm =
		find_caller_as(walk, walk_step_as(walk, place, MODE_ARM, false), MODE_ARM, caller);
	enum stack_end thumb = find_caller_as(walk, walk_step_as(walk, place, MODE_THUMB, false),
					      MODE_THUMB, &as_thumb);

	if (is_refuted(thumb))
		return arm;
	if (is_refuted(arm)) {
		if (!thumb)
			*caller = as_thumb;
		return thumb;
	}
	if (arm != thumb || (!arm && (caller->pc != as_thumb.pc || caller->sp != as_thumb.sp)))
		return STACK_NO_RULE;
	return arm;
}

static enum stack_end walk_copy(struct walk *walk)
{
	for (;;) {
		const struct frame_site *place = &walk->place;
		struct caller caller;
		enum stack_end end =
			place->step->kind == STEP_EITHER_MODE
				? find_caller_in_either_mode(walk, &caller)
				: find_caller_as(walk, place->step, place->key.mode, &caller);

		if (end != STACK_GOES_ON)
			return end;
		walk_restore_registers(walk, &caller);
		if (!walk_add_frame(walk, &caller.place))
			return STACK_DEPTH_LIMIT;
	}
}

static enum stack_end walk_copy_then_chain(const struct unwinder *unwinder, struct walk *walk)
{
	struct registers sampled = walk->registers;
	enum stack_end end = walk_copy(walk);
	bool is_beyond_copy =
		end == STACK_COPY_ENDED || end == STACK_PAGE_ABSENT || end == STACK_OTHER_STACK;

	if (is_beyond_copy && walk_continue_by_chain(walk, &sampled))
		return STACK_COMPLETE;
	if (unwinder->call_graph == CALL_GRAPH_FP && walk->reached_start_up)
		return STACK_COMPLETE;
	return is_beyond_copy && walk->frames->count == walk->max_frames ? STACK_DEPTH_LIMIT : end;
}

/* Without registers, only its code tells a 32-bit process from a 64-bit one. */
static const struct arch *arch_of_code(const struct unwinder *unwinder,
				       const struct mapping *mapping)
{
	const struct step_cache *cache = &unwinder->cache;
	const struct module *module = recording_module(cache->recording, mapping->module);
	struct object *object = module->kind == MODULE_FILE || module->kind == MODULE_VDSO
					? object_store_get(cache->store, mapping->module)
					: NULL;
	const struct arch *arch = arch_get(object ? object_arch(object) : module->arch);

	return arch ? arch : arch_get(unwinder->kernel);
}

/* The user pc; false if the sample has none. Sets the walk's `arch` if it has registers. */
static bool read_sample(const struct unwinder *unwinder, struct walk *walk, uint64_t *pc)
{
	const struct raw_sample *sample = walk->sample;
	const struct arch *arch = arch_of_process(unwinder->kernel, sample->registers.word_size);

	if (arch && arch->read_registers(&sample->registers, unwinder->kernel, &walk->registers)) {
		walk->arch = arch;
		walk->copy_start = walk->registers.value[arch->sp];
		*pc = walk->registers.pc;
		return true;
	}
	*pc = sample->user_chain.count ? sample->user_chain.addresses[0] : sample->ip;
	return sample->user_chain.count || !sample->in_kernel;
}

static void add_bare_pc(struct frames *frames, const struct mapping *mapping, uint64_t pc)
{
	array_push(frames, (struct frame){.address = mapping ? pc - mapping->bias : pc,
					  .module = mapping ? mapping->module : 0});
}

/* Why no callers can be sought; STACK_GOES_ON if they can. */
static enum stack_end why_pc_alone(const struct unwinder *unwinder, const struct raw_sample *sample,
				   bool has_copy)
{
	if (unwinder->call_graph == CALL_GRAPH_NONE)
		return STACK_NOT_RECORDED;
	if (sample->stack_dropped)
		return STACK_DROPPED;
	return has_copy || sample->user_chain.count ? STACK_GOES_ON : STACK_NO_REGISTERS;
}

static enum stack_end walk_from(const struct unwinder *unwinder, struct walk *walk, uint64_t pc,
				enum stack_end end, bool has_copy)
{
	const struct mapping *mapping = address_space_find(walk->space, pc);
	struct frame_site first;

	if (!end && !walk->arch)
		walk->arch = mapping ? arch_of_code(unwinder, mapping) : arch_get(unwinder->kernel);
	if (!end && walk->sample->chain_source != CHAIN_OF_KERNEL)
		return walk_given_chain(walk);
	if (end || !walk->arch || !walk_locate(walk, pc, MODE_UNKNOWN, false, &first)) {
		add_bare_pc(walk->frames, mapping, pc);
		if (end)
			return end;
		/* Inside exec, the registers are still those of the program that has gone. */
		return walk->sample->in_kernel && !mapping ? STACK_NO_REGISTERS : STACK_NO_RULE;
	}
	walk_add_frame(walk, &first);
	return has_copy ? walk_copy_then_chain(unwinder, walk) : walk_chain_alone(walk);
}

enum stack_end unwinder_walk(struct unwinder *unwinder, const struct address_space *space,
			     const struct raw_sample *sample, struct frames *frames)
{
	static const struct address_space no_space;
	struct walk walk = {.cache = &unwinder->cache,
			    .space = space ? space : &no_space,
			    .sample = sample,
			    .frames = frames,
			    .max_frames = unwinder->max_frames};
	uint64_t pc;
	bool has_pc = read_sample(unwinder, &walk, &pc);
	bool has_copy = walk.arch && (sample->stack.size || sample->stack.requested);
	enum stack_end end = why_pc_alone(unwinder, sample, has_copy);

	frames->count = 0;
	step_cache_trim(&unwinder->cache);
	if (sample->in_kernel && end == STACK_NOT_RECORDED)
		return end;
	if (!has_pc && sample->has_chain_end)
		return sample->chain_end;
	if (!has_pc) /* a kernel thread has no user part to miss */
		return end == STACK_DROPPED || walk.space->count ? end : STACK_COMPLETE;
	end = walk_from(unwinder, &walk, pc, end, has_copy);
	if (sample->in_kernel || !sample->ip || sample->ip == pc)
		return end;
	return walk_move_to_exact_pc(&walk, end);
}
