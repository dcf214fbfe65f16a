#include "stack_builder.h"

#include "base/limits.h"

struct known_frame {
	struct frame frame;
	uint32_t stack;
};

struct stack_builder {
	struct recording *recording;
	struct unwinder *unwinder;
	struct runtimes *runtimes;
	size_t max_depth;
	struct frames frames;
	/* The last user chain, outermost first. The next one mostly shares it, with no look-up. */
	ARRAY(struct known_frame) last;
	enum stack_end last_end;
};

struct stack_builder *stack_builder_create(struct recording *recording, struct object_store *store,
					   const struct run *run, struct runtimes *runtimes)
{
	struct stack_builder *builder = NEW(struct stack_builder);

	builder->recording = recording;
	builder->unwinder = unwinder_create(recording, store, run);
	builder->runtimes = runtimes;
	builder->max_depth = run->max_stack ? run->max_stack : LIMIT_STACK_DEPTH;
	return builder;
}

static bool same_frame(const struct frame *a, const struct frame *b)
{
	return a->address == b->address && a->module == b->module && a->is_return == b->is_return;
}

static uint32_t intern_user_frames(struct stack_builder *builder, size_t count, enum stack_end end)
{
	const struct frame *frames = builder->frames.items;
	size_t shared = 0, known = end == builder->last_end ? builder->last.count : 0;

	while (shared < MIN(count, known) &&
	       same_frame(&frames[count - 1 - shared], &builder->last.items[shared].frame))
		shared++;
	builder->last.count = shared;
	builder->last_end = end;

	uint32_t stack = shared ? array_last(&builder->last)->stack : end;

	for (size_t i = count - shared; i--;) {
		const struct frame *frame = &frames[i];
		bool is_return = frame->is_return && frame->module;
		uint32_t location =
			recording_add_location(builder->recording, frame->module, frame->address,
					       is_return ? LOCATION_RETURN : LOCATION_PC);

		stack = recording_add_stack(builder->recording, stack, location);
		array_push(&builder->last, (struct known_frame){*frame, stack});
	}
	return stack;
}

uint32_t stack_builder_build(struct stack_builder *builder, const struct address_space *space,
			     const struct raw_sample *sample, const struct id_list *kernel)
{
	enum stack_end end = unwinder_walk(builder->unwinder, space, sample, &builder->frames);

	if (builder->runtimes)
		runtimes_merge(builder->runtimes, sample->runtime_notes, &builder->frames);

	size_t kernel_count = MIN(kernel->count, builder->max_depth);
	size_t user_count = MIN(builder->frames.count, builder->max_depth - kernel_count);

	if (kernel_count + user_count < kernel->count + builder->frames.count)
		end = STACK_DEPTH_LIMIT;
	else if (kernel_count > 1 && !kernel->items[kernel_count - 1] &&
		 !stack_end_is_truncated(end))
		end = STACK_KERNEL_CUT;

	uint32_t stack = intern_user_frames(builder, user_count, end);

	while (kernel_count--)
		stack = recording_add_stack(builder->recording, stack, kernel->items[kernel_count]);
	return stack_is_empty(stack) ? recording_add_stack(builder->recording, stack, 0) : stack;
}

struct walk_outcome stack_builder_outcome(const struct stack_builder *builder)
{
	return (struct walk_outcome){builder->last_end, builder->frames.outermost_sp,
				     builder->frames.hole, builder->frames.left_goroutine,
				     builder->frames.took_kernel_chain};
}

void stack_builder_forget(struct stack_builder *builder)
{
	builder->last.count = 0;
}

void stack_builder_destroy(struct stack_builder *builder)
{
	unwinder_destroy(builder->unwinder);
	array_free(&builder->frames);
	array_free(&builder->last);
	free(builder);
}
