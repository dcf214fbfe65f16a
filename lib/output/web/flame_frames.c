#include "flame_frames.h"

#include "model/module_role.h"
#include "profile/lineage.h"

#define SHADES 4
#define NAME_KEYS 5

static uint64_t hash_name(const char *name, uint64_t seed)
{
	return hash_bytes(name, strlen(name), seed);
}

uint32_t flame_frames_add_label(struct flame_frames *frames, const char *name, enum frame_kind kind)
{
	uint64_t key = hash_name(name, NAME_KEYS + kind);

	/* The root comes first, and is no thread's frame whatever their names. */
	if (!frames->list.count || !map_get(&frames->by_names, key)) {
		array_push(&frames->list,
			   (struct flame_frame){.name = string_pool_add(frames->strings, name),
						.kind = kind});
		if (frames->list.count == 1)
			return 0;
		map_set(&frames->by_names, key, frames->list.count);
	}
	return map_get(&frames->by_names, key) - 1;
}

static enum frame_kind kind_of_code(const struct module *module)
{
	if (module_is_kernel(module))
		return FRAME_KERNEL;
	if (module->kind == MODULE_JIT || module->kind == MODULE_SCRIPT)
		return FRAME_JIT;
	if (module->kind == MODULE_UNKNOWN)
		return FRAME_UNKNOWN;
	return module_is_program(module) ? FRAME_PROGRAM : FRAME_LIBRARY;
}

/* From the best match to the least. What one build calls leaf, the next may call leaf.isra.0. */
static void make_keys(struct flame_frames *frames, const struct flame_frame *frame,
		      enum frame_kind module_kind, uint64_t *keys)
{
	const char *name = lineage_function_name(frames->strings, frame->name);
	const char *full_name = lineage_function_name(frames->strings, frame->full_name);

	keys[4] = hash_name(name, 4);
	keys[3] = hash_name(full_name, 3);
	keys[2] = hash_name(name, keys[3]);
	keys[1] = hash_bytes(&module_kind, sizeof(module_kind), keys[2]);
	keys[0] = hash_name(frame->module, keys[2]);
}

/* Its index plus one. */
static uint64_t place_function(struct flame_frames *frames, const struct flame_frame *frame,
			       enum frame_kind module_kind, bool is_old)
{
	uint64_t keys[NAME_KEYS];

	make_keys(frames, frame, module_kind, keys);
	for (size_t i = 0; is_old && i < NAME_KEYS; i++) {
		if (map_get(&frames->by_names, keys[i]))
			return map_get(&frames->by_names, keys[i]);
	}
	array_push(&frames->list, *frame);
	for (size_t i = 0; !is_old && i < NAME_KEYS; i++) {
		if (!map_get(&frames->by_names, keys[i]))
			map_set(&frames->by_names, keys[i], frames->list.count);
	}
	return frames->list.count;
}

uint32_t flame_frames_add_function(struct flame_frames *frames, const struct profile *profile,
				   bool is_old, uint32_t function)
{
	uint64_t number = map_get(&frames->by_function, key_pair(is_old, function));

	if (!number) {
		const struct source_function *source =
			source_function(profile->functions, function);
		const struct module *module = recording_module(profile->recording, source->module);
		struct flame_frame frame = {
			.name = source->label,
			.full_name = source->name,
			.module = module->name,
			.kind = source->is_inlined ? FRAME_INLINED : kind_of_code(module),
		};

		number = place_function(frames, &frame, kind_of_code(module), is_old);
		map_set(&frames->by_function, key_pair(is_old, function), number);
	}
	return number - 1;
}

void flame_frames_free(struct flame_frames *frames)
{
	array_free(&frames->list);
	map_free(&frames->by_function, NULL);
	map_free(&frames->by_names, NULL);
}

const char *frame_kind_name(enum frame_kind kind)
{
	static const char *const names[FRAME_KIND_COUNT] = {"user",    "library", "kernel", "jit",
							    "inlined", "unknown", "thread"};

	return names[kind];
}

unsigned flame_frame_shade(const struct flame_frame *frame)
{
	return hash_name(frame->name, 0) % SHADES;
}

/* Java's scopes and Go's end in a dot, but what follows one may also be a file's ending. */
static bool has_dotted_scopes(const char *name)
{
	return !name[strcspn(name, ": +")] && length_without_clone_suffix(name) == strlen(name);
}

size_t flame_frame_briefs(const struct flame_frame *frame, const char *briefs[MOST_BRIEFS])
{
	const char *separator = has_dotted_scopes(frame->name) ? "." : "::";
	const char *address = strstr(frame->name, "+0x");
	size_t count = 0;
	int depth = 0;

	if (frame->module && address) {
		briefs[0] = address + 1;
		return 1;
	}
	for (const char *at = frame->name; frame->module && *at; at++) {
		depth += !!strchr("<({[", *at) - !!strchr(">)}]", *at);
		if (depth || !text_starts_with(at, separator) || !at[strlen(separator)])
			continue;
		if (count == MOST_BRIEFS)
			memmove(briefs, briefs + 1, --count * sizeof(*briefs));
		briefs[count++] = at + strlen(separator);
	}
	return count;
}
