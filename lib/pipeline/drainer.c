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
	uint64_t look_interval_ns; /* 0 without `wall-clock` */
	uint64_t switches_dropped_since;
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

/* What only adds detail to a wait goes first, and the switches last. */
static bool drops_for_wall(struct drainer *drainer, const struct record *record, size_t bytes)
{
	if (record->type == RECORD_DEPARTURE || record->type == RECORD_WAKING)
		return bytes > drainer->limit / 3;
	if (record->type != RECORD_SWITCH || bytes <= drainer->limit)
		return false;
	drainer->switches_dropped_since =
		MIN(drainer->switches_dropped_since ?: UINT64_MAX, record->time);
	return true;
}

static struct error *queue_record(void *context, struct record *record)
{
	struct drainer *drainer = context;
	size_t bytes = drainer->backlog + drainer->pass_bytes;
	struct raw_sample *sample = &record->sample;

	drainer->latest_time = MAX(drainer->latest_time, record->time);
	if (record->type == RECORD_MAPPING)
		drainer->wait_ns = MIN(drainer->wait_ns, SHORTEST_WAIT);
	if (drainer->look_interval_ns && drops_for_wall(drainer, record, bytes))
		return NULL;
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

static struct error *drain_rings(struct drainer *drainer)
{
	struct drain_sink sink = {queue_record, drainer};

	TRY(capture_drain(drainer->capture, &sink));
	if (!drainer->look_interval_ns)
		return NULL;

	size_t room = drainer->limit / 3 * 2;
	uint64_t dropped_since = drainer->switches_dropped_since;

	drainer->switches_dropped_since = 0;
	return capture_look_at_waits(drainer->capture,
				     room - MIN(drainer->backlog + drainer->pass_bytes, room),
				     dropped_since, &sink, &drainer->look_interval_ns);
}

/* Waits must be read while they last, which is far more often than the worker needs waking. */
static struct error *wait_for_pass(struct drainer *drainer)
{
	uint64_t start = drainer->look_interval_ns ? clock_ns(CLOCK_MONOTONIC) : 0;

	while (drainer->look_interval_ns && drainer->look_interval_ns < drainer->wait_ns &&
	       clock_ns(CLOCK_MONOTONIC) - start < drainer->wait_ns - drainer->look_interval_ns) {
		if (capture_poll(drainer->capture, drainer->look_interval_ns))
			return NULL;
		TRY(drain_rings(drainer));
	}
	capture_poll(drainer->capture,
		     MIN(drainer->wait_ns, drainer->look_interval_ns ?: UINT64_MAX));
	return NULL;
}

/* Returns false after the last one, which an `error` makes it. */
static bool make_pass(struct drainer *drainer, struct error *error)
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

	error = error ?: drain_rings(drainer);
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
	struct error *error;

	priority_run_promptly();
	do {
		error = wait_for_pass(drainer);
		drainer->wait_ns = MIN(2 * drainer->wait_ns, LONGEST_WAIT);
	} while (make_pass(drainer, error));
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
	created->look_interval_ns = capture_info(capture)->wall.is_on ? SHORTEST_WAIT : 0;
	created->limit = budget_queue_limit(budget);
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
