/* One process's generated code, as a recorder follows it or as a perf.data left it. */
#pragma once

#include "jit_frames.h"

/* `started` is the second in which the recording did. */
struct jit_process *jit_process_create(struct recording *recording, uint32_t module,
				       int64_t started);
struct jit_process *jit_process_create_past(struct recording *recording, uint32_t module);

void jit_process_take_dump(struct jit_process *process, const struct raw_mapping *marker);

/* The code of a location so far, or NULL. A live process's sites get news if that changes. */
const struct code_entry *jit_process_find(struct jit_process *process, uint32_t location);

/* Reads on. With `last`, counts all sites. */
void jit_process_catch_up(struct jit_process *process, bool last);

/* The site's location, which is added again if it was forgotten. */
uint32_t jit_process_location(struct jit_process *process, struct jit_site *site);

/* Just before recording_forget(), if the process's module is kept. */
void jit_process_forget(struct jit_process *process);

void jit_process_destroy(struct jit_process *process);
