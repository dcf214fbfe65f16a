#include "model/recording.h"

#include <string.h>

#include "base/file.h"

struct recording *recording_create(void)
{
	struct recording *recording = NEW(struct recording);

	recording->functions = INTERN_TABLE(sizeof(struct function), sizeof(struct function));
	recording->locations =
		INTERN_TABLE(offsetof(struct location, function), sizeof(struct location));
	recording->stacks = INTERN_TABLE(sizeof(struct stack_node), sizeof(struct stack_node));
	recording->threads = INTERN_TABLE(sizeof(struct thread), sizeof(struct thread));

	recording_add_module(recording, &(struct module){.kind = MODULE_UNKNOWN});
	recording_add_function(recording, &(struct function){0});
	recording_add_location(recording, 0, 0, LOCATION_PC);
	recording_add_thread(recording, UINT32_MAX, UINT32_MAX, NULL);
	/* These hold the ids of the empty stacks, under keys that no real stack has. */
	for (uint32_t end = 0; end < STACK_END_COUNT; end++)
		recording_add_stack(recording, UINT32_MAX - end, 0);
	return recording;
}

void recording_destroy(struct recording *recording)
{
	array_free(&recording->runs);
	array_free(&recording->events);
	array_free(&recording->core_types);
	array_free(&recording->modules);
	intern_free(&recording->functions);
	intern_free(&recording->locations);
	intern_free(&recording->stacks);
	intern_free(&recording->threads);
	warnings_free(&recording->warnings);
	string_pool_free(&recording->strings);
	map_free(&recording->modules_by_key, NULL);
	free(recording);
}

const char *recording_string(struct recording *recording, const char *text)
{
	return string_pool_add(&recording->strings, text);
}

uint32_t recording_add_run(struct recording *recording, const struct run *run)
{
	struct run copy = *run;

	copy.path = recording_string(recording, run->path);
	copy.command = recording_string(recording, run->command);
	copy.kernel_release = recording_string(recording, run->kernel_release);
	copy.cpu_name = recording_string(recording, run->cpu_name);
	array_push(&recording->runs, copy);
	recording->first_module_of_run = recording->modules.count;
	return recording->runs.count - 1;
}

static const char *module_name(const struct module *module)
{
	static const char *const fixed[MODULE_KIND_COUNT] = {
		[MODULE_UNKNOWN] = "[unknown]", [MODULE_KERNEL] = "[kernel]",
		[MODULE_VDSO] = "[vdso]",	[MODULE_VECTORS] = "[vectors]",
		[MODULE_SIGPAGE] = "[sigpage]", [MODULE_JIT] = "[jit]",
	};

	if (fixed[module->kind])
		return fixed[module->kind];
	return module->path ? path_base_name(module->path) : fixed[MODULE_UNKNOWN];
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
	return hash_bytes(text, strlen(text), seed);
}

/* Equal for modules whose addresses mean the same, in whichever run. */
static uint64_t content_key(const struct recording *recording, const struct module *module)
{
	const struct identity *identity = &module->identity;
	uint64_t key = key_pair(module->kind, module->has_file_offsets);

	if (identity->build_id.size)
		return hash_bytes(identity->build_id.bytes, identity->build_id.size, key);
	if (identity->code_hash)
		return hash_u64(identity->code_hash ^ hash_u64(key));
	if (module_is_kernel(module) || module->kind == MODULE_VDSO)
		key ^= hash_u64(key_pair(recording->runs.count, module->arch));
	return hash_text(module->path, key);
}

static uint32_t append_module(struct recording *recording, const struct module *module)
{
	struct arena *arena = &recording->strings.arena;
	struct module *copy = arena_copy(arena, module, sizeof(*module));

	copy->path = recording_string(recording, module->path);
	copy->name = recording_string(recording, module->name);
	copy->unread_because = recording_string(recording, module->unread_because);
	copy->image = module->image ? arena_copy(arena, module->image, module->image_size) : NULL;
	array_push(&recording->modules, copy);
	return recording->modules.count - 1;
}

uint32_t recording_add_module(struct recording *recording, const struct module *module)
{
	struct module named = *module;

	named.name = module_name(module);
	named.path = module->path ? module->path : named.name;
	if (module->kind == MODULE_UNKNOWN && recording->modules.count)
		return 0;
	if (module->kind == MODULE_UNKNOWN || module->kind == MODULE_JIT)
		return append_module(recording, &named);

	struct map *by_key = &recording->modules_by_key;
	uint64_t content = content_key(recording, &named), exact = hash_text(named.name, content);
	uint32_t id = map_get(by_key, exact), first = map_get(by_key, content);

	if (id)
		return id;
	/* Within one run, two copies of a file keep their own names. */
	if (first && first < recording->first_module_of_run)
		return first;
	id = append_module(recording, &named);
	map_set(by_key, exact, id);
	map_set(by_key, content, first ? first : id);
	return id;
}

uint32_t recording_add_function(struct recording *recording, const struct function *function)
{
	struct function key;

	memset(&key, 0, sizeof(key)); /* the padding is part of the key */
	key.module = function->module;
	key.is_thumb = function->is_thumb;
	key.address = function->address;
	key.size = function->size;
	key.name = recording_string(recording, function->name);
	return intern(&recording->functions, &key);
}

uint32_t recording_add_location(struct recording *recording, uint32_t module, uint64_t address,
				enum location_kind kind)
{
	return intern(&recording->locations,
		      &(struct location){.address = address, .module = module, .kind = kind});
}

uint32_t recording_add_stack(struct recording *recording, uint32_t caller, uint32_t location)
{
	struct stack_node node = {caller, location};
	uint64_t next = (uint64_t)caller + 1;

	/* Most nodes directly follow their caller. Those stay out of the hash table and its misses.
	 */
	if (next == recording->stacks.count)
		return intern_append(&recording->stacks, &node);
	if (next < recording->stacks.count &&
	    memcmp(recording_stack(recording, next), &node, sizeof(node)) == 0)
		return next;
	return intern(&recording->stacks, &node);
}

uint32_t recording_add_thread(struct recording *recording, uint32_t pid, uint32_t tid,
			      const char *comm)
{
	return intern(&recording->threads,
		      &(struct thread){recording_string(recording, comm), pid, tid});
}

void recording_add_core_type(struct recording *recording, uint32_t cpu, const char *name)
{
	if (!recording_core_type(recording, cpu))
		array_push(&recording->core_types,
			   (struct core_type){cpu, recording_string(recording, name)});
}

static bool has_index(const uint32_t *indexes, size_t count, uint32_t index)
{
	while (count--)
		if (indexes[count] == index)
			return true;
	return false;
}

void recording_add_events(struct recording *recording, const struct event *events, size_t count,
			  uint32_t *indexes)
{
	for (size_t i = 0; i < count; i++) {
		struct event event = events[i];
		uint32_t index = 0;

		event.name = recording_string(recording, event.name);
		array_for_each(known, &recording->events) {
			if (known->name == event.name && known->scope == event.scope &&
			    !has_index(indexes, i, index))
				break;
			index++;
		}
		if (index < recording->events.count)
			event_totals_add(&recording->events.items[index].totals, &event.totals);
		else
			array_push(&recording->events, event);
		indexes[i] = index;
	}
}

const char *recording_core_type(const struct recording *recording, uint32_t cpu)
{
	array_for_each(type, &recording->core_types)
		if (type->cpu == cpu)
			return type->name;
	return NULL;
}

bool recording_is_damaged(const struct recording *recording)
{
	array_for_each(run, &recording->runs)
		if (run->damaged)
			return true;
	return false;
}
