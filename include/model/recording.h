/*
 * Everything in a recording but its samples, which stream past and refer to it by id. Several
 * inputs can be read into one: equal modules, locations, stacks and events then share their ids.
 * Id 0 of modules, functions, locations, threads and waits is the unknown one. Strings are copied
 * in, last until the recording ends or forgets, and are equal only if their pointers are.
 */
#pragma once

#include "base/intern.h"
#include "base/string_pool.h"
#include "model/event.h"
#include "model/module.h"
#include "model/run.h"
#include "model/stack.h"
#include "model/stream.h"
#include "model/warning.h"

/* A function, or for data addresses a variable. Addresses are as in the module's locations. */
struct function {
	uint32_t module;
	bool is_thumb;
	uint64_t address, size;
	const char *name; /* mangled, as nm lists it; NULL where only its extent is known */
};

enum location_kind {
	LOCATION_PC,	 /* the instruction that was about to run */
	LOCATION_RETURN, /* a return address: look up the address before it */
	LOCATION_DATA,
};

struct location {
	uint64_t address; /* see enum module_kind; without the Thumb bit */
	uint32_t module;
	uint32_t kind;	 /* enum location_kind */
	uint32_t script; /* only in views: the location that an evaluator was running, or 0 */
	/* The key ends here. */
	uint32_t function; /* 0 until it is named */
};

/* A thread under one name: after a rename, samples refer to another entry. */
struct thread {
	const char *comm; /* NULL if unknown */
	uint32_t pid, tid;
	/* Its process's, as one would type them, or NULL. Pages and exports leave them out. */
	const char *arguments;
};

struct recording {
	ARRAY(struct run) runs;
	ARRAY(struct event) events;

	ARRAY(struct module *) modules;
	struct intern_table functions, locations, stacks, threads, waits;
	/* The starts, execs and ends that pipeline_read() has met, each input's in time order. */
	ARRAY(struct task_event) task_events;
	struct warnings warnings;
	struct string_pool strings;
	struct string_pool lasting_strings; /* of runs, events and CPUs: never forgotten */
	struct map modules_by_key;
	ARRAY(uint32_t) free_module_ids;
	uint32_t current_run; /* the one that modules are added for */
	uint64_t jit_serials;
	bool has_scripts;	  /* a MODULE_SCRIPT has been added */
	bool redacts;		  /* arguments, and waits' paths and peers, are not taken in */
	struct map segments_read; /* of runs that come in parts, which can overlap */
};

struct recording *recording_create(void);
void recording_destroy(struct recording *recording);
DEFINE_AUTO(recording)

const char *recording_string(struct recording *recording, const char *text);

/* For a run: the command as it may be stored and shown. */
const char *recording_command(struct recording *recording, const char *command);

/*
 * Each returns the id or index of a copy, or of the equal entry that was there. A module equals an
 * earlier run's of the same identity, whatever its path; a JIT module only one of its own run
 * and serial number.
 */
uint32_t recording_add_run(struct recording *recording, const struct run *run);
uint32_t recording_add_module(struct recording *recording, const struct module *module);
uint32_t recording_add_function(struct recording *recording, const struct function *function);
uint32_t recording_add_location(struct recording *recording, uint32_t module, uint64_t address,
				enum location_kind kind);
uint32_t recording_add_stack(struct recording *recording, uint32_t caller, uint32_t location);
uint32_t recording_add_thread(struct recording *recording, uint32_t pid, uint32_t tid,
			      const char *comm);
uint32_t recording_add_thread_copy(struct recording *recording, const struct thread *thread);
uint32_t recording_add_wait(struct recording *recording, const struct wait *wait);

/* For a CPU of the run that is being read. */
void recording_add_core_type(struct recording *recording, uint32_t cpu, const char *name);

/* Gives a run a copy of `cpus`, and adds the core types among them. */
void recording_set_cpus(struct recording *recording, struct run *run, const struct core_type *cpus,
			size_t count);

/* Voids the ids of all stacks, threads and waits, so that a recorder's tables stay small. */
void recording_forget_stacks(struct recording *recording);

/*
 * Also voids locations, functions, strings, and the modules for which `keep` is false. The other
 * modules keep their ids, and new ones take those that are free.
 */
void recording_forget(struct recording *recording, const bool *keep);

/*
 * Adds one run's events, and gives the index of each. One joins an earlier run's event that is
 * alike and of the same scope, and its totals are added. Events of one run are never joined.
 */
void recording_add_events(struct recording *recording, const struct event *events, size_t count,
			  uint32_t *indexes);

/* A module never moves. The other entries move when one of their kind is added. */
static inline struct module *recording_module(const struct recording *recording, uint32_t id)
{
	return recording->modules.items[id];
}

static inline const struct function *recording_function(const struct recording *recording,
							uint32_t id)
{
	return intern_item(&recording->functions, id);
}

static inline struct location *recording_location(const struct recording *recording, uint32_t id)
{
	return intern_item(&recording->locations, id);
}

static inline const struct stack_node *recording_stack(const struct recording *recording,
						       uint32_t id)
{
	return intern_item(&recording->stacks, id);
}

static inline const struct thread *recording_thread(const struct recording *recording, uint32_t id)
{
	return intern_item(&recording->threads, id);
}

static inline const struct wait *recording_wait(const struct recording *recording, uint32_t id)
{
	return intern_item(&recording->waits, id);
}

/* "worker (12)" and "futex 0x4040, held by worker (12)", as strings of the recording; or NULL. */
const char *recording_thread_label(struct recording *recording, uint32_t id);
const char *recording_wait_label(struct recording *recording, uint32_t id);

/* Where to look for a location's name and line. */
static inline uint64_t location_lookup_address(const struct location *location)
{
	return location->address - (location->kind == LOCATION_RETURN);
}

/* NULL unless the system has several core types. */
const char *recording_core_type(const struct recording *recording, uint32_t run, uint32_t cpu);

/* The last run that uses the module and brought no names for it, or NULL. */
const struct run *recording_unnamed_run(const struct recording *recording,
					const struct module *module);

bool recording_is_damaged(const struct recording *recording);
