/* Copies the stacks of a Go thread that the kernel's copy does not hold; see model/goroutine.h. */
#include "go.h"

#include "arch/arch.h"
#include "base/cursor.h"
#include "base/hash.h"
#include "model/goroutine.h"
#include "offsets.h"

#define LARGEST_COPY (64U << 10)

/* A thread's first frames lie above what its runtime takes for the top of its stack. */
#define ABOVE_SYSTEM_STACK 512

/* Each is forgotten when there are more; a register finds them again. */
#define MOST_THREADS 4096

/* For so many samples, what is known of a thread is believed: a tid can come to be another's. */
#define SAMPLES_TRUSTED 256
#define SAMPLES_TRUSTED_FOREIGN 8

struct g {
	uint64_t address, words[G_WORDS];
};

struct go_thread {
	uint64_t m; /* 0 if the runtime has none for it */
	struct g system, signal;
	unsigned trusted_samples;
};

struct go_reader {
	const struct arch *arch;
	enum arch_id kernel;
	struct m_offsets offsets;
	struct map threads; /* by tid */
	struct buffer stack, system_stack;
};

/* One sample's. */
struct visit {
	struct go_reader *reader;
	const struct target_memory *memory;
	const struct stack_copy *copy;
	struct registers registers;
	uint64_t sp;
	struct go_thread *thread;
	struct g current;
};

static uint64_t word_in(const struct visit *visit, const uint8_t *bytes)
{
	unsigned size = visit->reader->arch->word_size;
	struct cursor word = cursor_over(bytes, size, HOST_IS_BIG_ENDIAN);

	return cursor_word(&word, size);
}

static bool read_whole(const struct visit *visit, uint64_t address, void *bytes, size_t size)
{
	return address && visit->memory->read(visit->memory->context, address, bytes, size) == size;
}

/* Leaves it zeroed if there is none. */
static void read_g(const struct visit *visit, uint64_t address, struct g *g)
{
	size_t word = visit->reader->arch->word_size;
	uint8_t bytes[sizeof(g->words)];

	*g = (struct g){0};
	if (!read_whole(visit, address, bytes, G_WORDS * word))
		return;
	g->address = address;
	for (size_t i = 0; i < G_WORDS; i++)
		g->words[i] = word_in(visit, bytes + i * word);
}

static bool holds(const struct g *g, uint64_t address)
{
	return address >= g->words[G_STACK_BOTTOM] && address < g->words[G_STACK_TOP];
}

static bool is_on_own_stack(const struct go_thread *thread, uint64_t sp)
{
	return holds(&thread->system, sp) || holds(&thread->signal, sp);
}

/* True if that is the m of the sample's thread, whose sp is then in one of its three stacks. */
static bool read_m(struct visit *visit, uint64_t address)
{
	const struct m_offsets *offsets = &visit->reader->offsets;
	struct go_thread *thread = visit->thread;
	uint8_t m[LARGEST_M_OFFSET + sizeof(uint64_t)];

	if (!read_whole(visit, address, m, offsets->current_g + visit->reader->arch->word_size))
		return false;
	read_g(visit, word_in(visit, m), &thread->system);
	read_g(visit, word_in(visit, m + offsets->current_g), &visit->current);
	if (thread->m != address || thread->signal.address != word_in(visit, m + offsets->signal_g))
		read_g(visit, word_in(visit, m + offsets->signal_g), &thread->signal);
	thread->m = address;
	return thread->system.words[G_THREAD] == address &&
	       (is_on_own_stack(thread, visit->sp) || holds(&visit->current, visit->sp));
}

static unsigned register_of_g(const struct arch *arch)
{
	return arch->id == ARCH_X86_64 ? 14 : arch->id == ARCH_AARCH64 ? 28 : 10;
}

static bool find_m(struct visit *visit)
{
	unsigned number = register_of_g(visit->reader->arch);
	struct g g;

	/* C and the vDSO may use the register for something else, so the known one comes first. */
	if (read_m(visit, visit->thread->m))
		return true;
	read_g(visit, visit->registers.known >> number & 1 ? visit->registers.value[number] : 0,
	       &g);
	return read_m(visit, g.words[G_THREAD]);
}

/* False for a thread that is none of Go's. */
static bool read_thread(struct visit *visit, uint32_t tid)
{
	struct map *threads = &visit->reader->threads;

	if (threads->count >= MOST_THREADS)
		map_free(threads, free);
	visit->thread = map_get_pointer(threads, tid) ?: NEW(struct go_thread);
	map_set_pointer(threads, tid, visit->thread);
	if (find_m(visit))
		visit->thread->trusted_samples = SAMPLES_TRUSTED;
	else
		*visit->thread = (struct go_thread){.trusted_samples = SAMPLES_TRUSTED_FOREIGN};
	return visit->thread->m;
}

static void lower_to(const struct g *g, uint64_t *lowest, uint64_t value)
{
	if (holds(g, value) && value < *lowest)
		*lowest = value;
}

/* The sp that the thread left there is in the g, in a register, or on the stack that it is on. */
static uint64_t lowest_pointer_into(const struct visit *visit, const struct g *g)
{
	const struct go_thread *thread = visit->thread;
	const struct g *own = holds(&thread->signal, visit->sp) ? &thread->signal : &thread->system;
	size_t size = (size_t)MIN(visit->copy->size, own->words[G_STACK_TOP] - visit->sp);
	unsigned word = visit->reader->arch->word_size;
	uint64_t lowest = UINT64_MAX;

	lower_to(g, &lowest, g->words[G_SAVED_SP]);
	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		if (visit->registers.known >> i & 1)
			lower_to(g, &lowest, visit->registers.value[i]);
	for (size_t at = 0; at + word <= size; at += word)
		lower_to(g, &lowest, word_in(visit, visit->copy->bytes + at));
	return lowest;
}

static struct far_stack copy_stack(const struct visit *visit, const struct g *g, size_t above,
				   struct buffer *room)
{
	uint64_t start = lowest_pointer_into(visit, g), top = g->words[G_STACK_TOP] + above;

	if (start >= top)
		return (struct far_stack){0};

	size_t size = (size_t)MIN(top - start, LARGEST_COPY);

	room->size = 0;
	buffer_grow(room, size);
	return (struct far_stack){
		start, room->bytes,
		visit->memory->read(visit->memory->context, start, room->bytes, size)};
}

static bool read_registers(const struct go_reader *reader, const struct record *record,
			   struct registers *registers)
{
	const struct sampled_registers *sampled = &record->sample.registers;

	return sampled->word_size == reader->arch->word_size &&
	       reader->arch->read_registers(sampled, reader->kernel, registers);
}

static bool may_have_left_goroutine(void *context, const struct record *record)
{
	struct go_reader *reader = context;
	struct go_thread *thread = map_get_pointer(&reader->threads, record->tid);
	struct registers registers;

	if (!thread || !thread->trusted_samples)
		return true;
	thread->trusted_samples--;
	return read_registers(reader, record, &registers) &&
	       is_on_own_stack(thread, registers.value[reader->arch->sp]);
}

static void copy_stacks(void *context, const struct record *record,
			const struct target_memory *memory, struct buffer *notes)
{
	struct go_reader *reader = context;
	struct visit visit = {.reader = reader, .memory = memory, .copy = &record->sample.stack};

	if (!read_registers(reader, record, &visit.registers))
		return;
	visit.sp = visit.registers.value[reader->arch->sp];
	if (!read_thread(&visit, record->tid) || !is_on_own_stack(visit.thread, visit.sp))
		return;

	const uint64_t *saved = visit.current.words;
	struct goroutine goroutine = {
		.system_sp = visit.thread->system.words[G_SAVED_SP],
		.is_running = visit.current.address,
		.sp = saved[G_SAVED_SP],
		.pc = saved[G_SAVED_PC],
		.lr = {saved[G_SAVED_LR], saved[G_SAVED_LR + 1]},
	};

	if (goroutine.is_running)
		goroutine.stack = copy_stack(&visit, &visit.current, 0, &reader->stack);
	if (holds(&visit.thread->signal, visit.sp))
		goroutine.system_stack = copy_stack(&visit, &visit.thread->system,
						    ABOVE_SYSTEM_STACK, &reader->system_stack);
	goroutine_put(&goroutine, notes);
}

static void release(void *context)
{
	struct go_reader *reader = context;

	map_free(&reader->threads, free);
	buffer_free(&reader->stack);
	buffer_free(&reader->system_stack);
	free(reader);
}

static bool recognise(struct object *object, struct runtime_version *version)
{
	*version = (struct runtime_version){.is_known = true};
	return go_find_offsets(object, &(struct m_offsets){0});
}

static struct runtime_reader open_process(struct object *object, uint64_t bias, enum arch_id kernel)
{
	struct go_reader *reader = NEW(struct go_reader);

	(void)bias;
	reader->arch = arch_get(object_arch(object));
	reader->kernel = kernel;
	go_find_offsets(object, &reader->offsets);
	return (struct runtime_reader){.copy = copy_stacks,
				       .release = release,
				       .context = reader,
				       .wants = may_have_left_goroutine};
}

const struct runtime go_runtime = {.name = "Go", .recognise = recognise, .open = open_process};
