#include "resolver.h"

#include "arch/arch.h"
#include "pipeline/order.h"
#include "stack_builder.h"

struct resolver {
	struct recording *recording;
	struct resolver_options options;
	struct order order;
	struct machine *machine;
	struct stack_builder *builder;
	struct id_list kernel_frames;
	ARRAY(struct event_tally) tallies;
	size_t modules_seen;
	uint64_t exits;
	struct gaps gaps;
};

struct resolver *resolver_create(struct recording *recording, struct object_store *store,
				 const struct resolver_options *options)
{
	struct resolver *resolver = NEW(struct resolver);
	struct run run = recording->runs.items[options->run];

	resolver->recording = recording;
	resolver->options = *options;
	resolver->machine =
		machine_create(recording, store,
			       &(struct machine_options){.arch = run.arch,
							 .is_live = options->namer,
							 .clock_offset = options->clock_offset});
	if (options->defers_unwinding)
		run.call_graph = CALL_GRAPH_NONE;
	resolver->builder = stack_builder_create(recording, store, &run);
	return resolver;
}

static struct event_tally *tally_of(struct resolver *resolver, uint32_t event)
{
	array_extend(&resolver->tallies, (size_t)event + 1);
	return &resolver->tallies.items[event];
}

static uint32_t locate_in_kernel(struct resolver *resolver, uint64_t runtime_addr,
				 enum location_kind kind)
{
	uint64_t address = runtime_addr;
	uint32_t module = 0;

	if (resolver->options.namer) {
		module = namer_kernel_module(resolver->options.namer, runtime_addr, &address);
		/* A 32-bit ARM kernel that is sampled in a prologue takes data for its callers. */
		if (kind == LOCATION_RETURN &&
		    !namer_may_be_kernel_code(resolver->options.namer, module, address - 1))
			return 0;
	} else {
		const struct mapping *mapping =
			address_space_find(machine_kernel_space(resolver->machine), runtime_addr);

		module = mapping ? mapping->module : 0;
		address -= mapping ? mapping->bias : 0;
	}
	return recording_add_location(resolver->recording, module, address, kind);
}

static void locate_kernel_frames(struct resolver *resolver, const struct raw_sample *sample)
{
	const struct chain *chain = &sample->kernel_chain;

	resolver->kernel_frames.count = 0;
	if (!sample->in_kernel)
		return;
	array_push(&resolver->kernel_frames, locate_in_kernel(resolver, sample->ip, LOCATION_PC));
	/* The chain starts at the pc, unless a precise event has corrected the pc since. */
	for (size_t i = 1; i < chain->count; i++)
		array_push(&resolver->kernel_frames,
			   locate_in_kernel(resolver, chain->addresses[i], LOCATION_RETURN));
}

/* An overflow in user code can be delivered just after the kernel was entered. */
static void undo_skid(struct resolver *resolver, struct record *record)
{
	const struct run *run = &resolver->recording->runs.items[resolver->options.run];
	struct raw_sample *sample = &record->sample;
	const struct arch *arch = arch_of_process(run->arch, sample->registers.word_size);
	struct registers registers;

	if (resolver->recording->events.items[record->event].scope != SCOPE_USER || !arch ||
	    !arch->read_registers(&sample->registers, run->arch, &registers))
		return;
	sample->in_kernel = false;
	sample->ip = registers.pc;
}

static struct error *resolve_sample(struct resolver *resolver, struct record *record)
{
	const struct raw_sample *raw = &record->sample;
	struct task_state task = machine_task(resolver->machine, record->pid, record->tid);
	struct event_tally *tally = tally_of(resolver, record->event);
	struct sample sample = {.time = record->time,
				.period = raw->period,
				.run = resolver->options.run,
				.event = record->event,
				.thread = task.thread,
				.cpu = record->cpu,
				.data_address = raw->data_address};

	if (task.is_in_doubt)
		array_push(&resolver->gaps.doubted_pids, record->pid);
	if (raw->in_kernel && resolver->options.namer)
		undo_skid(resolver, record);
	locate_kernel_frames(resolver, raw);
	sample.stack =
		stack_builder_build(resolver->builder, task.space, raw, &resolver->kernel_frames);
	if (raw->data_address)
		sample.data = machine_locate_data(resolver->machine, task.space, raw->data_address);

	tally->samples++;
	tally->weight += raw->period;
	tally->with_data_address += raw->data_address != 0;
	tally->stacks_dropped += raw->stack_dropped;

	struct deferred_stack deferred = {task.space, raw};

	return resolver->options.sink.take(resolver->options.sink.context, &sample,
					   resolver->options.defers_unwinding ? &deferred : NULL);
}

/* A JIT's map must be found while its process lives, since it may be inside a container. */
static void watch_new_jit_modules(struct resolver *resolver)
{
	for (; resolver->modules_seen < resolver->recording->modules.count;
	     resolver->modules_seen++)
		if (recording_module(resolver->recording, resolver->modules_seen)->kind ==
		    MODULE_JIT)
			namer_watch_jit(resolver->options.namer, resolver->modules_seen);
}

static struct error *resolve(struct resolver *resolver, struct record *record)
{
	bool has_event = record->event < resolver->recording->events.count;

	if (record->type == RECORD_SAMPLE && has_event)
		return resolve_sample(resolver, record);
	if (record->type == RECORD_LOST)
		tally_of(resolver, has_event ? record->event : 0)->lost += record->lost;
	else if (record->type == RECORD_THROTTLE && has_event)
		tally_of(resolver, record->event)->throttles++;
	resolver->gaps.are_possible |= record->type == RECORD_GAP;
	resolver->gaps.are_certain |= record->type == RECORD_GAP && record->gap_is_certain;
	resolver->exits += record->type == RECORD_EXIT;
	machine_apply(resolver->machine, record);
	if (resolver->options.namer)
		watch_new_jit_modules(resolver);
	return NULL;
}

void resolver_add(struct resolver *resolver, struct record *record)
{
	if (resolver->options.namer)
		machine_prepare(resolver->machine, record);
	order_add(&resolver->order, record);
}

struct error *resolver_settle(struct resolver *resolver, uint64_t time, size_t most_held)
{
	struct order *order = &resolver->order;

	for (;;) {
		AUTO_FREE struct record *record =
			order_next(order, order->footprint > most_held ? UINT64_MAX : time);

		if (!record)
			return NULL;
		TRY(resolve(resolver, record));
	}
}

size_t resolver_footprint(const struct resolver *resolver)
{
	return resolver->order.footprint;
}

struct event_tally resolver_tally(const struct resolver *resolver, uint32_t event)
{
	return event < resolver->tallies.count ? resolver->tallies.items[event]
					       : (struct event_tally){0};
}

uint64_t resolver_exits(const struct resolver *resolver)
{
	return resolver->exits;
}

struct gaps *resolver_gaps(struct resolver *resolver)
{
	return &resolver->gaps;
}

void resolver_destroy(struct resolver *resolver)
{
	order_free(&resolver->order);
	stack_builder_destroy(resolver->builder);
	machine_destroy(resolver->machine);
	array_free(&resolver->kernel_frames);
	array_free(&resolver->tallies);
	array_free(&resolver->gaps.doubted_pids);
	free(resolver);
}
