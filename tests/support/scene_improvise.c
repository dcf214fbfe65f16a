/* Raw bytes would end nearly every walk at its first frame, so they mostly choose among parts. */
#include <dwarf.h>

#include "support/scene.h"

#define STACK_WORDS 48
#define CHAIN_LENGTH 8
#define MARGIN 64

struct part {
	unsigned size;
	uint64_t bytes; /* the first is the lowest */
};

/* A call; entries and exits with and without a frame pointer; a branch; a signal trampoline. */
static const struct part x86_parts[] = {
	{4, 0xd0ff9090}, {4, 0xe5894855}, {4, 0x18ec8348}, {4, 0x18c48348},
	{2, 0xc3c9},	 {2, 0xc35d},	  {2, 0x0474},	   {8, 0x90050f0000000fb8},
};
static const struct part arm_parts[] = {
	{4, 0xe12fff33}, {4, 0xe92d4800}, {4, 0xe28db004}, {4, 0xe24dd008},
	{4, 0xe8bd8800}, {4, 0xe12fff1e}, {4, 0x0a000001}, {8, 0xef000000e3a07077},
};
static const struct part thumb_parts[] = {
	{4, 0x4798bf00}, {2, 0xb580}, {2, 0xaf00}, {2, 0xb082},
	{2, 0xbd80},	 {2, 0x4770}, {2, 0xd001}, {4, 0xdf002777},
};
static const struct part a64_parts[] = {
	{4, 0xd63f0060}, {4, 0xa9bf7bfd}, {4, 0x910003fd}, {4, 0xd10043ff},
	{4, 0xa8c17bfd}, {4, 0xd65f03c0}, {4, 0x54000040}, {8, 0xd4000001d2801168},
};

struct improviser {
	struct cursor input;
	struct scene *scene;
	uint64_t return_addresses[SCENE_SLOTS * SCENE_SLOT / 4];
	size_t return_count;
};

static void fill_slot(struct improviser *improviser, unsigned slot)
{
	struct scene *scene = improviser->scene;
	const struct part *parts = scene->is_thumb[slot]	     ? thumb_parts
				   : scene->arch->id == ARCH_ARM     ? arm_parts
				   : scene->arch->id == ARCH_AARCH64 ? a64_parts
								     : x86_parts;

	for (unsigned at = 0; at + 8 <= SCENE_SLOT;) {
		uint8_t choice = cursor_u8(&improviser->input);
		struct part part = parts[choice % 8];

		if (choice >= 0xd0)
			part = (struct part){4, cursor_u32(&improviser->input)};
		for (unsigned i = 0; i < part.size; i++)
			scene->text[slot * SCENE_SLOT + at++] = part.bytes >> 8 * i;
		if (choice % 8 == 0)
			improviser->return_addresses[improviser->return_count++] =
				AT(slot, at + scene->is_thumb[slot]);
	}
}

/* A plain rule, then expressions. libdw reads the instructions around them, so those are sound. */
static void add_cfi(struct improviser *improviser, unsigned slot)
{
	static const uint8_t kinds[] = {DW_CFA_def_cfa_expression, DW_CFA_expression,
					DW_CFA_val_expression};
	const struct arch *arch = improviser->scene->arch;
	struct cursor *input = &improviser->input;
	uint8_t column = arch->lr == NO_REGISTER ? 2 * arch->word_size : arch->lr;
	uint8_t choice = cursor_u8(input);
	AUTO_BUFFER struct buffer cfi = {0};

	buffer_put(&cfi,
		   (uint8_t[]){DW_CFA_def_cfa, choice & 1 ? arch->fp : arch->sp, choice & 0x18,
			       DW_CFA_offset | column, arch->word_size},
		   5);
	for (unsigned i = 0; i < choice >> 6; i++) {
		uint8_t kind = kinds[cursor_u8(input) % 3], size = cursor_u8(input) % 24;

		buffer_put_u8(&cfi, kind);
		if (kind != DW_CFA_def_cfa_expression)
			buffer_put_u8(&cfi, cursor_u8(input) % 40);
		buffer_put_u8(&cfi, size);
		while (size--)
			buffer_put_u8(&cfi, cursor_u8(input));
	}
	scene_add_cfi(improviser->scene, slot, cfi.bytes, cfi.size);
}

static uint64_t choose_value(struct improviser *improviser)
{
	static const uint64_t elsewhere[] = {SCENE_JIT, SCENE_ABSENT_FILE, SCENE_VECTORS + 0xf00,
					     0};
	uint8_t kind = cursor_u8(&improviser->input), detail = cursor_u8(&improviser->input);

	if (kind < 0x80 && improviser->return_count)
		return improviser->return_addresses[detail % improviser->return_count];
	if (kind < 0xc0)
		return SCENE_STACK + (detail - 8) * 4;
	if (kind < 0xe0)
		return AT(kind % SCENE_SLOTS, detail % SCENE_SLOT);
	return kind < 0xf8 ? elsewhere[kind % 4] + detail : cursor_u64(&improviser->input);
}

static void make_program(struct improviser *improviser)
{
	struct scene *scene = improviser->scene;

	for (unsigned slot = 0; slot < SCENE_SLOTS / 2; slot++) {
		uint8_t traits = cursor_u8(&improviser->input);

		scene->names[slot] = traits & 1 ? NULL : slot == 1 ? "main" : "function";
		scene->is_thumb[slot] = scene->arch->id == ARCH_ARM && (traits & 2);
		fill_slot(improviser, slot);
		if (traits & 4)
			add_cfi(improviser, slot);
	}
}

static void require(bool condition)
{
	if (!condition)
		abort();
}

/* The copy lies between margins, or with none in an allocation of its own for ASan to guard. */
static enum stack_end walk_between(struct scene *scene, const struct buffer *stack, size_t margin)
{
	AUTO_FREE uint8_t *memory = must_malloc(stack->size + 2 * margin);

	for (size_t i = 0; i < stack->size + 2 * margin; i++)
		memory[i] = stack->bytes[(i + 2 * stack->size - margin) % stack->size];
	scene->sample.stack.bytes = memory + margin;

	enum stack_end end = scene_walk(scene);

	require(end != STACK_LOST && end < STACK_KERNEL_CUT);
	require(scene->frames.count <= scene->run.max_stack);
	for (size_t i = 1; i < scene->frames.count; i++)
		require(scene->frames.items[i].module || stack_end_is_truncated(end));
	return end;
}

size_t scene_improvise(const uint8_t *bytes, size_t size)
{
	struct improviser improviser = {.input = cursor_over(bytes, size, false)};
	uint8_t kind = cursor_u8(&improviser.input), traits = cursor_u8(&improviser.input);
	AUTO(scene) *scene = scene_create(arch_get(1 + kind % (ARCH_COUNT - 1)), kind >= 0xc0);
	AUTO_PERF_BYTES struct perf_bytes stack = {.big_endian = scene->run.big_endian};
	uint64_t chain[CHAIN_LENGTH];

	improviser.scene = scene;
	scene->run.call_graph = traits & 1 ? CALL_GRAPH_FP : CALL_GRAPH_AUTO;
	scene->sample.in_kernel = traits & 4;
	scene->sample.chain_source = traits & 2 ? CHAIN_OF_RETURNS : CHAIN_OF_KERNEL;
	make_program(&improviser);
	chain[0] = scene->registers.pc =
		choose_value(&improviser) & ~(uint64_t)(scene->arch->id == ARCH_ARM ? 1 : 0);
	for (unsigned i = 0; i < REGISTER_COUNT; i++)
		scene->registers.value[i] = choose_value(&improviser);
	for (unsigned i = 1; i < CHAIN_LENGTH; i++)
		chain[i] = choose_value(&improviser);
	for (unsigned i = 0; i < STACK_WORDS; i++)
		PUT_VALUES(&stack, scene->arch->word_size, choose_value(&improviser));
	stack.buffer.size -= cursor_u8(&improviser.input) % (stack.buffer.size - MARGIN);
	scene->sample.user_chain = (struct chain){chain, CHAIN_LENGTH};
	if (traits < 0xe0)
		scene->sample.stack.size = scene->sample.stack.requested = stack.buffer.size;

	enum stack_end end = walk_between(scene, &stack.buffer, 0);
	size_t count = scene->frames.count;

	require(walk_between(scene, &stack.buffer, MARGIN) == end && scene->frames.count == count);
	return count;
}
