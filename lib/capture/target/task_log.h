/* The forks of some threads and their descendants, on small rings of their own. */
#pragma once

#include "events/perf_open.h"

struct task_log;

struct error *task_log_create(const struct kernel *kernel, const struct id_list *cpus,
			      struct task_log **log);

/* The error's code is ESRCH if the thread is gone. */
struct error *task_log_follow(struct task_log *log, uint32_t tid);

/* Undoes the last task_log_follow(), and forgets what that thread started. */
void task_log_unfollow(struct task_log *log);

/* Empties the rings. */
struct error *task_log_update(struct task_log *log);

/* The thread that started `tid`, or 0 if that was not seen. */
uint32_t task_log_creator(const struct task_log *log, uint32_t tid);

/* Whether the rings overflowed. */
bool task_log_has_gaps(const struct task_log *log);

void task_log_destroy(struct task_log *log);
DEFINE_AUTO(task_log)
