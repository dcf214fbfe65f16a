/* One sample's walk, shared by the part that reads the copy and the part that reads the chain. */
#pragma once

#include "lib/unwind/step.h"
#include "model/goroutine.h"
#include "unwind/unwinder.h"

/* Success, where a function returns why the chain ends. No walk ends with STACK_LOST. */
#define STACK_GOES_ON ((enum stack_end)0)

/* A frame's place in the code. */
struct frame_site {
	struct step_key key;
	const struct step *step;
};

struct walk {
	struct step_cache *cache;
	const struct arch *arch;
	const struct address_space *space;
	const struct raw_sample *sample;
	const struct mapping *last_mapping;
	uint64_t copy_start;
	const struct goroutine *goroutine; /* or NULL */

	struct frames *frames;
	size_t max_frames;
	bool reached_start_up;
	bool has_gap; /* the kernel passed over callers, or may have */

	/* The outermost frame so far. */
	struct frame_site place;
	struct registers registers;
	bool sp_is_bound; /* the true one is at or above it */
	bool left_the_stack;
	uint64_t unwound_sp; /* how far libgcc has come with an exception, on 32-bit ARM; or 0 */

	enum stack_end read_failure; /* why walk_read() last failed */
};

/* The next frame, before it is accepted. */
struct caller {
	struct frame_site place;
	const struct step *by; /* the step that found it */
	uint64_t pc, sp, cfa;
};

/* False outside executable code. */
bool walk_locate(struct walk *walk, uint64_t pc, enum code_mode mode, bool is_return,
		 struct frame_site *place);

/* A saved return address without its Thumb bit or signature. */
uint64_t walk_strip(const struct walk *walk, uint64_t saved, enum code_mode *mode);

/* False unless a saved value is an address that code can return to. */
bool walk_locate_return(struct walk *walk, uint64_t saved, struct frame_site *place, uint64_t *pc);

/* The same place read in another way. */
const struct step *walk_step_as(struct walk *walk, const struct frame_site *place,
				enum code_mode mode, bool ignores_cfi);

/*
 * A rule by sp in place of one by a register that was never at hand: of a blocked thread /proc
 * tells only sp and pc, and libgcc overwrites the registers that it saved.
 */
const struct step *walk_step_without_unknown_fp(struct walk *walk, const struct step *step,
						enum code_mode mode);

/* The outcome for code that was read both as ARM, which gave `caller`, and as Thumb. */
enum stack_end walk_choose_mode(enum stack_end arm, struct caller *caller, enum stack_end thumb,
				const struct caller *as_thumb);

/* For a frame in a JIT module: the one that tells the code there now from earlier code. */
uint32_t walk_generated_module(const struct walk *walk, uint32_t module, uint64_t pc,
			       bool is_return);

/* Makes a place the outermost frame; false at the depth limit. */
bool walk_add_frame(struct walk *walk, const struct frame_site *place);

/* Reads `size` bytes of the copy. */
bool walk_read(struct walk *walk, uint64_t address, unsigned size, uint64_t *value);

/* Applies a step to the outermost frame under the rules of the safe walk. Restores no register. */
enum stack_end walk_find_caller(struct walk *walk, const struct step *step, struct caller *caller);

/* Gives the walk the caller's registers. */
void walk_restore_registers(struct walk *walk, const struct caller *caller);

/* Adds the callers of as many `is_plain` frames as give no trouble, much faster than those two. */
void walk_plain_frames(struct walk *walk);

/* Whether the kernel's walker may find this generated code's return address. Doubt sets `has_gap`.
 */
bool walk_jit_has_kernel_record(struct walk *walk, const struct frame_site *place);

/* The caller of generated code. */
enum stack_end walk_find_jit_caller(struct walk *walk, struct caller *caller);

/* The caller of a trace of LuaJIT's, or of its interpreter. */
enum stack_end walk_leave_lua_frame(struct walk *walk, struct caller *caller);

/* Adds the callers of one of Go's switches of stack, up to the first with a frame. */
bool walk_join_goroutine(struct walk *walk);

/* Whether the frames are those of Go's scheduler, entered by a goroutine that it has let go. */
bool walk_is_go_scheduler(const struct walk *walk);

/* The caller of a STEP_UNWIND_CONTEXT, if anything is left that shows it. */
enum stack_end walk_leave_unwind_context(struct walk *walk, const struct step *step,
					 struct caller *caller);

/* Whether a saved value follows a call of the outermost frame's function. Sets the caller's place.
 */
bool walk_is_own_return(struct walk *walk, uint64_t saved, struct caller *caller);

/* Sets the place of a caller of which all else is known, if the code proves it. */
bool walk_find_lost_return(struct walk *walk, struct caller *caller);

/* Adds the first frame and all its callers, for a sample with a copy. */
enum stack_end walk_from_site(struct walk *walk, const struct frame_site *first);

/* The same for a thread in the kernel, whose step has a `trap_distance`. */
enum stack_end walk_from_trap(struct walk *walk, const struct frame_site *first);

/* Whether the kernel has pointed the thread at a signal handler, but not yet set lr for it. */
bool walk_is_half_signalled(struct walk *walk);

/* Whether a walk that ended so began at registers which outlived their program. */
bool walk_has_outlived_program(const struct walk *walk, enum arch_id kernel, enum stack_end end);

/* The frame between an outermost one that `hides_caller` and `next`, if the code proves it. */
bool walk_find_hidden_caller(struct walk *walk, const struct frame_site *next,
			     struct frame_site *hidden);

/* Adds the frames past the copy's end, where the kernel's chain has them. False if not whole. */
bool walk_continue_by_chain(struct walk *walk, const struct registers *sampled);

/* Adds the callers of the first frame from the kernel's chain alone. */
enum stack_end walk_chain_alone(struct walk *walk);

/* Adds all frames from a chain that another unwinder made. `arch` may be NULL. */
enum stack_end walk_given_chain(struct walk *walk);

/* After a walk from another pc than the sample's: keeps only the callers that both share. */
enum stack_end walk_move_to_exact_pc(struct walk *walk, enum stack_end end);

/* Whether a way to read a frame has been shown wrong, or gave nothing. */
static inline bool is_refuted(enum stack_end end)
{
	return end == STACK_NO_RULE || end == STACK_BAD_FRAME;
}

static inline bool register_is_known(const struct registers *registers, unsigned number)
{
	return number < REGISTER_COUNT && (registers->known & 1U << number);
}

/* Addresses wrap as the target's do. */
static inline uint64_t walk_offset(const struct walk *walk, uint64_t address, int64_t offset)
{
	address += offset;
	return walk->arch->word_size == 4 ? (uint32_t)address : address;
}
