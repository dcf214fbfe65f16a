/* Processes, threads and mappings as they are at one moment of a run. */
#pragma once

#include "machine/address_space.h"
#include "object/store.h"

struct machine_options {
	enum arch_id arch; /* the kernel's */
	bool is_live;	   /* the processes run here and now, so their own files can be opened */
	uint64_t clock_offset; /* added to a live record's time, gives the time since 1970; or 0 */
};

struct machine;

/* It adds modules and threads to the recording. */
struct machine *machine_create(struct recording *recording, struct object_store *store,
			       const struct machine_options *options);

/* Opens the file of a mapping ahead of its turn, before it can be deleted or its process ends. */
void machine_prepare(struct machine *machine, struct record *record);

/* Moves on to the record's moment. Records must come in time order. */
void machine_apply(struct machine *machine, const struct record *record);

struct task_state {
	uint32_t thread; /* in the recording */
	const struct address_space *space;
	/*
	 * Said once for a process after a RECORD_GAP: it should be looked at afresh. After a
	 * certain gap its names and mappings have been forgotten.
	 */
	bool is_in_doubt;
};

/* Valid until the next record. A task that was never announced has no name and no mappings. */
struct task_state machine_task(struct machine *machine, uint32_t pid, uint32_t tid);

/* The kernel's mappings, where records have told of them. */
const struct address_space *machine_kernel_space(const struct machine *machine);

/* The location of a data address in a process. */
uint32_t machine_locate_data(struct machine *machine, const struct address_space *space,
			     uint64_t runtime_addr);

void machine_destroy(struct machine *machine);
DEFINE_AUTO(machine)
