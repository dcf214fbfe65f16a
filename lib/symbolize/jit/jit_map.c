#include "jit_map.h"

#include <string.h>

#include "base/text.h"

#define SEPARATOR " | "
#define MORE SEPARATOR "..."
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A name that joins several stops growing here. */
#define LONGEST_JOINED_NAME 200

static bool parse_line(struct jit_map *map, char *line, struct symbol *entry)
{
	uint64_t address, size;

	if (text_starts_with(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	if (!line_take_hex(&line, &address) || !line_take_hex(&line, &size) || !size || !*line)
		return false;
	*entry = (struct symbol){
		.address = address, .size = size, .name = string_pool_add(&map->names, line)};
	return true;
}

void jit_map_read(struct jit_map *map, int fd)
{
	for (char *line; !map->is_full && (line = line_reader_next(&map->lines, fd));) {
		struct symbol entry;

		if (parse_line(map, line, &entry))
			array_push(&map->entries, entry);
		map->is_full = map->entries.count >= LIMIT_JIT_ENTRIES;
	}
}

void jit_map_finish(struct jit_map *map)
{
	if (!map->is_full)
		parse_line(map, line_reader_rest(&map->lines), &map->unfinished);
	line_reader_free(&map->lines);
}

static bool is_listed(const char *joined, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = joined; at; at = strstr(at, SEPARATOR)) {
		at += text_starts_with(at, SEPARATOR) ? strlen(SEPARATOR) : 0;
		if (!strncmp(at, name, length) &&
		    (!at[length] || text_starts_with(at + length, SEPARATOR)))
			return true;
	}
	return false;
}

static void add_name(struct jit_map *map, struct jit_query *query, const struct symbol *entry)
{
	const char *names = query->answer.name;

	if (is_listed(names, entry->name) || text_ends_with(names, MORE))
		return;

	AUTO_FREE char *joined = query->is_ambiguous && strlen(names) > LONGEST_JOINED_NAME
					 ? must_asprintf("%s" MORE, names)
					 : must_asprintf("%s" SEPARATOR "%s", names, entry->name);

	query->answer = *entry;
	query->answer.name = string_pool_add(&map->names, joined);
	query->is_ambiguous = true;
}

static int compare_queries(const void *left, const void *right)
{
	const struct jit_query *a = left, *b = right;

	return COMPARE(a->address, b->address);
}

size_t jit_queries_first_from(const struct jit_queries *queries, uint64_t address)
{
	return COUNT_BEFORE(i, queries->count, queries->items[i].address < address);
}

static bool covers(const struct symbol *entry, const struct jit_query *query)
{
	return query->address >= entry->address && query->address - entry->address < entry->size;
}

void jit_map_answer(struct jit_map *map, struct jit_queries *queries)
{
	array_sort(queries, compare_queries);
	array_for_each(query, queries) {
		query->answer = (struct symbol){0};
		query->is_ambiguous = false;
	}
	for (size_t index = 0; index < map->entries.count; index++) {
		const struct symbol *entry = &map->entries.items[index];

		for (size_t i = jit_queries_first_from(queries, entry->address);
		     i < queries->count && covers(entry, &queries->items[i]); i++) {
			struct jit_query *query = &queries->items[i];

			if (index < query->since || !query->answer.name)
				query->answer = *entry;
			else
				add_name(map, query, entry);
		}
	}
	array_for_each(query, queries)
		if (!query->answer.name && covers(&map->unfinished, query))
			query->answer = map->unfinished;
}

void jit_map_free(struct jit_map *map)
{
	array_free(&map->entries);
	line_reader_free(&map->lines);
	string_pool_free(&map->names);
}
