/* Processes, threads and mappings as they are at one moment of a run. */
#pragma once

#include "machine/address_space.h"
#include "machine/host.h"
#include "object/store.h"

struct machine;

/* It adds modules and threads to the recording. `arch` is the kernel's. */
struct machine *machine_create(struct recording *recording, struct object_store *store,
			       struct host *host, enum arch_id arch);

/* Opens the file of a mapping ahead of its turn, before it can be deleted or its process ends. */
void machine_prepare(struct machine *machine, struct record *record);

/* Moves on to the record's moment. Records must come in time order. */
void machine_apply(struct machine *machine, const struct record *record);

struct task_state {
	uint32_t thread; /* in the recording */
	const struct address_space *space;
	uint32_t jit_module; /* 0 if the process has generated no code */
	/*
	 * Said once for a process after a RECORD_GAP: it should be looked at afresh. Its names
	 * and mappings have been forgotten, unless the gap was uncertain and the host confirms
	 * them.
	 */
	bool is_in_doubt;
};

/* Valid until the next record. A task that was never announced has no name and no mappings. */
struct task_state machine_task(struct machine *machine, uint32_t pid, uint32_t tid);

/* The task's thread alone. */
uint32_t machine_thread(struct machine *machine, uint32_t pid, uint32_t tid);

/* The kernel's mappings, where records have told of them. */
const struct address_space *machine_kernel_space(const struct machine *machine);

/* The location of a data address in a process. */
uint32_t machine_locate_data(struct machine *machine, const struct address_space *space,
			     uint64_t runtime_addr);

/* After recording_forget_stacks(). */
void machine_forget_threads(struct machine *machine);

/* Drops the tasks that ended before `time`, and sets `keep` for each module that is still mapped.
 */
void machine_mark_modules(struct machine *machine, uint64_t time, bool *keep);

/* With recording_forget(). */
void machine_forget_modules(struct machine *machine, const bool *keep);

void machine_destroy(struct machine *machine);
DEFINE_AUTO(machine)
