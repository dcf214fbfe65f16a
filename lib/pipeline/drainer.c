#include "drainer.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/limits.h"
#include "priority.h"

/* Mappings are fetched soon, while their process lives; otherwise waking up is the main cost. */
#define SHORTEST_WAIT (4 * NS_PER_MS)
#define LONGEST_WAIT (64 * NS_PER_MS)

struct drainer {
	struct capture *capture;
	pthread_t thread;
	bool running;
	struct budget *budget;

	/* The draining thread's own. */
	ARRAY(struct record *) pass;
	size_t pass_bytes, backlog, limit;
	uint64_t latest_time, last_pass_time, wait_ns;
	bool has_starved;

	/* Shared, under the lock. */
	pthread_mutex_t lock;
	pthread_cond_t passed;
	struct favoured_thread taker;
	struct record_batch queue;
	size_t queued_bytes, taken_bytes;
	bool has_passed, stopping;
	struct error *error;
	uint64_t lost[LIMIT_EVENTS];
};

static struct error *queue_record(void *context, struct record *record)
{
	struct drainer *drainer = context;
	size_t bytes = drainer->backlog + drainer->pass_bytes;
	struct raw_sample *sample = &record->sample;

	drainer->latest_time = MAX(drainer->latest_time, record->time);
	if (record->type == RECORD_MAPPING)
		drainer->wait_ns = MIN(drainer->wait_ns, SHORTEST_WAIT);
	if (record->type == RECORD_SAMPLE && bytes > drainer->limit) {
		pthread_mutex_lock(&drainer->lock);
		drainer->lost[record->event]++;
		pthread_mutex_unlock(&drainer->lock);
		return NULL;
	}
	/* The last of the room goes a long way for samples without their stacks. */
	if (record->type == RECORD_SAMPLE && bytes > drainer->limit / 5 * 4 &&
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
	uint64_t settled = drainer->latest_time, settled_at = drainer->last_pass_time;

	drainer->last_pass_time = clock_ns(CLOCK_MONOTONIC);
	pthread_mutex_lock(&drainer->lock);
	bool is_last = drainer->stopping;

	drainer->backlog = drainer->queued_bytes + drainer->taken_bytes;
	if (!is_last)
		priority_watch(&drainer->taker, drainer->has_passed);
	pthread_mutex_unlock(&drainer->lock);
	drainer->limit = budget_queue_limit(drainer->budget);

	struct error *error =
		capture_drain(drainer->capture, &(struct drain_sink){queue_record, drainer});

	is_last |= error != NULL;
	pthread_mutex_lock(&drainer->lock);
	array_for_each(record, &drainer->pass)
		array_push(&drainer->queue.records, *record);
	drainer->queued_bytes += drainer->pass_bytes;
	budget_note_queued(drainer->budget, drainer->queued_bytes);
	drainer->queue.settled = is_last ? UINT64_MAX : settled;
	drainer->queue.settled_at = settled_at;
	drainer->queue.is_last = is_last;
	drainer->error = error;
	drainer->has_passed = true;
	pthread_mutex_unlock(&drainer->lock);
	pthread_cond_signal(&drainer->passed);
	drainer->pass.count = drainer->pass_bytes = 0;
	return !is_last;
}

static void *drain(void *context)
{
	struct drainer *drainer = context;

	priority_run_promptly();
	do {
		capture_poll(drainer->capture, drainer->wait_ns);
		drainer->wait_ns = MIN(2 * drainer->wait_ns, LONGEST_WAIT);
	} while (make_pass(drainer));
	drainer->has_starved = priority_was_crowded_out();
	return NULL;
}

struct error *drainer_create(struct capture *capture, struct budget *budget,
			     struct drainer **drainer)
{
	struct drainer *created = NEW(struct drainer);

	created->capture = capture;
	created->budget = budget;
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
	if (!drainer->taker.tid)
		drainer->taker = priority_describe_self();
	drainer->taken_bytes = held;
	while (!drainer->has_passed)
		pthread_cond_wait(&drainer->passed, &drainer->lock);
	*batch = drainer->queue;
	drainer->queue = emptied;
	drainer->taken_bytes += drainer->queued_bytes;
	drainer->queued_bytes = 0;
	budget_note_queued(drainer->budget, 0);
	drainer->has_passed = false;

	struct error *error = TAKE(drainer->error);

	pthread_mutex_unlock(&drainer->lock);
	return error;
}

void drainer_leave(struct drainer *drainer)
{
	pthread_mutex_lock(&drainer->lock);
	drainer->taker.tid = 0;
	pthread_mutex_unlock(&drainer->lock);
}

uint64_t drainer_lost(struct drainer *drainer, uint32_t event)
{
	pthread_mutex_lock(&drainer->lock);
	uint64_t lost = drainer->lost[event];

	pthread_mutex_unlock(&drainer->lock);
	return lost;
}

bool drainer_has_starved(const struct drainer *drainer)
{
	return drainer->has_starved;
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
