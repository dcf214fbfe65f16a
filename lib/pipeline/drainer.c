#include "drainer.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"

/* Mappings are fetched soon, while their process lives; otherwise waking up is the main cost. */
#define SHORTEST_WAIT (4 * NS_PER_MS)
#define LONGEST_WAIT (64 * NS_PER_MS)
#define SHORTEST_SLICE (100 * NS_PER_US)
#define PRIORITY_BOOST 10
#define USUAL_BOUND (UINT64_C(32) << 20)

struct drainer {
	struct capture *capture;
	pthread_t thread;
	bool running;
	size_t bound; /* past it samples lose their stacks, and past twice as much they are lost */

	/* The draining thread's own. */
	ARRAY(struct record *) pass;
	size_t pass_bytes, backlog;
	uint64_t latest_time, wait_ns;

	/* Shared, under the lock. */
	pthread_mutex_t lock;
	pthread_cond_t passed;
	struct record_batch queue;
	size_t queued_bytes, taken_bytes;
	bool has_passed, stopping;
	struct error *error;
	uint64_t lost[LIMIT_EVENTS];
};

static size_t choose_bound(const struct capture_info *info)
{
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	uint64_t rings = (uint64_t)info->ring_bytes * info->ring_count;

	return MIN(MAX(USUAL_BOUND, 2 * rings), MIN(memory, SIZE_MAX) / 16);
}

static struct error *queue_record(void *context, struct record *record)
{
	struct drainer *drainer = context;
	size_t bytes = drainer->backlog + drainer->pass_bytes;
	struct raw_sample *sample = &record->sample;

	drainer->latest_time = MAX(drainer->latest_time, record->time);
	if (record->type == RECORD_MAPPING)
		drainer->wait_ns = MIN(drainer->wait_ns, SHORTEST_WAIT);
	if (record->type == RECORD_SAMPLE && bytes / 2 > drainer->bound) {
		pthread_mutex_lock(&drainer->lock);
		drainer->lost[record->event]++;
		pthread_mutex_unlock(&drainer->lock);
		return NULL;
	}
	if (record->type == RECORD_SAMPLE && bytes > drainer->bound &&
	    (sample->stack.size || sample->user_chain.count > 1)) {
		sample->stack_dropped = true;
		sample->stack = (struct stack_copy){0};
		sample->user_chain.count = MIN(sample->user_chain.count, 1);
	}
	array_push(&drainer->pass, record_clone(record));
	drainer->pass_bytes += (*array_last(&drainer->pass))->footprint;
	return NULL;
}

/* Returns false after the last one. */
static bool make_pass(struct drainer *drainer)
{
	/* Whatever led to a record of the previous pass is in some ring by now. */
	uint64_t settled = drainer->latest_time;

	pthread_mutex_lock(&drainer->lock);
	bool is_last = drainer->stopping;

	drainer->backlog = drainer->queued_bytes + drainer->taken_bytes;
	pthread_mutex_unlock(&drainer->lock);

	struct error *error =
		capture_drain(drainer->capture, &(struct drain_sink){queue_record, drainer});

	is_last |= error != NULL;
	pthread_mutex_lock(&drainer->lock);
	array_for_each(record, &drainer->pass)
		array_push(&drainer->queue.records, *record);
	drainer->queued_bytes += drainer->pass_bytes;
	drainer->queue.settled = is_last ? UINT64_MAX : settled;
	drainer->queue.is_last = is_last;
	drainer->error = error;
	drainer->has_passed = true;
	pthread_mutex_unlock(&drainer->lock);
	pthread_cond_signal(&drainer->passed);
	drainer->pass.count = drainer->pass_bytes = 0;
	return !is_last;
}

/*
 * A ring can fill while this thread waits its turn on a busy CPU. With the shortest time slice it
 * goes first when it wakes (Linux 6.12), which needs no privilege; a higher priority does.
 */
static void ask_to_run_promptly(void)
{
	/* The kernel's struct sched_attr, which older C libraries lack. */
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t slice_ns, deadline_ns, period_ns;
	} attr = {0};

	if (syscall(SYS_sched_getattr, 0, &attr, sizeof(attr), 0) || attr.policy != SCHED_OTHER)
		return;
	attr.slice_ns = SHORTEST_SLICE;
	syscall(SYS_sched_setattr, 0, &attr, 0);
	attr.nice = MAX(attr.nice - PRIORITY_BOOST, PRIO_MIN);
	syscall(SYS_sched_setattr, 0, &attr, 0);
}

static void *drain(void *context)
{
	struct drainer *drainer = context;

	ask_to_run_promptly();
	do {
		capture_poll(drainer->capture, drainer->wait_ns);
		drainer->wait_ns = MIN(2 * drainer->wait_ns, LONGEST_WAIT);
	} while (make_pass(drainer));
	return NULL;
}

struct error *drainer_create(struct capture *capture, struct drainer **drainer)
{
	struct drainer *created = NEW(struct drainer);

	created->capture = capture;
	created->bound = choose_bound(capture_info(capture));
	created->wait_ns = SHORTEST_WAIT;
	pthread_mutex_init(&created->lock, NULL);
	pthread_cond_init(&created->passed, NULL);

	int code = pthread_create(&created->thread, NULL, drain, created);

	if (code) {
		drainer_destroy(created);
		return error_errno(code, "cannot start a thread (see `ulimit -u` and `ulimit -v`)");
	}
	created->running = true;
	*drainer = created;
	return NULL;
}

struct error *drainer_take(struct drainer *drainer, size_t held, struct record_batch *batch)
{
	struct record_batch emptied = *batch;

	emptied.records.count = 0;
	pthread_mutex_lock(&drainer->lock);
	drainer->taken_bytes = held;
	while (!drainer->has_passed)
		pthread_cond_wait(&drainer->passed, &drainer->lock);
	*batch = drainer->queue;
	drainer->queue = emptied;
	drainer->taken_bytes += drainer->queued_bytes;
	drainer->queued_bytes = 0;
	drainer->has_passed = false;

	struct error *error = TAKE(drainer->error);

	pthread_mutex_unlock(&drainer->lock);
	return error;
}

uint64_t drainer_lost(struct drainer *drainer, uint32_t event)
{
	pthread_mutex_lock(&drainer->lock);
	uint64_t lost = drainer->lost[event];

	pthread_mutex_unlock(&drainer->lock);
	return lost;
}

void drainer_stop(struct drainer *drainer)
{
	if (!drainer->running)
		return;
	pthread_mutex_lock(&drainer->lock);
	drainer->stopping = true;
	pthread_mutex_unlock(&drainer->lock);
	capture_wake(drainer->capture);
	pthread_join(drainer->thread, NULL);
	drainer->running = false;
}

void drainer_destroy(struct drainer *drainer)
{
	drainer_stop(drainer);
	array_for_each(record, &drainer->queue.records)
		free(*record);
	array_free(&drainer->queue.records);
	array_free(&drainer->pass);
	error_free(drainer->error);
	pthread_cond_destroy(&drainer->passed);
	pthread_mutex_destroy(&drainer->lock);
	free(drainer);
}
