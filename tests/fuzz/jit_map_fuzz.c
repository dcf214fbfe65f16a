/* A JIT map that arrives in two pieces. */
#include "lib/symbolize/jit/jit_map.h"

#include "support/memory_file.h"

#define MOST_QUERIES 64

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void append(struct jit_map *map, const uint8_t *bytes, size_t size)
{
	int fd = memory_file(bytes, size);

	jit_map_read(map, fd);
	close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO_ARRAY struct jit_queries queries = {0};
	struct jit_map map = {0};

	append(&map, bytes, size / 2);
	append(&map, bytes + size / 2, size - size / 2);
	jit_map_finish(&map);
	for (uint32_t i = 0; i < MIN(map.entries.count, MOST_QUERIES); i++)
		array_push(&queries, (struct jit_query){.address = map.entries.items[i].address,
							.since = i / 2});
	jit_map_answer(&map, &queries);
	array_for_each(query, &queries)
		if (!query->answer.name ||
		    query->address - query->answer.address >= query->answer.size)
			abort();
	jit_map_free(&map);
	return 0;
}
