/*
 * Interpreted code in a recording. Each source file is a MODULE_SCRIPT, and an address in it is a
 * function's key plus a line. A stored stack has such frames as the callers of the native frame
 * that evaluates them.
 */
#pragma once

#include "model/recording.h"

#define SCRIPT_LINE_BITS 24
#define SCRIPT_LINES (UINT64_C(1) << SCRIPT_LINE_BITS)

/* Equal in every run, and never an address of machine code. */
static inline uint64_t script_function_key(uint64_t hash)
{
	return (hash >> 2 | UINT64_C(1) << 62) & ~(SCRIPT_LINES - 1);
}

/* 0 if it is unknown. */
static inline uint32_t script_line(uint64_t address)
{
	return address % SCRIPT_LINES;
}

static inline bool module_is_script(const struct recording *recording, uint32_t module)
{
	return recording_module(recording, module)->kind == MODULE_SCRIPT;
}

static inline bool location_is_script(const struct recording *recording, uint32_t location)
{
	return module_is_script(recording, recording_location(recording, location)->module);
}

/* The location whose function and line stand for this one's. */
static inline uint32_t location_as_source(const struct recording *recording, uint32_t location)
{
	return recording_location(recording, location)->script ?: location;
}

/* The function that holds an address of a script's module. */
uint32_t script_add_function(struct recording *recording, uint32_t module, uint64_t address,
			     const char *name);

/* The same instruction, as the evaluator of a script's location or, with 0, as itself. */
uint32_t location_with_script(struct recording *recording, uint32_t location, uint32_t script);

/*
 * A stored stack as views take it: each evaluator and its innermost frame are one location, so
 * that a sample has both its machine code and its function. `native_only` drops scripts' frames
 * instead. `known` remembers the answers.
 */
uint32_t stack_for_views(struct recording *recording, struct map *known, uint32_t stack,
			 bool native_only);
