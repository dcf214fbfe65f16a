/*
 * Follows the switch records as they are drained, and looks at the threads that stay blocked. It
 * tells what it finds in records of its own. Its calls must not overlap.
 */
#pragma once

#include "capture/capture.h"

struct watch;

/* `info` must be complete by the first look. `period_ns` is the time between two samples. */
struct watch *watch_create(const struct capture_info *info, uint64_t period_ns);

/* A thread whose events were opened. */
void watch_add(struct watch *watch, uint32_t pid, uint32_t tid);

/* The events have just been switched on, or are about to be switched off. */
void watch_switch(struct watch *watch, bool on, bool threads_run_already);

/* Sees each record that is drained, in any order. */
void watch_note(struct watch *watch, const struct record *record);

/* Switch records from that time on may be missing. */
void watch_note_loss(struct watch *watch, uint64_t time);

/* After each pass over the rings. It copies about `room` bytes of stacks at most. */
struct error *watch_look(struct watch *watch, size_t room, const struct drain_sink *sink);

/* How soon the next pass should come. */
uint64_t watch_interval(const struct watch *watch);

void watch_destroy(struct watch *watch);
