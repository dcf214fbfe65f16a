/*
 * One CPU's ring, which all events on that CPU write to. An event of its own holds the ring, so
 * that it can be sized before the others are opened and outlives any thread of the target.
 */
#pragma once

#include "ring.h"

struct cpu_context {
	uint32_t cpu;
	int fd; /* readable when the ring is a quarter full */
	struct ring ring;
	unsigned references;
	_Atomic bool wakes_at_each_sample;  /* for a sample reader */
	uint64_t latest_time, lost_reports; /* as far as it has been drained */
	uint64_t online_time;		    /* if not 0, its CPU ran unseen until then */
};

struct cpu_contexts {
	struct cpu_context **items;
	size_t count, capacity;
};

/*
 * `attr` is from attr_for_dummy(). The ring's own event is on task `pid`, or with 0 on this one.
 * The error's code is EPERM or ENOMEM if a smaller ring may do, and ENODEV if the CPU is offline.
 */
struct error *cpu_context_create(const struct kernel *kernel, struct perf_event_attr attr,
				 pid_t pid, uint32_t cpu, size_t ring_size,
				 struct cpu_context **context);

/* Sends an event's records to the ring, and takes a reference for it. */
struct error *cpu_context_join(struct cpu_context *context, int fd);

void cpu_context_release(struct cpu_context *context);

/* One for each of `cpus` that the kernel accepts, halving `*ring_size` as far as `smallest` until
 * all fit. */
struct error *cpu_contexts_create(const struct kernel *kernel, struct perf_event_attr attr,
				  const struct id_list *cpus, size_t *ring_size, size_t smallest,
				  struct cpu_contexts *contexts);

struct error *cpu_contexts_drain(const struct cpu_contexts *contexts,
				 const struct ring_reader *reader);

void cpu_contexts_release(struct cpu_contexts *contexts);

size_t page_size(void);

/* A kernel.perf_event_mlock_kb that has room for such rings beside those that there are. */
size_t mlock_kb_for_ring(size_t ring_size);
