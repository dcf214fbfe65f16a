/* perf_event_open(), what this kernel offers through it, and what this user may do. */
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include "events/selector.h"

enum kernel_feature {
	FEATURE_CLOSE_ON_EXEC = 1 << 0,
	FEATURE_DUMMY_EVENT = 1 << 1,
	FEATURE_IDENTIFIER = 1 << 2,
	FEATURE_USER_CHAIN_ONLY = 1 << 3,
	FEATURE_USER_STATE = 1 << 4, /* registers and stack copies */
	FEATURE_MMAP2 = 1 << 5,
	FEATURE_COMM_EXEC = 1 << 6,
	FEATURE_CLOCK_ID = 1 << 7,
	FEATURE_LOST_COUNT = 1 << 8,
	FEATURE_BUILD_ID = 1 << 9,
	ALL_FEATURES = (1 << 10) - 1
};

struct kernel {
	unsigned features;
	uint64_t register_mask;
	uint64_t core_register_mask; /* more, which only the events of a core's PMU can sample */
	bool allows_kernel_mode;
};

/* What a descriptor reads as. */
struct readout {
	uint64_t value, enabled_ns, running_ns, id, lost;
};

/* Fails if this user can measure nothing, or with `cpu` other than NO_CPU not that whole CPU. */
struct error *kernel_probe(uint32_t cpu, struct kernel *kernel);

/* A descriptor, or a negated errno. `cpu` may be NO_CPU, and `pid` and `leader` -1. */
int kernel_open(const struct kernel *kernel, const struct perf_event_attr *attr, pid_t pid,
		uint32_t cpu, int leader);

/* The same, for the tasks of the cgroup whose folder is open. */
int kernel_open_in_cgroup(const struct kernel *kernel, const struct perf_event_attr *attr,
			  int cgroup_fd, uint32_t cpu, int leader);

/* 0 if that would succeed, else the errno. */
int kernel_try(const struct kernel *kernel, const struct perf_event_attr *attr, pid_t pid,
	       uint32_t cpu);

struct error *kernel_read(int fd, struct readout *reading);

/* Names the cause and the remedy for an errno of kernel_open() that any event can meet. */
struct error *kernel_open_error(int code);

/* The one that lifts perf_event_paranoid here. */
const char *kernel_capability(void);

/* How to get that capability, and `also` unless it is NULL. The caller frees it. */
char *kernel_privilege_remedy(const char *also);

/* Why the kernel refuses what `paranoid_needed` allows, and what to do. The caller frees it. */
char *kernel_permission_remedy(int paranoid_needed);

/* The attributes start disabled. `sampling` is NULL to count only. */
struct perf_event_attr attr_for_event(const struct kernel *kernel, const struct selector *selector,
				      const struct encoding *encoding,
				      const struct sampling_options *sampling);

/* An event that never fires, to own a ring or to report on tasks. */
struct perf_event_attr attr_for_dummy(const struct kernel *kernel,
				      const struct sampling_options *sampling);

/* Also report mappings, names, forks and exits. */
void attr_add_tracking(struct perf_event_attr *attr, const struct kernel *kernel, bool data);

/* Also report switches. False if this build cannot ask for that. */
bool attr_add_switches(struct perf_event_attr *attr);
