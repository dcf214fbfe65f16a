/* A Go program, stepped on its first thread while the others stand still. */
#pragma once

#include "base/parse.h"
#include "process.h"
#include "shadow.h"

/* Runs to main.main, and stops the other threads, which it lists: they would preempt each step. */
void go_program_enter_main(struct target *target, struct process *process, struct shadow *shadow,
			   struct id_list *others);

/* Lets them go on, and empties the list. */
void go_program_release(struct id_list *others);

/* Whether the last chain starts at the scheduler, which works for no goroutine. */
bool go_program_is_scheduling(const struct process *process);
