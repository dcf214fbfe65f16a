/* The threads and processes whose samples are to be read. Any thread may make these calls. */
#pragma once

#include <pthread.h>

#include "base/hash.h"
#include "capture/sample_readers.h"
#include "switch_watch.h"

struct subjects {
	const struct kernel *kernel;
	pthread_mutex_t lock;
	struct map threads, processes;
};

/* One sample's, lent to its reader. */
struct subject {
	const struct switch_watch *watch;
	struct stack_wish wish;
	const struct runtime_reader *runtime; /* or NULL */

	struct read_thread *thread;
	struct read_process *process;
};

void subjects_wish(struct subjects *subjects, uint32_t tid, struct stack_wish wish);
void subjects_follow(struct subjects *subjects, uint32_t pid, struct runtime_reader runtime);
void subjects_remove_thread(struct subjects *subjects, uint32_t tid);
void subjects_remove_process(struct subjects *subjects, uint32_t pid);

/* False if nothing is wanted of the sample's thread. */
bool subjects_borrow(struct subjects *subjects, const struct record *sample,
		     struct subject *subject);
void subjects_give_back(struct subjects *subjects, const struct subject *subject);

/* Removes the threads that have had no sample since `time`. */
void subjects_remove_idle(struct subjects *subjects, uint64_t time);

void subjects_free(struct subjects *subjects);
