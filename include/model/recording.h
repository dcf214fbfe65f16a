/*
 * Everything in a recording but its samples, which stream past and refer to it by id. Several
 * inputs can be read into one: equal modules, locations, stacks and events then share their ids.
 * Id 0 of modules, functions, locations and threads is the unknown one. Strings are copied in,
 * last as long as the recording, and are equal only if their pointers are.
 */
#pragma once

#include "base/intern.h"
#include "base/string_pool.h"
#include "model/event.h"
#include "model/module.h"
#include "model/stack.h"
#include "model/warning.h"

/* Recordings store these numbers. */
enum call_graph {
	CALL_GRAPH_NONE,
	CALL_GRAPH_FP,
	CALL_GRAPH_AUTO,
	CALL_GRAPH_DWARF
};

#define NO_EXIT_STATUS (-1)

/* One input: a run of a recorder. Strings are NULL where unknown. */
struct run {
	const char *path; /* of the input; not stored */
	const char *command, *kernel_release, *cpu_name;
	enum arch_id arch; /* the kernel's */
	bool big_endian;
	enum call_graph call_graph;
	uint32_t stack_copy_size, max_stack;
	uint64_t start_time; /* on the samples' clock */
	uint64_t wall_time;  /* the same moment, since 1970 */
	uint64_t duration_ns;
	uint64_t user_ns, system_ns; /* CPU time that the target used; both 0 if unknown */
	int exit_status;	     /* the workload's, 128+N for signal N, or NO_EXIT_STATUS */
	bool damaged;		     /* or unfinished; not stored */
	bool from_perf;		     /* a perf.data; not stored */
};

/* CPUs of one core type on a hybrid system. */
struct core_type {
	uint32_t cpu;
	const char *name;
};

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
	uint32_t kind; /* enum location_kind */
	/* The key ends here. */
	uint32_t function; /* 0 until it is named */
};

/* A thread under one name: after a rename, samples refer to another entry. */
struct thread {
	const char *comm; /* NULL if unknown */
	uint32_t pid, tid;
};

struct sample {
	uint64_t time, period;
	uint32_t run, event, thread, cpu;
	uint32_t stack;	       /* never empty; its innermost location is the pc */
	uint32_t data;	       /* the location of `data_address`, or 0 */
	uint64_t data_address; /* at run time */
};

struct sample_sink {
	struct error *(*take)(void *context, const struct sample *sample);
	void *context;
};

struct recording {
	ARRAY(struct run) runs;
	ARRAY(struct event) events;
	ARRAY(struct core_type) core_types; /* empty unless there are several types */
	ARRAY(struct module *) modules;
	struct intern_table functions, locations, stacks, threads;
	struct warnings warnings;
	struct string_pool strings;
	struct map modules_by_key;
	uint32_t first_module_of_run;
};

struct recording *recording_create(void);
void recording_destroy(struct recording *recording);
DEFINE_AUTO(recording)

const char *recording_string(struct recording *recording, const char *text);

/*
 * Each returns the id or index of a copy, or of the equal entry that was there. A module equals an
 * earlier run's of the same identity, whatever its path; a JIT module equals none.
 */
uint32_t recording_add_run(struct recording *recording, const struct run *run);
uint32_t recording_add_module(struct recording *recording, const struct module *module);
uint32_t recording_add_function(struct recording *recording, const struct function *function);
uint32_t recording_add_location(struct recording *recording, uint32_t module, uint64_t address,
				enum location_kind kind);
uint32_t recording_add_stack(struct recording *recording, uint32_t caller, uint32_t location);
uint32_t recording_add_thread(struct recording *recording, uint32_t pid, uint32_t tid,
			      const char *comm);
void recording_add_core_type(struct recording *recording, uint32_t cpu, const char *name);

/*
 * Adds one run's events, and gives the index of each. One joins an earlier run's event of the same
 * name and scope, and its totals are added. Events of one run are never joined.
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

/* Where to look for a location's name and line. */
static inline uint64_t location_lookup_address(const struct location *location)
{
	return location->address - (location->kind == LOCATION_RETURN);
}

/* NULL unless the system has several core types. */
const char *recording_core_type(const struct recording *recording, uint32_t cpu);

bool recording_is_damaged(const struct recording *recording);
