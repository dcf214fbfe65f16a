/* Gives the entries that a segment uses their ids in it. */
#include "tables.h"

static uint32_t list(struct listed_ids *listed, uint32_t id)
{
	if (!id || stored_id(listed, id))
		return stored_id(listed, id);
	array_extend(&listed->stored, (size_t)id + 1);
	listed->stored.items[id] = listed->first_waiting + listed->waiting.count;
	array_push(&listed->waiting, id);
	return listed->stored.items[id];
}

static void restart(struct listed_ids *listed, uint32_t first_id)
{
	array_free(&listed->stored);
	array_free(&listed->waiting);
	*listed = (struct listed_ids){.first_waiting = first_id};
}

void data_tables_restart(struct written_tables *tables)
{
	restart(&tables->modules, 1);
	restart(&tables->threads, 1);
	restart(&tables->functions, 1);
	restart(&tables->locations, 1);
	restart(&tables->namings, 0);
	restart(&tables->stacks, STACK_END_COUNT);
	array_free(&tables->path);
}

uint32_t data_list_module(struct written_tables *tables, uint32_t id)
{
	return list(&tables->modules, id);
}

uint32_t data_list_thread(struct written_tables *tables, uint32_t id)
{
	return list(&tables->threads, id);
}

static void list_naming(struct written_tables *tables, uint32_t location)
{
	uint32_t function = recording_location(tables->recording, location)->function;

	list(&tables->modules, recording_function(tables->recording, function)->module);
	list(&tables->functions, function);
	array_push(&tables->namings.waiting, location);
}

uint32_t data_list_location(struct written_tables *tables, uint32_t id)
{
	if (!id || stored_id(&tables->locations, id))
		return stored_id(&tables->locations, id);

	const struct location *location = recording_location(tables->recording, id);

	list(&tables->modules, location->module);
	if (location->function)
		list_naming(tables, id);
	return list(&tables->locations, id);
}

uint32_t data_list_stack(struct written_tables *tables, uint32_t id)
{
	for (uint32_t stack = id; !stack_is_empty(stack) && !stored_id(&tables->stacks, stack);
	     stack = recording_stack(tables->recording, stack)->caller)
		array_push(&tables->path, stack);
	while (tables->path.count) {
		uint32_t stack = tables->path.items[--tables->path.count];

		data_list_location(tables, recording_stack(tables->recording, stack)->location);
		list(&tables->stacks, stack);
	}
	return stored_id(&tables->stacks, id);
}

void data_list_naming(struct written_tables *tables, uint32_t location)
{
	uint32_t module = recording_location(tables->recording, location)->module;

	if (stored_id(&tables->locations, location))
		list_naming(tables, location);
	/* A JIT can tell a name long after the sample, which is then in an earlier segment. */
	else if (recording_module(tables->recording, module)->kind == MODULE_JIT)
		data_list_location(tables, location);
}

size_t data_tables_pending(const struct written_tables *tables)
{
	return 128 * tables->modules.waiting.count + 24 * tables->threads.waiting.count +
	       64 * tables->locations.waiting.count +
	       4 * (tables->stacks.waiting.count + tables->namings.waiting.count);
}
