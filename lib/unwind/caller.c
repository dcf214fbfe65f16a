/* One step of the safe walk. All of the target's memory is read here. */
#include "lib/unwind/walk.h"
#include "object/cfi.h"

/* No stack is deeper: an address further from the copy is not in this stack. */
#define MAX_STACK_SIZE (256U << 20)

/* How far an epilogue can have moved sp past a slot that the tables still name. */
#define MAX_POPPED (64U << 10)

/* What _start can have put between the first frame and the count of arguments. */
#define MAX_START_PUSHES 16

static enum stack_end why_not_in_copy(const struct walk *walk, uint64_t address)
{
	const struct stack_copy *copy = &walk->sample->stack;
	uint64_t offset = address - walk->copy_start;

	if (walk->left_the_stack)
		return STACK_OTHER_STACK;
	if (offset > MAX_STACK_SIZE)
		return STACK_BAD_FRAME;
	if (offset < copy->requested)
		walk->frames->hole =
			(struct stack_hole){walk->copy_start + copy->size, address + 1};
	return copy->size < copy->requested ? STACK_PAGE_ABSENT : STACK_COPY_ENDED;
}

static bool is_in_copy(const struct walk *walk, uint64_t address)
{
	return address - walk->copy_start <= walk->sample->stack.size;
}

static bool is_in(const struct far_stack *far, uint64_t address)
{
	return address - far->start < far->size;
}

static const struct far_stack *far_stack_for(const struct walk *walk, uint64_t address)
{
	const struct goroutine *goroutine = walk->goroutine;

	if (!goroutine)
		return &walk->sample->far_stack;
	return is_in(&goroutine->stack, address) ? &goroutine->stack : &goroutine->system_stack;
}

bool walk_read(struct walk *walk, uint64_t address, unsigned size, uint64_t *value)
{
	const struct stack_copy *copy = &walk->sample->stack;
	const struct far_stack *far = far_stack_for(walk, address);
	bool is_far =
		is_in(far, address) && (!walk->goroutine || !is_in_copy(walk, address + size));
	struct cursor cursor =
		cursor_over(is_far ? far->bytes : copy->bytes, is_far ? far->size : copy->size,
			    walk->cache->big_endian);

	if (!size || (size & (size - 1)) || (address & (size - 1))) {
		walk->read_failure = STACK_BAD_FRAME;
		return false;
	}
	if (is_far && walk->goroutine)
		walk->frames->left_goroutine = true;
	cursor_take(&cursor, address - (is_far ? far->start : walk->copy_start));
	*value = size >= 4   ? cursor_word(&cursor, size)
		 : size == 2 ? cursor_u16(&cursor)
			     : cursor_u8(&cursor);
	if (cursor.failed)
		walk->read_failure = why_not_in_copy(walk, address);
	return !cursor.failed;
}

static bool read_for_expression(void *walk, uint64_t address, unsigned size, uint64_t *value)
{
	return walk_read(walk, address, size, value);
}

static bool read_register(struct walk *walk, unsigned number, int64_t offset, uint64_t *value)
{
	if (!register_is_known(&walk->registers, number)) {
		walk->read_failure = STACK_NO_RULE;
		return false;
	}
	*value = walk_offset(walk, walk->registers.value[number], offset);
	return true;
}

static uint64_t own_sp(const struct walk *walk)
{
	return walk->registers.value[walk->arch->sp];
}

/* Go calls the vDSO on the thread's own stack, and keeps the goroutine's sp in a register. */
static bool leads_to_goroutine(const struct walk *walk, uint64_t address)
{
	return walk->goroutine && is_in(&walk->goroutine->stack, address) &&
	       !is_in(&walk->goroutine->stack, own_sp(walk));
}

/* Late in an epilogue, tables still name the slot of a register that has been restored. */
static bool read_slot(struct walk *walk, uint64_t address, unsigned owner, uint64_t *value)
{
	if (address >= own_sp(walk) || leads_to_goroutine(walk, address))
		return walk_read(walk, address, walk->arch->word_size, value);
	if (!walk->place.key.is_return && own_sp(walk) - address <= MAX_POPPED &&
	    read_register(walk, owner, 0, value))
		return true;
	walk->read_failure = STACK_BAD_FRAME;
	return false;
}

static bool evaluate(struct walk *walk, const struct step *step, int32_t index, const uint64_t *cfa,
		     uint64_t *value)
{
	struct cfi_machine machine = {&walk->registers, walk->arch->word_size, cfa,
				      read_for_expression, walk};

	walk->read_failure = STACK_NO_RULE;
	return step->object &&
	       cfi_evaluate(object_cfi_expression(step->object, index), &machine, value);
}

/* `owner` is the register whose value this is. `cfa` is NULL for the cfa itself. */
static bool recover(struct walk *walk, const struct step *step, struct saved_value saved,
		    const uint64_t *cfa, unsigned owner, uint64_t *value)
{
	uint64_t address;

	switch (saved.kind) {
	case SAVED_AT_CFA:
		if (cfa)
			return read_slot(walk, walk_offset(walk, *cfa, saved.offset), owner, value);
		break;
	case SAVED_IN_REGISTER:
		return read_register(walk, saved.base, saved.offset, value);
	case SAVED_AT_REGISTER:
		if (!read_register(walk, saved.base, saved.offset, &address))
			return false;
		/* After a realigned frame's epilogue, gcc still has the frame pointer at itself. */
		if (saved.base == owner && cfa && address >= *cfa && !step->is_signal_frame)
			return read_register(walk, owner, 0, value);
		return read_slot(walk, address, owner, value);
	case SAVED_BY_EXPRESSION:
		return evaluate(walk, step, saved.offset, cfa, value);
	default:
		break;
	}
	walk->read_failure = STACK_NO_RULE;
	return false;
}

/* Where only a bound on sp is known, the frame's record says where the frame is. */
static bool make_sp_exact(struct walk *walk, const struct step *step)
{
	const struct arch *arch = walk->arch;
	const struct saved_value *saved_fp = step_saved_register(step, arch->fp);
	uint64_t sp;

	if (step->cfa.kind != SAVED_BY_EXPRESSION && step->cfa.base == arch->fp)
		return true;
	if (!saved_fp || !step->has_kernel_record)
		return false;

	struct saved_value slot = slot_from_register(step->cfa, *saved_fp);

	if (slot.kind != SAVED_AT_REGISTER || slot.base != arch->sp ||
	    !read_register(walk, arch->fp, (int64_t)arch->kernel_record.caller_fp - slot.offset,
			   &sp) ||
	    sp < own_sp(walk))
		return false;
	walk->registers.value[arch->sp] = sp;
	return true;
}

static bool moves_up(const struct walk *walk, const struct caller *caller)
{
	uint64_t sp = own_sp(walk);

	if (caller->by->is_signal_frame)
		return caller->sp > sp || !is_in_copy(walk, caller->sp);
	if (caller->sp & (walk->arch->word_size - 1))
		return false;
	if (leads_to_goroutine(walk, caller->sp))
		return true;
	return caller->sp > sp || (caller->sp == sp && !walk->place.key.is_return);
}

/* Whether argv's pointers, to strings further up, start there; then their count. */
static uint64_t count_arguments(struct walk *walk, uint64_t argv)
{
	unsigned word_size = walk->arch->word_size;
	uint64_t count = 0, pointer;

	for (; walk_read(walk, argv + count * word_size, word_size, &pointer); count++) {
		if (!pointer)
			return count;
		if (pointer - argv > MAX_STACK_SIZE)
			break;
	}
	return 0;
}

/*
 * The _start of musl and of uClibc clears lr and jumps on, so their first frame returns to 0. Just
 * above it are the arguments, after their count or, in uClibc, their address.
 */
static bool has_arguments_at(struct walk *walk, uint64_t sp)
{
	unsigned word_size = walk->arch->word_size;
	uint64_t before, count;

	for (uint64_t argv = sp + word_size; argv <= sp + MAX_START_PUSHES + word_size;
	     argv += word_size) {
		if (walk_read(walk, argv - word_size, word_size, &before) &&
		    (count = count_arguments(walk, argv)) && (before == count || before == argv))
			return true;
	}
	return false;
}

enum stack_end walk_find_caller(struct walk *walk, const struct step *step, struct caller *caller)
{
	const struct arch *arch = walk->arch;
	uint64_t saved;
	bool is_code;

	caller->by = step;
	if (walk->sp_is_bound && !make_sp_exact(walk, step))
		return STACK_NO_RULE;
	if (!recover(walk, step, step->cfa, NULL, NO_REGISTER, &caller->cfa))
		return walk->read_failure;
	caller->cfa += step->cfa_addend;
	caller->sp = caller->cfa;
	if (step->sp.kind != SAVED_UNCHANGED &&
	    !recover(walk, step, step->sp, &caller->cfa, NO_REGISTER, &caller->sp))
		return walk->read_failure;
	if (!moves_up(walk, caller))
		return STACK_BAD_FRAME;
	if (!recover(walk, step, step->return_address, &caller->cfa, arch->lr, &saved))
		return walk->read_failure;
	if (step->is_signal_frame) {
		caller->pc = saved;
		is_code = walk_locate(walk, saved, MODE_UNKNOWN, false, &caller->place);
	} else {
		is_code = walk_locate_return(walk, saved, &caller->place, &caller->pc);
	}
	if (is_code)
		return STACK_GOES_ON;
	return !saved && has_arguments_at(walk, caller->sp) ? STACK_COMPLETE : STACK_BAD_FRAME;
}

/* A kernel's signal frame lies within a few pages of the sp that it interrupted. */
static bool is_on_another_stack(const struct walk *walk, const struct caller *caller)
{
	return !is_in_copy(walk, caller->sp) && caller->sp - own_sp(walk) > (16U << 10);
}

/* The usual frame saves its registers together, so one check covers them. */
static bool restore_together(struct walk *walk, const struct caller *caller)
{
	const struct step *step = caller->by;
	const struct stack_copy *copy = &walk->sample->stack;
	const struct saved_value *saved = step->values;
	uint64_t start = caller->cfa - step->saved_size;
	unsigned word_size = walk->arch->word_size;
	bool big_endian = walk->cache->big_endian;
	struct cursor stack = cursor_over(copy->bytes, copy->size, big_endian);

	cursor_take(&stack, start - walk->copy_start);

	const uint8_t *slots = cursor_take(&stack, step->saved_size);

	if (!step->saved_size || !slots || start < own_sp(walk) || (start & (word_size - 1)))
		return false;
	for (uint32_t left = step->restored; left; left &= left - 1) {
		struct cursor slot = cursor_over(slots + step->saved_size + saved++->offset,
						 word_size, big_endian);

		walk->registers.value[__builtin_ctz(left)] = cursor_word(&slot, word_size);
	}
	return true;
}

/* Returns a bit for each that was found. A rule may read a register that another restores. */
static uint32_t restore_one_by_one(struct walk *walk, const struct caller *caller)
{
	const struct step *step = caller->by;
	const struct saved_value *saved = step->values;
	uint64_t values[REGISTER_COUNT];
	uint32_t found = 0;

	for (uint32_t left = step->restored; left; left &= left - 1) {
		unsigned number = __builtin_ctz(left);

		if (recover(walk, step, *saved++, &caller->cfa, number, &values[number]))
			found |= 1U << number;
	}
	for (uint32_t left = found; left; left &= left - 1)
		walk->registers.value[__builtin_ctz(left)] = values[__builtin_ctz(left)];
	return found;
}

void walk_restore_registers(struct walk *walk, const struct caller *caller)
{
	const struct step *step = caller->by;
	struct registers *registers = &walk->registers;
	uint32_t found =
		restore_together(walk, caller) ? step->restored : restore_one_by_one(walk, caller);

	if (step->is_signal_frame && is_on_another_stack(walk, caller))
		walk->left_the_stack = true;
	registers->known = (registers->known & step->unchanged) | found | 1U << walk->arch->sp;
	registers->value[walk->arch->sp] = caller->sp;
	registers->pc = caller->pc;
	walk->sp_is_bound = step->cfa_is_bound;
}
