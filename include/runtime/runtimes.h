/*
 * The frames of interpreted code. An interpreter's reader copies them out of its process at a
 * sample, and here they join the native ones, as model/script_code.h describes.
 */
#pragma once

#include "model/runtime_reader.h"
#include "unwind/unwinder.h"

struct runtimes;

/* For a run that is being recorded. */
struct runtimes *runtimes_create(struct recording *recording, struct object_store *store);

/*
 * Adds the frames in a reader's `notes`, which may be empty, each only where the native chain
 * shows its evaluator.
 */
void runtimes_merge(struct runtimes *runtimes, struct payload notes, struct frames *frames);

/* The module of an interpreter that the last chain went through, if it can be read; or 0. */
uint32_t runtimes_last_interpreter(const struct runtimes *runtimes);

/* Whether the module is such an interpreter; and whether it goes before a process's others. */
bool runtimes_can_read(struct runtimes *runtimes, uint32_t module);
bool runtimes_prefer(struct runtimes *runtimes, uint32_t module);

/* A new reader for a process that has the module. */
struct runtime_reader runtimes_open(struct runtimes *runtimes, uint32_t module, uint64_t bias);

/* With recording_forget(). */
void runtimes_forget(struct runtimes *runtimes);

void runtimes_destroy(struct runtimes *runtimes);
