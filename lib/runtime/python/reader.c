/*
 * Each call of the evaluator keeps something on the C stack: a _PyCFrame until 3.12, and then an
 * entry frame. Its address says which native frame runs which Python frames, and of which thread.
 */
#include "reader.h"

#include "arch/arch.h"
#include "base/hash.h"
#include "base/limits.h"
#include "lib/runtime/notes.h"
#include "objects.h"

/* Lower owners are a thread, a generator and a frame object. */
#define OWNED_BY_EVALUATOR 3
/* Other threads change their lists as those are read, so a walk might never end. */
#define MOST_THREADS 8192
#define MOST_STEPS LIMIT_STACK_DEPTH
#define RECENT_FRAMES 16

struct python_reader {
	struct python_process process;
	bool has_layout;
	struct map states; /* each thread's PyThreadState when it was last found, by tid */
	/* Of the sample in hand. */
	size_t steps;
	struct recent_frame {
		uint64_t instruction, address;
	} recent[RECENT_FRAMES];
	struct python_heap heap;
};

static bool may_step(struct python_reader *reader)
{
	return !reader->heap.peek.failed && ++reader->steps <= MOST_STEPS;
}

static bool is_entry_frame(struct python_heap *heap, uint64_t frame)
{
	return peek_number(&heap->peek, frame + heap->layout.offsets[FRAME_OWNER], 1) >=
	       OWNED_BY_EVALUATOR;
}

/* Where the thread's innermost evaluator is on its stack. */
static uint64_t innermost_evaluator(struct python_reader *reader, uint64_t state)
{
	struct python_heap *heap = &reader->heap;
	uint64_t top = python_field(heap, state, THREAD_TOP);

	while (!heap->layout.has_cframes && top && may_step(reader) && !is_entry_frame(heap, top))
		top = python_field(heap, top, FRAME_CALLER);
	return top;
}

struct state_walk {
	uint64_t interpreter, state;
	size_t count;
};

/* Goes through the thread states of all interpreters, from a zeroed walk. */
static bool next_state(struct python_reader *reader, struct state_walk *walk)
{
	struct python_heap *heap = &reader->heap;

	if (walk->state)
		walk->state = python_field(heap, walk->state, NEXT_THREAD);
	while (++walk->count <= MOST_THREADS && !walk->state) {
		walk->interpreter =
			walk->interpreter ? python_field(heap, walk->interpreter, NEXT_INTERPRETER)
					  : python_field(heap, reader->process.runtime_state,
							 FIRST_INTERPRETER);
		if (!walk->interpreter)
			return false;
		walk->state = python_field(heap, walk->interpreter, FIRST_THREAD);
	}
	return walk->count <= MOST_THREADS && !heap->peek.failed;
}

/* The state whose evaluator is nearest above `sp`. With a tid, only among those that claim it. */
static uint64_t nearest_state(struct python_reader *reader, uint64_t sp, uint32_t tid)
{
	uint64_t best = 0, lowest = UINT64_MAX;

	for (struct state_walk walk = {0}; next_state(reader, &walk);) {
		if (tid && python_field(&reader->heap, walk.state, THREAD_TID) != tid)
			continue;

		uint64_t evaluator = innermost_evaluator(reader, walk.state);

		if (!reader->heap.peek.failed && evaluator >= sp && evaluator < lowest) {
			lowest = evaluator;
			best = walk.state;
		}
		reader->heap.peek.failed = false;
		reader->steps = 0;
	}
	reader->heap.peek.failed = false;
	return best;
}

/* A wrong choice gives no frames, since its evaluators are not in this thread's chain. */
static uint64_t find_state(struct python_reader *reader, const struct record *record, uint64_t sp)
{
	struct python_heap *heap = &reader->heap;
	uint64_t state = map_get(&reader->states, record->tid);

	if (state && innermost_evaluator(reader, state) - sp < record->sample.stack.size &&
	    !heap->peek.failed)
		return state;
	if (state && python_field(heap, state, THREAD_TID) == record->tid &&
	    innermost_evaluator(reader, state) >= sp && !heap->peek.failed)
		return state;
	heap->peek.failed = false;
	/* A thread knows another tid in a pid namespace, and in some versions after a fork. */
	state = nearest_state(reader, sp, record->tid) ?: nearest_state(reader, sp, 0);
	if (reader->states.count >= MOST_THREADS)
		map_free(&reader->states, NULL);
	map_set(&reader->states, record->tid, state);
	return state;
}

static void put_note(struct buffer *notes, enum note note, uint64_t value)
{
	buffer_put_u8(notes, note);
	buffer_put_u64(notes, value);
}

static void put_frame(struct python_reader *reader, uint64_t frame, struct buffer *notes)
{
	uint64_t instruction = python_field(&reader->heap, frame, FRAME_INSTRUCTION);
	struct recent_frame *recent = &reader->recent[hash_u64(instruction) % RECENT_FRAMES];

	if (!instruction || recent->instruction != instruction)
		*recent = (struct recent_frame){instruction,
						python_describe_frame(&reader->heap, frame, notes)};
	if (recent->address)
		put_note(notes, NOTE_FRAME, recent->address);
}

/* An evaluator's frames must lead to those of the one before: they do not while it sets up. */
static void put_by_cframes(struct python_reader *reader, uint64_t cframe, struct buffer *notes)
{
	struct python_heap *heap = &reader->heap;
	struct peek *peek = &heap->peek;
	uint32_t top = heap->layout.cframe_top;

	for (uint64_t outer;
	     may_step(reader) && (outer = peek_word(peek, cframe + top + peek->word_size));
	     cframe = outer) {
		uint64_t frame = peek_word(peek, cframe + top), end = peek_word(peek, outer + top);

		for (; frame != end && may_step(reader);
		     frame = python_field(heap, frame, FRAME_CALLER))
			if (!is_entry_frame(heap, frame))
				put_frame(reader, frame, notes);
		if (frame == end)
			put_note(notes, NOTE_EVALUATOR, cframe);
	}
}

static void put_by_entry_frames(struct python_reader *reader, uint64_t frame, struct buffer *notes)
{
	for (; frame && may_step(reader); frame = python_field(&reader->heap, frame, FRAME_CALLER))
		if (is_entry_frame(&reader->heap, frame))
			put_note(notes, NOTE_EVALUATOR, frame);
		else
			put_frame(reader, frame, notes);
}

static void copy_frames(void *context, const struct record *record,
			const struct target_memory *memory, struct buffer *notes)
{
	struct python_reader *reader = context;
	const struct python_process *process = &reader->process;
	const struct sampled_registers *sampled = &record->sample.registers;
	const struct arch *arch = arch_of_process(process->kernel, sampled->word_size);
	struct python_heap *heap = &reader->heap;
	struct registers registers;
	size_t start = notes->size;

	if (!arch || !arch->read_registers(sampled, process->kernel, &registers))
		return;
	peek_begin(&heap->peek, memory);
	reader->has_layout =
		reader->has_layout || python_layout_read(&heap->layout, process->version,
							 &heap->peek, process->runtime_state);
	reader->steps = 0;

	uint64_t state =
		reader->has_layout ? find_state(reader, record, registers.value[arch->sp]) : 0;

	if (!state)
		return;
	reader->steps = 0;
	memset(reader->recent, 0, sizeof(reader->recent));
	if (heap->layout.has_cframes)
		put_by_cframes(reader, python_field(heap, state, THREAD_TOP), notes);
	else
		put_by_entry_frames(reader, python_field(heap, state, THREAD_TOP), notes);
	if (heap->peek.failed)
		notes->size = start;
}

static void release(void *context)
{
	struct python_reader *reader = context;

	map_free(&reader->states, NULL);
	free(reader);
}

struct runtime_reader python_reader_create(const struct python_process *process)
{
	struct python_reader *reader = NEW(struct python_reader);

	reader->process = *process;
	reader->heap.code_type = process->code_type;
	reader->heap.peek.word_size = process->word_size;
	return (struct runtime_reader){.copy = copy_frames, .release = release, .context = reader};
}
