/* The sections that define modules, threads, functions, locations, their names, and stacks. */
#pragma once

#include "base/parse.h"
#include "chunk.h"
#include "fields.h"

/* The entries of one of the recording's tables that the segment uses, under ids of its own. */
struct listed_ids {
	struct id_list stored;	/* by the recording's id; 0 until it is listed */
	struct id_list waiting; /* the recording's ids of those listed since the last flush */
	size_t written;		/* how many of them are written */
	uint32_t first_waiting; /* the id that the first is stored under */
};

static inline uint32_t stored_id(const struct listed_ids *listed, uint32_t id)
{
	return id < listed->stored.count ? listed->stored.items[id] : 0;
}

struct written_tables {
	const struct recording *recording;
	struct listed_ids modules, threads, functions, locations, stacks;
	struct listed_ids namings; /* `waiting` holds locations, and ids have no meaning */
	struct id_list path;	   /* room for data_list_stack() */
};

/* Empties the tables for a new segment. */
void data_tables_restart(struct written_tables *tables);

/* Each gives the id in the segment, and sees to it that the entry is written. */
uint32_t data_list_module(struct written_tables *tables, uint32_t id);
uint32_t data_list_thread(struct written_tables *tables, uint32_t id);
uint32_t data_list_location(struct written_tables *tables, uint32_t id);
uint32_t data_list_stack(struct written_tables *tables, uint32_t id);

/* For a location that has got a function. */
void data_list_naming(struct written_tables *tables, uint32_t location);

/* A guess, on the high side, at the bytes that data_put_tables() would add once all is named. */
size_t data_tables_pending(const struct written_tables *tables);

/* Adds what is new, but stops once `out` is large. False if there is more for another chunk. */
bool data_put_tables(struct buffer *out, struct written_tables *tables);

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

/* Leaves them empty, as for a new segment. */
void data_tables_free(struct read_tables *tables);

enum {
	MODULE_HAS_FILE_OFFSETS = 1,
	MODULE_LOADED_AT_STEXT = 2,
	LOCATION_KIND_BITS = 2,
	UNTAGGED_TABLE_COLUMNS = 2,
	TABLE_COLUMNS = 3, /* the most that a table has; a tag is a column's index plus 1 */
};

extern const struct stored_field data_module_fields[];
