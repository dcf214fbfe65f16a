/*
 * Wakes the reader when the target maps code, so that a program which is deleted as it ends can be
 * opened in time. A ring wakes its reader only by how full it is, so this takes rings of its own.
 */
#pragma once

#include "cpu_context.h"

struct mapping_alarm {
	int fd;
	void *pages;
};

/* For a task and its descendants or, with `pid` -1, for all. */
struct error *mapping_alarm_open(const struct kernel *kernel, struct perf_event_attr dummy,
				 pid_t pid, uint32_t cpu, struct mapping_alarm *alarm);

void mapping_alarm_close(const struct mapping_alarm *alarm);
