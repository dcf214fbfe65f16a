/*
 * Generated code. It is left by its instructions where those can be had, and else by a frame record
 * unless something says that the record is an outer frame's.
 */
#include "lib/unwind/walk.h"
#include "model/generated_code.h"

/* lr that points nearer than this to the pc is taken to be left from the function's own call. */
#define USUAL_FUNCTION 4096

/* HotSpot's interpreter grows its caller's frame by its arguments and locals. */
#define MOST_EXTENSION 8192

static enum jit_runtime runtime_of(struct walk *walk, const struct frame_site *place)
{
	uint64_t known = map_get(&walk->cache->jit_runtimes, place->key.module);
	enum jit_runtime runtime = RUNTIME_OTHER;

	if (known)
		return known - 1;
	array_for_each(mapping, walk->space)
		runtime = runtime
				  ?: jit_runtime_of(recording_module(walk->cache->recording,
								     mapping->module));
	map_set(&walk->cache->jit_runtimes, place->key.module, runtime + 1);
	return runtime;
}

static const struct step *by_instructions(struct walk *walk, const struct frame_site *place)
{
	return walk_step_as(walk, place, place->key.mode, true);
}

static const struct step *record_step(struct walk *walk, bool is_at_top)
{
	const struct arch *arch = walk->arch;
	const struct step **step = &walk->cache->jit_records[arch->id][is_at_top];
	int word = arch->word_size;

	if (!*step) {
		/* Generated code may use any register, whatever the calling convention says. */
		struct frame_rule rule = rule_without_registers(arch, arch->fp, 2 * word);

		rule.registers[arch->fp] = saved_at_cfa(-2 * word);
		rule.cfa_is_bound = !is_at_top;
		*step = step_cache_compile(walk->cache, arch, &rule);
	}
	return *step;
}

static bool is_generated(struct walk *walk, uint64_t saved)
{
	enum code_mode mode = MODE_UNKNOWN;
	const struct mapping *mapping =
		address_space_find(walk->space, walk_strip(walk, saved, &mode));

	return mapping &&
	       recording_module(walk->cache->recording, mapping->module)->kind == MODULE_JIT;
}

static bool could_be_return(struct walk *walk, uint64_t saved)
{
	struct frame_site place;
	uint64_t pc;

	return is_generated(walk, saved) ||
	       (walk_locate_return(walk, saved, &place, &pc) && place.step->is_return_site);
}

/* Whether a return address lies between sp and the record, in the first `most` slots. */
static bool stack_belies_record(struct walk *walk, uint64_t most)
{
	uint64_t sp = walk->registers.value[walk->arch->sp],
		 fp = walk->registers.value[walk->arch->fp];
	unsigned word = walk->arch->word_size;
	uint64_t value;

	for (uint64_t slot = sp; slot < fp && most-- && walk_read(walk, slot, word, &value);
	     slot += word)
		/* An adapter may have left a copy of the address that led here. */
		if (value != walk->registers.pc && could_be_return(walk, value))
			return true;
	return false;
}

static bool lr_belies_record(struct walk *walk, const struct caller *caller)
{
	enum code_mode mode = MODE_UNKNOWN;

	if (!register_is_known(&walk->registers, walk->arch->lr))
		return false;

	uint64_t lr = walk->registers.value[walk->arch->lr], pc = walk_strip(walk, lr, &mode);

	return pc != caller->pc && pc - walk->registers.pc + USUAL_FUNCTION > 2 * USUAL_FUNCTION &&
	       could_be_return(walk, lr);
}

/* HotSpot's interpreter, which keeps records, makes up its return addresses and jumps. */
static bool is_interpreted_call(struct walk *walk, const struct frame_site *place,
				enum jit_runtime runtime)
{
	const struct step *step = by_instructions(walk, place);

	return runtime == RUNTIME_HOTSPOT && place->key.is_return && step->kind == STEP_NO_RULE &&
	       !step->is_return_site;
}

static bool record_is_in_doubt(struct walk *walk, enum jit_runtime runtime,
			       const struct caller *caller)
{
	/* V8's code keeps a record wherever it calls. */
	if (runtime != RUNTIME_V8 && !is_interpreted_call(walk, &walk->place, runtime) &&
	    stack_belies_record(walk, UINT64_MAX))
		return true;
	if (walk->place.key.is_return)
		return false;
	return walk->arch->lr == NO_REGISTER ? stack_belies_record(walk, 2)
					     : lr_belies_record(walk, caller);
}

/* The slot below the interpreter's record has the sp that compiled code called it with. */
static void undo_extension(struct walk *walk, struct caller *caller)
{
	unsigned word = walk->arch->word_size;
	uint64_t sp;

	if (caller->place.step->kind == STEP_JIT &&
	    walk_read(walk, caller->cfa - 3 * word, word, &sp) &&
	    sp - caller->cfa < MOST_EXTENSION && sp % word == 0) {
		caller->sp = sp;
		caller->by = record_step(walk, true);
	}
}

static enum stack_end leave_by_record(struct walk *walk, enum jit_runtime runtime,
				      struct caller *caller)
{
	/* Only a call instruction that pushes puts the record at the top of the frame. */
	enum stack_end end =
		walk_find_caller(walk, record_step(walk, walk->arch->lr == NO_REGISTER), caller);

	if (end)
		return end;
	if (record_is_in_doubt(walk, runtime, caller))
		return STACK_NO_RULE;
	if (runtime == RUNTIME_HOTSPOT)
		undo_extension(walk, caller);
	return STACK_GOES_ON;
}

static enum stack_end leave_by_step(struct walk *walk, const struct step *step,
				    enum jit_runtime runtime, struct caller *caller)
{
	enum stack_end end =
		step->kind == STEP_RULE ? walk_find_caller(walk, step, caller) : STACK_NO_RULE;

	/* See is_interpreted_call(). */
	if (end || caller->place.step->kind != STEP_JIT || runtime == RUNTIME_HOTSPOT)
		return end;
	step = by_instructions(walk, &caller->place);
	return step->is_return_site || step->kind == STEP_NO_FILE ? STACK_GOES_ON : STACK_BAD_FRAME;
}

static enum stack_end leave_by_instructions(struct walk *walk, enum jit_runtime runtime,
					    struct caller *caller)
{
	const struct step *step = by_instructions(walk, &walk->place);
	struct caller as_thumb;

	if (step->kind != STEP_EITHER_MODE)
		return leave_by_step(walk, step, runtime, caller);

	enum stack_end arm = leave_by_step(walk, walk_step_as(walk, &walk->place, MODE_ARM, true),
					   runtime, caller);
	enum stack_end thumb = leave_by_step(
		walk, walk_step_as(walk, &walk->place, MODE_THUMB, true), runtime, &as_thumb);

	return walk_choose_mode(arm, caller, thumb, &as_thumb);
}

enum stack_end walk_find_jit_caller(struct walk *walk, struct caller *caller)
{
	enum jit_runtime runtime = runtime_of(walk, &walk->place);

	if (runtime == RUNTIME_LUAJIT)
		return walk_leave_lua_frame(walk, caller);
	if (runtime == RUNTIME_V8 && walk->place.key.is_return)
		return leave_by_record(walk, runtime, caller);

	enum stack_end end = leave_by_instructions(walk, runtime, caller);

	return is_refuted(end) ? leave_by_record(walk, runtime, caller) : end;
}

bool walk_jit_has_kernel_record(struct walk *walk, const struct frame_site *place)
{
	enum jit_runtime runtime = runtime_of(walk, place);

	if (walk->arch->kernel_record.caller_fp || runtime == RUNTIME_LUAJIT)
		return false;
	if (runtime == RUNTIME_V8 && place->key.is_return)
		return true;

	const struct step *step = by_instructions(walk, place);

	if (step->kind == STEP_RULE)
		return step->has_kernel_record;
	/* The kernel's entries are kept, but nothing shows that they leave out no caller. */
	walk->has_gap |= !is_interpreted_call(walk, place, runtime);
	return true;
}
