/* Events that count only while a cgroup's tasks run. */
#pragma once

#include "events/perf_open.h"

/* As kernel_open(), for the cgroup whose folder is open. */
int kernel_open_in_cgroup(const struct kernel *kernel, const struct perf_event_attr *attr,
			  int cgroup_fd, uint32_t cpu, int leader);
