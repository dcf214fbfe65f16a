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
		/* A reader of stack copies makes its frames from the mappings. */
		if (mapping && !(has_copy && end == STACK_NOT_RECORDED))
			array_last(walk->frames)->module =
				walk_generated_module(walk, mapping->module, pc, false);
		if (end)
			return end;
		return STACK_NO_RULE;
	}
	if (has_copy && walk->sample->in_kernel &&
	    first.step->return_address.kind == SAVED_IN_REGISTER && walk_is_half_signalled(walk)) {
		walk_add_frame(walk, &first);
		return STACK_BAD_FRAME;
	}
	/* An overflow in user code can be delivered just after a system call has begun. */
	if (has_copy && first.step->trap_distance &&
	    (walk->sample->in_kernel || first.step->trap_is_sure))
		return walk_from_trap(walk, &first);
	if (has_copy)
		return walk_from_site(walk, &first);
	walk_add_frame(walk, &first);
	return walk_chain_alone(walk);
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
	struct goroutine goroutine;
	uint64_t pc;
	bool has_pc = read_sample(unwinder, &walk, &pc);
	bool has_copy = walk.arch && (sample->stack.size || sample->stack.requested);
	enum stack_end end = why_pc_alone(unwinder, sample, has_copy);

	if (sample->runtime_notes.size && goroutine_from_notes(sample->runtime_notes, &goroutine))
		walk.goroutine = &goroutine;
	frames->count = frames->outermost_sp = frames->hole.end = 0;
	frames->left_goroutine = frames->took_kernel_chain = false;
	step_cache_trim(&unwinder->cache);
	if (sample->in_kernel && end == STACK_NOT_RECORDED)
		return end;
	if (!has_pc && sample->has_chain_end)
		return sample->chain_end;
	if (!has_pc) /* a kernel thread has no user part to miss */
		return end == STACK_DROPPED || walk.space->count ? end : STACK_COMPLETE;
	end = walk_from(unwinder, &walk, pc, end, has_copy);
	if (sample->in_kernel && walk_has_outlived_program(&walk, unwinder->kernel, end)) {
		frames->count = 0;
		return STACK_NO_USER_PART;
	}
	if (has_copy)
		frames->outermost_sp = walk.registers.value[walk.arch->sp];
	if (sample->in_kernel || !sample->ip || sample->ip == pc)
		return end;
	return walk_move_to_exact_pc(&walk, end);
}
