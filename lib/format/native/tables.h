/* The sections that define modules, threads, functions, locations, their names, and stacks. */
#pragma once

#include "base/parse.h"
#include "chunk.h"

/* How much of each of the recording's tables is in the file. */
struct written_tables {
	size_t modules, threads, functions, locations, stacks;
	struct id_list named; /* locations that got a function since the last flush */
	size_t names;	      /* how many of them are written */
};

struct written_tables data_tables_at_start(void);

/* A guess, on the high side, at the bytes that data_put_tables() would add once all is named. */
size_t data_tables_pending(const struct written_tables *written, const struct recording *recording);

/* Adds what is new, but stops once `out` is large. False if there is more for another chunk. */
bool data_put_tables(struct buffer *out, const struct recording *recording,
		     struct written_tables *written);

struct id_range {
	uint32_t first_id;
	uint32_t index; /* into `ids` */
};

/* From a file's ids to the recording's. Damage leaves gaps, which take no memory. */
struct id_map {
	struct id_list ids;
	ARRAY(struct id_range) ranges;
	uint64_t next_id;
};

struct read_tables {
	struct recording *recording;
	struct id_map modules, threads, functions, locations, stacks;
	struct id_list depths;	  /* beside `stacks.ids` */
	struct map kernel_shifts; /* by the file's module id */
	bool met_undefined;	  /* an id was used that no intact chunk defines */
};

/* Reads the section if `tag` is one of the tables. A malformed one fails the cursor. */
void data_get_table(struct cursor *in, uint64_t tag, struct read_tables *tables);

/* The recording's id for the file's; 0, the unknown entry, if its definition was lost. */
uint32_t data_map_id(struct read_tables *tables, const struct id_map *map, uint64_t id);

/* Likewise, but never an empty stack. */
uint32_t data_map_stack(struct read_tables *tables, uint64_t id);

void data_tables_free(struct read_tables *tables);

enum {
	MODULE_HAS_FILE_OFFSETS = 1,
	MODULE_LOADED_AT_STEXT = 2,
	LOCATION_KIND_BITS = 2,
};
