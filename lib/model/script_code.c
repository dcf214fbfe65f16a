#include "model/script_code.h"

uint32_t script_add_function(struct recording *recording, uint32_t module, uint64_t address,
			     const char *name)
{
	return recording_add_function(recording,
				      &(struct function){.module = module,
							 .address = address - script_line(address),
							 .size = SCRIPT_LINES,
							 .name = name});
}

uint32_t location_with_script(struct recording *recording, uint32_t location, uint32_t script)
{
	struct location key = *recording_location(recording, location);

	key.script = script;
	return intern(&recording->locations, &key);
}

static uint32_t known_stack(const struct map *known, uint32_t stack)
{
	return stack_is_empty(stack) ? stack : map_get(known, stack) - 1;
}

/* Its callers are known. */
static uint32_t convert(struct recording *recording, const struct map *known,
			struct stack_node node, bool native_only)
{
	bool is_script = location_is_script(recording, node.location);

	if (native_only && is_script)
		return known_stack(known, node.caller);
	if (!native_only && !is_script && !stack_is_empty(node.caller)) {
		struct stack_node outer = *recording_stack(recording, node.caller);

		if (location_is_script(recording, outer.location))
			node = (struct stack_node){
				outer.caller,
				location_with_script(recording, node.location, outer.location)};
	}
	return recording_add_stack(recording, known_stack(known, node.caller), node.location);
}

uint32_t stack_for_views(struct recording *recording, struct map *known, uint32_t stack,
			 bool native_only)
{
	if (!recording->has_scripts)
		return stack;

	AUTO_ARRAY ARRAY(uint32_t) missing = {0};

	for (uint32_t id = stack; !stack_is_empty(id) && !map_get(known, id);
	     id = recording_stack(recording, id)->caller)
		array_push(&missing, id);
	while (missing.count) {
		uint32_t id = missing.items[--missing.count];
		uint64_t converted =
			convert(recording, known, *recording_stack(recording, id), native_only);

		map_set(known, id, converted + 1);
	}
	stack = known_stack(known, stack);
	return stack_is_empty(stack) ? recording_add_stack(recording, stack, 0) : stack;
}
