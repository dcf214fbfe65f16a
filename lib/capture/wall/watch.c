#include "watch.h"

#include "base/clock.h"
#include "wait_readers.h"
#include "wait_words.h"

/* A wait of this age is read at the next pass, so none outlasts the sum of the two unread. */
#define RIPE_AGE (3 * NS_PER_MS)
#define LONGEST_INTERVAL (4 * NS_PER_MS)
#define SHORTEST_INTERVAL (100 * NS_PER_US)
/* Then the rings are drained again. */
#define LONGEST_LOOKING (2 * NS_PER_MS)

/* Younger waits are read as long as that takes no more than a part of the time. */
#define TIME_FOR_EACH_NS_SPENT 66
#define MOST_SAVED_UP (1500 * NS_PER_MS)
#define MOST_OWED (500 * NS_PER_MS)
#define COST_OF_WAKING (20 * NS_PER_US)
/* Passes come as often as samples while threads have blocked this recently. */
#define BRISK_SPAN (20 * NS_PER_MS)
/* After this long without, waking is all the cost, and any wait is read at the next pass. */
#define QUIET_SPAN NS_PER_S
#define QUIET_INTERVAL (8 * NS_PER_MS)

struct watched_thread {
	uint32_t pid, tid;
	uint64_t changed_at;
	bool wants_look, is_listed, has_ended;
	struct stack_wish wish;
};

struct watch {
	const struct capture_info *info;
	uint64_t period_ns;
	struct map threads;		       /* by tid */
	ARRAY(struct watched_thread *) listed; /* that may want a look, or have ended */
	ARRAY(struct record) marks;	       /* for the next pass to tell */
	bool is_on, is_losing, has_lost;       /* the last: since the pass before */
	uint64_t latest_time, last_blocked_at; /* of the records */
	uint64_t last_loss_end;
	uint64_t paid_until; /* for the looking so far */
	struct wait_words words;
	struct wait_readers *readers;
	struct buffer stack;
};

static struct watched_thread *find_thread(const struct watch *watch, uint32_t tid)
{
	return map_get_pointer(&watch->threads, tid);
}

static bool is_thread_of(const void *watch, uint32_t pid, uint32_t tid)
{
	const struct watched_thread *thread = find_thread(watch, tid);

	return thread && thread->pid == pid;
}

struct watch *watch_create(const struct capture_info *info, uint64_t period_ns)
{
	struct watch *watch = NEW(struct watch);

	watch->info = info;
	watch->readers = wait_readers_create();
	watch->period_ns = MIN(MAX(period_ns, SHORTEST_INTERVAL), LONGEST_INTERVAL);
	watch->words = (struct wait_words){is_thread_of, .context = watch};
	return watch;
}

static struct watched_thread *get_thread(struct watch *watch, uint32_t pid, uint32_t tid)
{
	struct watched_thread *thread = find_thread(watch, tid);

	if (!thread) {
		thread = NEW(struct watched_thread);
		*thread = (struct watched_thread){.pid = pid, .tid = tid};
		map_set_pointer(&watch->threads, tid, thread);
	}
	return thread;
}

void watch_add(struct watch *watch, uint32_t pid, uint32_t tid)
{
	get_thread(watch, pid, tid);
}

static void list(struct watch *watch, struct watched_thread *thread)
{
	if (!thread->is_listed)
		array_push(&watch->listed, thread);
	thread->is_listed = true;
}

static void mark(struct watch *watch, enum watch_mark kind, uint64_t time,
		 const struct watched_thread *thread)
{
	array_push(&watch->marks, (struct record){.type = RECORD_WATCH,
						  .time = time,
						  .pid = thread ? thread->pid : 0,
						  .tid = thread ? thread->tid : 0,
						  .cpu = NO_CPU,
						  .mark = kind});
}

/* Nothing is known of any thread. `announces` that each is there. */
static void start_afresh(struct watch *watch, uint64_t time, bool announces)
{
	for (size_t i = 0; i < watch->threads.capacity; i++) {
		const struct map_slot *slot = &watch->threads.slots[i];
		struct watched_thread *thread = slot->value ? find_thread(watch, slot->key) : NULL;

		if (!thread || thread->has_ended)
			continue;
		if (announces)
			mark(watch, MARK_THREAD_IS_THERE, time, thread);
		thread->wants_look = watch->info->wall.has_switches;
		list(watch, thread);
	}
}

/* Where records have a clock of the kernel's own, the latest of them must do. */
static uint64_t time_on_their_clock(const struct watch *watch)
{
	return watch->info->monotonic_clock ? clock_ns(CLOCK_MONOTONIC) : watch->latest_time;
}

void watch_switch(struct watch *watch, bool on, bool threads_run_already)
{
	uint64_t time = time_on_their_clock(watch);

	watch->is_on = on;
	mark(watch, on ? MARK_BEGUN : MARK_ENDED, time, NULL);
	if (on && threads_run_already)
		start_afresh(watch, time, true);
}

void watch_note(struct watch *watch, const struct record *record)
{
	bool is_switch = record->type == RECORD_SWITCH, is_exit = record->type == RECORD_EXIT;
	bool blocks = is_switch && record->switched.is_out && !record->switched.is_runnable;
	bool is_born = record->type == RECORD_FORK && watch->info->wall.follows_children &&
		       find_thread(watch, record->fork.parent_tid);
	struct watched_thread *thread = NULL;

	watch->latest_time = MAX(watch->latest_time, record->time);
	if (record->tid == record->pid &&
	    (is_exit || (record->type == RECORD_COMM && record->comm.is_exec)))
		wait_readers_leave(watch->readers, record->pid);
	if (blocks || is_born)
		thread = get_thread(watch, record->pid, record->tid);
	else if (is_switch || is_exit)
		thread = find_thread(watch, record->tid);
	if (!thread || record->time < thread->changed_at)
		return;
	thread->pid = record->pid;
	thread->changed_at = record->time;
	thread->wants_look = blocks;
	thread->has_ended = is_exit;
	if (blocks)
		watch->last_blocked_at = MAX(watch->last_blocked_at, record->time);
	if (blocks || is_exit)
		list(watch, thread);
}

void watch_note_loss(struct watch *watch, uint64_t time)
{
	/* The kernel's own word of a loss comes only with the ring's next record. */
	if (!watch->info->wall.has_switches || time < watch->last_loss_end)
		return;
	mark(watch, MARK_LOSS_BEGUN, time, NULL);
	watch->is_losing = watch->has_lost = true;
}

static struct error *tell_marks(struct watch *watch, const struct drain_sink *sink)
{
	if (watch->is_losing && !watch->has_lost) {
		watch->last_loss_end = time_on_their_clock(watch);
		mark(watch, MARK_LOSS_ENDED, watch->last_loss_end, NULL);
		start_afresh(watch, 0, false);
		watch->is_losing = false;
	}
	watch->has_lost = false;
	array_for_each(record, &watch->marks)
		TRY(sink->take(sink->context, record));
	array_free(&watch->marks);
	return NULL;
}

static struct error *look_at(struct watch *watch, struct watched_thread *thread, size_t *room,
			     const struct drain_sink *sink)
{
	struct record record = {.pid = thread->pid, .tid = thread->tid, .cpu = NO_CPU};
	struct system_call call;

	live_thread_look(&record, watch->info->arch, watch->info->stack_copy_size, &thread->wish,
			 &watch->stack, &call);
	if (record.look.sighting == SIGHTED_BLOCKED || record.look.sighting == SIGHTING_REFUSED)
		wait_words_add(&watch->words, &call, &record);
	if (record.look.sighting == SIGHTED_BLOCKED)
		wait_readers_add_notes(watch->readers, &record, watch->info->arch);
	live_thread_end_look(&record);
	thread->wants_look = false;
	thread->has_ended = record.look.sighting == SIGHTED_GONE;
	*room -= MIN(*room, sizeof(record) + record.look.stack.size);
	return sink->take(sink->context, &record);
}

static void pay(struct watch *watch, uint64_t now, uint64_t cost)
{
	watch->paid_until = MAX(watch->paid_until, now - MIN(now, MOST_SAVED_UP)) +
			    cost * TIME_FOR_EACH_NS_SPENT;
	watch->paid_until = MIN(watch->paid_until, now + MOST_OWED);
}

/* The list is roughly oldest first, so where time is short the longest waits are the ones read. */
static struct error *look_at_listed(struct watch *watch, size_t room, const struct drain_sink *sink)
{
	uint64_t now = clock_ns(CLOCK_MONOTONIC), before = 0, spent = 0;
	uint64_t least_age = watch->paid_until > now ? RIPE_AGE : 0;

	array_for_each(listed, &watch->listed) {
		if (!room || spent >= LONGEST_LOOKING)
			break;
		if (!(*listed)->wants_look || (*listed)->changed_at + least_age > now)
			continue;
		before = before ?: clock_ns(CLOCK_THREAD_CPUTIME_ID);
		TRY(look_at(watch, *listed, &room, sink));
		spent = clock_ns(CLOCK_THREAD_CPUTIME_ID) - before;
	}
	pay(watch, now, spent + COST_OF_WAKING);
	return NULL;
}

static void tidy_list(struct watch *watch)
{
	size_t kept = 0;

	array_for_each(listed, &watch->listed) {
		struct watched_thread *thread = *listed;

		thread->is_listed = thread->wants_look && watch->is_on;
		if (thread->is_listed) {
			watch->listed.items[kept++] = thread;
		} else if (thread->has_ended) {
			map_set(&watch->threads, thread->tid, 0);
			free(thread);
		}
	}
	watch->listed.count = kept;
}

void watch_follow(struct watch *watch, uint32_t pid, struct runtime_reader reader)
{
	wait_readers_offer(watch->readers, pid, reader);
}

void watch_deepen(struct watch *watch, uint32_t tid, struct stack_wish wish)
{
	wait_readers_offer_wish(watch->readers, tid, wish);
}

static void accept_wishes(struct watch *watch)
{
	struct stack_wish wish;

	for (uint32_t tid; (tid = wait_readers_accept_wish(watch->readers, &wish));) {
		struct watched_thread *thread = find_thread(watch, tid);

		if (!thread || thread->has_ended)
			continue;
		thread->wish = wish;
		thread->wants_look = true;
		list(watch, thread);
	}
}

/* Its threads that wait already were seen without the interpreter's frames. */
static void look_again(struct watch *watch, uint32_t pid)
{
	bool is_alive = false;

	for (size_t i = 0; i < watch->threads.capacity; i++) {
		const struct map_slot *slot = &watch->threads.slots[i];
		struct watched_thread *thread = slot->value ? find_thread(watch, slot->key) : NULL;

		if (!thread || thread->pid != pid || thread->has_ended)
			continue;
		is_alive = true;
		thread->wants_look = watch->info->wall.has_switches;
		list(watch, thread);
	}
	if (!is_alive)
		wait_readers_leave(watch->readers, pid);
}

struct error *watch_look(struct watch *watch, size_t room, const struct drain_sink *sink)
{
	for (uint32_t pid; (pid = wait_readers_accept(watch->readers));)
		look_again(watch, pid);
	accept_wishes(watch);
	TRY(tell_marks(watch, sink));
	if (watch->is_on && !watch->is_losing)
		TRY(look_at_listed(watch, room, sink));
	tidy_list(watch);
	return NULL;
}

uint64_t watch_interval(const struct watch *watch)
{
	uint64_t now = clock_ns(CLOCK_MONOTONIC);

	if (!watch->info->wall.has_switches)
		return UINT64_MAX;
	if (watch->last_blocked_at + QUIET_SPAN < now && watch->paid_until <= now &&
	    !watch->listed.count)
		return QUIET_INTERVAL;
	return watch->last_blocked_at + BRISK_SPAN > now && watch->paid_until <= now
		       ? watch->period_ns
		       : LONGEST_INTERVAL;
}

void watch_destroy(struct watch *watch)
{
	map_free(&watch->threads, free);
	array_free(&watch->listed);
	array_free(&watch->marks);
	buffer_free(&watch->words.text);
	wait_readers_destroy(watch->readers);
	buffer_free(&watch->stack);
	free(watch);
}
