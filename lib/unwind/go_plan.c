/* Go's frames. Its tables give each one's size, and a call preserves no register. */
#include "lib/unwind/step.h"
#include "model/stack.h"
#include "object/go.h"

/* The frame pointer is set within this many bytes of a move of sp, and restored before one. */
#define PROLOGUE_TAIL 16
#define EPILOGUE_HEAD 8

#define LONGEST_ASSEMBLY 1024

static bool is(const struct go_frame *frame, const char *name)
{
	return !strcmp(frame->function, name);
}

static struct saved_value below_cfa(uint32_t distance)
{
	return (struct saved_value){.kind = SAVED_AT_CFA, .offset = (int32_t)(0 - distance)};
}

/* In clone(), the system call and the test of its result; then the parent's way out, of so many
 * bytes. */
static const struct fork_in_the_road {
	const char *code;
	uint8_t size, parents_size;
} clone_forks[ARCH_COUNT] = {
	[ARCH_ARM] = {"\x00\x00\x00\xef\x00\x00\x50\xe3\x01\x00\x00\x0a", 12, 8},
	[ARCH_AARCH64] = {"\x01\x00\x00\xd4\x1f\x00\x1f\xeb\x60\x00\x00\x54", 12, 8},
	[ARCH_X86_64] = {"\x0f\x05\x48\x83\xf8\x00\x74\x05", 8, 5},
};

/* A new thread has its parent's registers, but not its callers. */
static void plan_clone(const struct arch *arch, const struct code_site *site,
		       struct step_plan *plan)
{
	const struct fork_in_the_road *fork = &clone_forks[arch->id];
	struct cursor code = code_cursor(&site->code, site->function_start, false);
	size_t size = (size_t)(site->function_end - site->function_start);
	const uint8_t *start = cursor_take(&code, size);
	const uint8_t *found =
		start && fork->code ? memmem(start, size, fork->code, fork->size) : NULL;

	if (!found)
		return;

	uint64_t call = site->function_start + (size_t)(found - start);

	if (site->pc >= call + fork->size + fork->parents_size)
		plan->kind = STEP_FIRST_FRAME;
	plan->is_in_clone = site->pc > call && site->pc < call + fork->size;
}

/* A signal handler returns to what it interrupted, though Go's own tracebacks end there. */
static bool has_no_caller(const struct go_frame *frame, const struct code_site *site,
			  const struct step_plan *plan)
{
	if (frame->is_first)
		return !is(frame, "runtime.sigtramp");
	/* The scheduler, which mcall() enters by a pointer, works for no goroutine. */
	return site->is_return && !plan->follows_direct_call &&
	       (is(frame, "runtime.mcall") || is(frame, "runtime.clone"));
}

static bool has_record(const struct arch *arch, const struct go_frame *frame,
		       const struct code_site *site)
{
	return arch->word_size == 8 && frame->size && frame->has_sound_records &&
	       (site->is_return || (site->pc >= frame->stretch_start + PROLOGUE_TAIL &&
				    site->pc + EPILOGUE_HEAD < frame->stretch_end));
}

/*
 * A signal handler makes the thread call these two. Where there is a link register, it first puts
 * that on the stack.
 */
static void make_rule(const struct arch *arch, const struct go_frame *frame,
		      const struct code_site *site, struct frame_rule *rule)
{
	bool is_injected = is(frame, "runtime.asyncPreempt") || is(frame, "runtime.sigpanic");
	uint32_t above = arch->lr == NO_REGISTER    ? arch->word_size
			 : !is_injected		    ? 0
			 : arch->id == ARCH_AARCH64 ? 16
						    : 4;

	*rule = (struct frame_rule){
		.cfa = {.kind = SAVED_IN_REGISTER,
			.base = arch->sp,
			.offset = (int32_t)(frame->size + above)},
		.is_signal_frame = is_injected,
		.has_kernel_record = has_record(arch, frame, site),
	};
	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		rule->registers[i].kind =
			i == arch->fp && !frame->size ? SAVED_UNCHANGED : SAVED_UNKNOWN;
	if (arch->lr == NO_REGISTER) {
		rule->return_address = below_cfa(above);
		return;
	}
	if (frame->size)
		rule->return_address = below_cfa(frame->size + above);
	if (is_injected)
		rule->registers[arch->lr] = below_cfa(above);
}

/* The table omits an `stmdb sp!`, which only a few short functions of assembly have. */
static bool pushes_several(const struct code_site *site)
{
	struct cursor code = code_cursor(&site->code, site->function_start, false);

	if (site->function_end - site->function_start > LONGEST_ASSEMBLY)
		return false;
	for (uint64_t at = site->function_start; at < site->function_end; at += 4)
		if (cursor_u32(&code) >> 16 == 0xe92d)
			return true;
	return false;
}

/* Paths that have switched may join those that have not, so the prologue seldom tells the frame. */
static bool read_switch(const struct arch *arch, const struct go_frame *frame,
			const struct code_site *site, struct frame_rule *rule)
{
	if (arch->lr == NO_REGISTER)
		return arch->code_rule(site, rule);
	return arch->rule_at_frame_change(site, rule) ||
	       ((site->is_return || is(frame, "runtime.systemstack")) &&
		arch->code_rule(site, rule));
}

/* The instructions may show the way back, and that lies in the copy if no switch took place. */
static void plan_switch(const struct arch *arch, const struct go_frame *frame,
			const struct code_site *site, struct step_plan *plan)
{
	/* These end in a return that is never reached, from the stack that they move to. */
	bool stays_away = is(frame, "runtime.morestack") || is(frame, "runtime.mcall");

	plan->cut_reason = STACK_GO_SWITCH;
	if ((site->is_return ? !frame->size : stays_away) ||
	    !read_switch(arch, frame, site, &plan->rule))
		plan->rule = (struct frame_rule){.cfa.kind = SAVED_UNKNOWN};
	plan->rule.has_kernel_record = site->is_return && has_record(arch, frame, site);
}

bool step_plan_go(const struct arch *arch, const struct code_site *site, struct step_plan *plan)
{
	struct go_frame frame;

	if (!object_go_frame(plan->object, site_own_address(site), &frame))
		return false;
	plan->is_go = true;
	plan->kind = STEP_RULE;
	if (has_no_caller(&frame, site, plan)) {
		plan->kind = STEP_FIRST_FRAME;
	} else if (frame.writes_sp) {
		plan_switch(arch, &frame, site, plan);
	} else if (arch->id != ARCH_ARM || !pushes_several(site)) {
		make_rule(arch, &frame, site, &plan->rule);
	} else if (!arch->code_rule(site, &plan->rule)) {
		plan->kind = STEP_NO_RULE;
	}
	if (is(&frame, "runtime.clone"))
		plan_clone(arch, site, plan);
	/* But the caller of morestack() has no frame yet, and its stack is about to be freed. */
	plan->hides_caller = arch->id == ARCH_X86_64 && !frame.size && site->is_return &&
			     !is(&frame, "runtime.morestack");
	return true;
}
