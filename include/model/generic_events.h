/* The events that the kernel names alike on every machine. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct generic_event {
	char name[32];
	const char *alias; /* or NULL */
	uint32_t type;
	uint64_t config;
	char description[64];
};

/* False past the last one. */
bool generic_event_at(size_t index, struct generic_event *event);

bool generic_event_find(const char *name, struct generic_event *event);

/* By the numbers of its perf_event_attr. The PMU that the upper half may name does not matter. */
bool generic_event_of(uint32_t type, uint64_t config, struct generic_event *event);
