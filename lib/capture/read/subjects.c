#include "subjects.h"

#include "base/clock.h"

/* Each takes two pages of locked memory. */
#define MOST_THREADS 512

struct read_thread {
	unsigned references;
	struct switch_watch watch;
	struct stack_wish wish;
	uint64_t used_time;
};

struct read_process {
	unsigned references;
	struct runtime_reader runtime;
	bool is_lent;
};

static void release_thread(void *pointer)
{
	struct read_thread *thread = pointer;

	if (!thread || --thread->references)
		return;
	switch_watch_close(&thread->watch);
	free(thread);
}

static void release_process(void *pointer)
{
	struct read_process *process = pointer;

	if (!process || --process->references)
		return;
	if (process->runtime.release)
		process->runtime.release(process->runtime.context);
	free(process);
}

/* NULL if there are too many. One that cannot be watched is tried again once it has lapsed. */
static struct read_thread *add_thread(struct subjects *subjects, uint32_t tid)
{
	struct read_thread *thread = map_get_pointer(&subjects->threads, tid);

	if (thread || subjects->threads.count >= MOST_THREADS)
		return thread;
	thread = NEW(struct read_thread);
	*thread = (struct read_thread){1, switch_watch_open(subjects->kernel, tid),
				       .used_time = clock_ns(CLOCK_MONOTONIC)};
	map_set_pointer(&subjects->threads, tid, thread);
	return thread;
}

void subjects_wish(struct subjects *subjects, uint32_t tid, struct stack_wish wish)
{
	pthread_mutex_lock(&subjects->lock);
	struct read_thread *thread = add_thread(subjects, tid);

	if (thread)
		thread->wish = wish;
	pthread_mutex_unlock(&subjects->lock);
}

void subjects_follow(struct subjects *subjects, uint32_t pid, struct runtime_reader runtime)
{
	struct read_process *process = NEW(struct read_process);

	*process = (struct read_process){.references = 1, .runtime = runtime};
	pthread_mutex_lock(&subjects->lock);
	release_process(map_get_pointer(&subjects->processes, pid));
	map_set_pointer(&subjects->processes, pid, process);
	pthread_mutex_unlock(&subjects->lock);
}

void subjects_remove_thread(struct subjects *subjects, uint32_t tid)
{
	pthread_mutex_lock(&subjects->lock);
	release_thread(map_get_pointer(&subjects->threads, tid));
	map_set(&subjects->threads, tid, 0);
	pthread_mutex_unlock(&subjects->lock);
}

void subjects_remove_process(struct subjects *subjects, uint32_t pid)
{
	pthread_mutex_lock(&subjects->lock);
	release_process(map_get_pointer(&subjects->processes, pid));
	map_set(&subjects->processes, pid, 0);
	pthread_mutex_unlock(&subjects->lock);
}

bool subjects_borrow(struct subjects *subjects, const struct record *sample,
		     struct subject *subject)
{
	pthread_mutex_lock(&subjects->lock);
	struct read_process *process = map_get_pointer(&subjects->processes, sample->pid);
	struct read_thread *thread = process ? add_thread(subjects, sample->tid)
					     : map_get_pointer(&subjects->threads, sample->tid);
	bool is_wanted = thread && thread->watch.header;

	if (is_wanted) {
		*subject = (struct subject){&thread->watch, thread->wish, .thread = thread};
		thread->references++;
		thread->used_time = sample->time;
	}
	if (is_wanted && process && !process->is_lent) {
		subject->process = process;
		subject->runtime = &process->runtime;
		process->references++;
		process->is_lent = true;
	}
	pthread_mutex_unlock(&subjects->lock);
	return is_wanted;
}

void subjects_give_back(struct subjects *subjects, const struct subject *subject)
{
	pthread_mutex_lock(&subjects->lock);
	if (subject->process)
		subject->process->is_lent = false;
	release_process(subject->process);
	release_thread(subject->thread);
	pthread_mutex_unlock(&subjects->lock);
}

void subjects_remove_idle(struct subjects *subjects, uint64_t time)
{
	AUTO_ARRAY struct id_list idle = {0};

	pthread_mutex_lock(&subjects->lock);
	for (size_t i = 0; i < subjects->threads.capacity; i++) {
		const struct map_slot *slot = &subjects->threads.slots[i];
		const struct read_thread *thread =
			slot->value ? map_get_pointer(&subjects->threads, slot->key) : NULL;

		if (thread && thread->used_time < time)
			array_push(&idle, (uint32_t)slot->key);
	}
	pthread_mutex_unlock(&subjects->lock);
	array_for_each(tid, &idle)
		subjects_remove_thread(subjects, *tid);
}

void subjects_free(struct subjects *subjects)
{
	map_free(&subjects->threads, release_thread);
	map_free(&subjects->processes, release_process);
	pthread_mutex_destroy(&subjects->lock);
}
