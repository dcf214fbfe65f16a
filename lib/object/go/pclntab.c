#include "pclntab.h"

#define FUNCTION_SLOT_SIZE 8 /* its start, and where its entry is */
#define INLININGS_TABLE 2
#define INLINE_TREE_DATA 3

static uint32_t word_at(struct cursor part, uint64_t offset)
{
	part = pclntab_at(part, offset);
	return cursor_u32(&part);
}

/* The slot after the last gives the end of the code. */
static uint64_t start_of(const struct pclntab *table, uint32_t index)
{
	return table->text + word_at(table->functions, (uint64_t)index * FUNCTION_SLOT_SIZE);
}

bool pclntab_find(const struct pclntab *table, uint64_t elf_vaddr, uint32_t *index)
{
	size_t after =
		COUNT_BEFORE(i, (size_t)table->function_count + 1, start_of(table, i) <= elf_vaddr);

	*index = after - 1;
	return after && after <= table->function_count;
}

bool pclntab_function(const struct pclntab *table, uint32_t index, struct go_function *function)
{
	uint32_t place = word_at(table->functions, (uint64_t)index * FUNCTION_SLOT_SIZE + 4);
	struct cursor entry = pclntab_at(table->functions, place);

	function->start = table->text + cursor_u32(&entry);
	function->end = start_of(table, index + 1);
	function->name = cursor_u32(&entry);
	cursor_take(&entry, 8); /* the arguments' size; where deferred calls are run */
	function->sp_offsets = cursor_u32(&entry);
	function->files = cursor_u32(&entry);
	function->lines = cursor_u32(&entry);

	uint32_t table_count = cursor_u32(&entry);

	function->unit = cursor_u32(&entry);
	cursor_take(&entry, table->has_start_lines ? 5 : 1); /* and an id that varies by version */
	function->flags = cursor_u8(&entry);
	cursor_u8(&entry);

	unsigned data_count = cursor_u8(&entry);

	function->inlinings =
		table_count > INLININGS_TABLE ? word_at(entry, 4 * INLININGS_TABLE) : 0;
	function->inline_tree =
		data_count > INLINE_TREE_DATA
			? word_at(entry, 4 * ((uint64_t)table_count + INLINE_TREE_DATA))
			: UINT32_MAX;
	return !entry.failed && function->start == start_of(table, index) &&
	       function->start < function->end;
}

/* Pairs of a change of the value and a length of code, up to a change of 0 that is not the first.
 */
bool pclntab_value(const struct pclntab *table, const struct go_function *function, uint32_t values,
		   uint64_t elf_vaddr, struct pc_value *found)
{
	struct cursor pairs = pclntab_at(table->pc_values, values);

	*found = (struct pc_value){.value = -1, .end = function->start};
	while (values && found->end <= elf_vaddr) {
		int64_t change = cursor_zigzag(&pairs);

		if (pairs.failed || (!change && found->end != function->start))
			return false;
		found->value = (int32_t)((uint32_t)found->value + (uint32_t)change);
		found->start = found->end;
		found->end += (uint64_t)(uint32_t)cursor_varint(&pairs) * table->pc_quantum;
	}
	return values && !pairs.failed;
}
