#include "model/goroutine.h"

#include "base/cursor.h"

/* No interpreter's notes start with it. */
#define GOROUTINE_NOTE 0xff

static void put_stack(const struct far_stack *stack, struct buffer *notes)
{
	buffer_put_u64(notes, stack->start);
	buffer_put_u32(notes, (uint32_t)stack->size);
	if (stack->size)
		buffer_put(notes, stack->bytes, stack->size);
}

void goroutine_put(const struct goroutine *goroutine, struct buffer *notes)
{
	buffer_put_u8(notes, GOROUTINE_NOTE);
	buffer_put_u64(notes, goroutine->system_sp);
	buffer_put_u8(notes, goroutine->is_running);
	buffer_put_u64(notes, goroutine->sp);
	buffer_put_u64(notes, goroutine->pc);
	for (size_t i = 0; i < GOROUTINE_LR_PLACES; i++)
		buffer_put_u64(notes, goroutine->lr[i]);
	put_stack(&goroutine->stack, notes);
	put_stack(&goroutine->system_stack, notes);
}

static void take_stack(struct cursor *notes, struct far_stack *stack)
{
	stack->start = cursor_u64(notes);
	stack->size = cursor_u32(notes);
	stack->bytes = cursor_take(notes, stack->size);
}

bool goroutine_from_notes(struct payload notes, struct goroutine *goroutine)
{
	struct cursor in = cursor_over(notes.bytes, notes.size, false);

	if (cursor_u8(&in) != GOROUTINE_NOTE)
		return false;
	goroutine->system_sp = cursor_u64(&in);
	goroutine->is_running = cursor_u8(&in);
	goroutine->sp = cursor_u64(&in);
	goroutine->pc = cursor_u64(&in);
	for (size_t i = 0; i < GOROUTINE_LR_PLACES; i++)
		goroutine->lr[i] = cursor_u64(&in);
	take_stack(&in, &goroutine->stack);
	take_stack(&in, &goroutine->system_stack);
	return !in.failed;
}
