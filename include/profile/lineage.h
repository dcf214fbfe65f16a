/* Follows modules and functions from run to run, though files are rebuilt, moved or renamed. */
#pragma once

#include "profile/profile.h"

struct lineages;

/* The pool must outlive them. */
struct lineages *lineages_create(struct string_pool *strings);

/*
 * Gives each module of a profile the id of the lineage that it continues, or a new one: by build,
 * else path, else name, else the names of its functions. The caller frees the array.
 */
uint32_t *lineages_add(struct lineages *lineages, const struct profile *profile);

/* Every id is below this. */
size_t lineages_count(const struct lineages *lineages);

/* All its modules are one build of a file, so an address means the same in each. */
bool lineage_is_one_build(const struct lineages *lineages, uint32_t lineage);

void lineages_destroy(struct lineages *lineages);
DEFINE_AUTO(lineages)

/* A function's name without what a compiler appends to a clone of it, from the pool. */
const char *lineage_function_name(struct string_pool *strings, const char *name);
