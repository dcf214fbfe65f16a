/* Fills a scene from lists of words, and asserts on its walk. */
#pragma once

#include <stdio.h>

#include "support/scene.h"
#include "support/unit.h"

#define LIST(...) (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))

#define CODE(scene, slot, name, ...) put_code(scene, slot, name, LIST(__VA_ARGS__))
#define STACK(scene, ...) put_stack(scene, LIST(__VA_ARGS__))
#define CHAIN(scene, ...) ((scene)->sample.user_chain = (struct chain){LIST(__VA_ARGS__)})
#define assert_walk(scene, end, ...)                                                               \
	assert_string_equal(walk(scene), describe(end, LIST(__VA_ARGS__)))

#define SP(offset) (SCENE_STACK + (offset))

static struct perf_bytes stack;

static inline void put_code(struct scene *scene, unsigned slot, const char *name,
			    const uint64_t *words, size_t count)
{
	scene->names[slot] = name;
	for (size_t i = 0; i < 4 * count; i++)
		scene->text[slot * SCENE_SLOT + i] = words[i / 4] >> i % 4 * 8;
}

static inline void put_stack(struct scene *scene, const uint64_t *words, size_t count)
{
	stack.buffer.size = 0;
	stack.big_endian = scene->run.big_endian;
	perf_bytes_put(&stack, scene->arch->word_size, words, count);
	scene->sample.stack =
		(struct stack_copy){stack.buffer.bytes, stack.buffer.size, stack.buffer.size};
}

/* Two texts can be in use at once. */
static inline const char *describe(enum stack_end end, const uint64_t *addresses, size_t count)
{
	static char texts[2][200];
	static unsigned turn;
	char *text = texts[turn++ % 2];
	int used = sprintf(text, "end %d:", end);

	for (size_t i = 0; i < MIN(count, 10); i++)
		used += sprintf(text + used, " %llx", (unsigned long long)addresses[i]);
	return text;
}

static inline const char *walk(struct scene *scene)
{
	enum stack_end end = scene_walk(scene);
	uint64_t addresses[64];

	for (size_t i = 0; i < scene->frames.count; i++) {
		struct frame frame = scene->frames.items[i];

		addresses[i] = frame.address + (frame.module == 1 ? SCENE_BIAS : 0);
	}
	return describe(end, addresses, scene->frames.count);
}

/* The teardown of a group of tests. */
static inline int free_stack(void **state)
{
	(void)state;
	buffer_free(&stack.buffer);
	return 0;
}
