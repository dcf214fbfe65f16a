#include "wall_clock.h"

#include "base/clock.h"
#include "base/procfs.h"
#include "capture/live_thread.h"

#define TICK_INTERVAL (400 * NS_PER_MS)
/* A wait is kept back for this long, in case it is still to be looked at. */
#define PATIENCE (2 * NS_PER_S)
#define NOTABLE_UNSEEN_NS (20 * NS_PER_MS)

struct wall_clock {
	struct lives lives;
	const struct capture_info *info;
	struct stack_source source;
	bool is_on;
	uint64_t last_tick, loss_began, lost_ns, refusals;
};

#define for_each_life(life, wall)                                                                  \
	for (size_t i_ = 0; i_ < (wall)->lives.by_tid.capacity; i_++)                              \
		for (struct life * (life) = life_in_slot(wall, i_); (life); (life) = NULL)

static struct life *life_in_slot(const struct wall_clock *wall, size_t index)
{
	const struct map_slot *slot = &wall->lives.by_tid.slots[index];

	return slot->value ? lives_find(&wall->lives, slot->key) : NULL;
}

struct wall_clock *wall_clock_create(struct recording *recording, struct machine *machine,
				     const struct capture_info *info, struct stack_source source,
				     struct sample_sink sink)
{
	struct wall_clock *wall = NEW(struct wall_clock);

	wall->lives = (struct lives){recording, machine, sink, .period_ns = info->wall.period_ns};
	wall->info = info;
	wall->source = source;
	return wall;
}

static struct error *end_life(struct wall_clock *wall, struct life *life, uint64_t time)
{
	struct error *error = life_advance(&wall->lives, life, time, false)
				      ?: life_tell_unsampled(&wall->lives, life, true);

	map_set(&wall->lives.by_tid, life->tid, 0);
	life_destroy(life);
	return error;
}

/* Of one process, or with a `pid` of 0 of all. */
static struct error *end_lives(struct wall_clock *wall, uint32_t pid, uint64_t time)
{
	AUTO_ARRAY struct id_list tids = {0};

	for_each_life(life, wall)
		if (!pid || life->pid == pid)
			array_push(&tids, life->tid);
	array_for_each(tid, &tids)
		TRY(end_life(wall, lives_find(&wall->lives, *tid), time));
	return NULL;
}

/* Without switches, a thread counts as blocked but for its samples. */
static struct life *begin_life(struct wall_clock *wall, const struct record *record,
			       enum thread_state state)
{
	struct life *life = NEW(struct life);

	*life = (struct life){.pid = record->pid,
			      .tid = record->tid,
			      .cpu = record->cpu,
			      .state = wall->info->wall.has_switches ? state : STATE_BLOCKED,
			      .was_looked_at = !wall->info->wall.has_switches,
			      .since = record->time,
			      .off_cpu_since = record->time};
	map_set_pointer(&wall->lives.by_tid, life->tid, life);
	return life;
}

static struct error *change_state(struct wall_clock *wall, struct life *life, uint64_t time,
				  enum thread_state state)
{
	TRY(life_advance(&wall->lives, life, time, false));
	life->state = state;
	life->is_unsure = false;
	return NULL;
}

/* For a record that only a thread on a CPU can cause. */
static struct error *see_running(struct wall_clock *wall, struct life *life, uint64_t time)
{
	bool was_waiting = life->state != STATE_RUNNING;

	if (!wall->info->wall.has_switches)
		return NULL;
	/* Its switch onto the CPU is missing, so where the wait ended is not known. */
	if (was_waiting)
		life_clear_wait(life);
	if (life->is_unsure)
		life->state = STATE_RUNNING;
	return change_state(wall, life, time, STATE_RUNNING);
}

static struct error *note_switch(struct wall_clock *wall, struct life *life,
				 const struct record *record)
{
	if (record->switched.is_out) {
		TRY(see_running(wall, life, record->time));
		life->state = record->switched.is_runnable ? STATE_RUNNABLE : STATE_BLOCKED;
		life->off_cpu_since = record->time;
	} else {
		if (life->is_unsure && life->state == STATE_RUNNING)
			life->state = STATE_RUNNABLE;
		TRY(change_state(wall, life, record->time, STATE_RUNNING));
		life_clear_wait(life);
	}
	life->cpu = record->cpu;
	return NULL;
}

static struct error *note_look(struct wall_clock *wall, struct life *life,
			       const struct record *record)
{
	const struct raw_look *look = &record->look;
	bool is_off_cpu = life->is_unsure || life->state != STATE_RUNNING;

	wall->refusals += look->sighting == SIGHTING_REFUSED;
	/* Otherwise the record of its end is on its way. */
	if (look->sighting == SIGHTED_GONE)
		return life->is_unsure ? end_life(wall, life, life->since) : NULL;
	if (!is_off_cpu || !look_is_proved(look, life->off_cpu_since))
		return NULL;
	if (look->sighting == SIGHTED_AWAKE && life->is_unsure)
		life->state = STATE_RUNNING;
	else if (look->sighting == SIGHTED_AWAKE)
		return life->state == STATE_BLOCKED
			       ? change_state(wall, life, look->began, STATE_RUNNABLE)
			       : NULL;
	else
		wait_take_look(&wall->lives, life, &wall->source, record);
	life->is_unsure &= look->sighting != SIGHTED_BLOCKED;
	return NULL;
}

static struct error *note_waking(struct wall_clock *wall, const struct record *record)
{
	struct life *life = lives_find(&wall->lives, record->waking.woken_tid);

	if (!life || life->state != STATE_BLOCKED)
		return NULL;
	life->waker_pid = record->pid;
	life->waker_tid = record->waking.is_by_thread ? record->tid : 0;
	return change_state(wall, life, record->time, STATE_RUNNABLE);
}

/* At either end of a span without switches. After it, nothing is known of any thread. */
static struct error *note_loss(struct wall_clock *wall, uint64_t time, bool begins)
{
	if (begins == wall->lives.are_switches_lost)
		return NULL;
	for_each_life(life, wall) {
		TRY(life_advance(&wall->lives, life, time, false));
		if (begins)
			continue;
		life_clear_wait(life);
		life->state = STATE_BLOCKED;
		life->is_unsure = true;
		life->off_cpu_since = time;
	}
	wall->lives.are_switches_lost = begins;
	wall->lost_ns += begins ? 0 : time - MIN(time, wall->loss_began);
	wall->loss_began = MAX(time, wall->loss_began);
	return NULL;
}

static struct error *note_mark(struct wall_clock *wall, const struct record *record)
{
	switch (record->mark) {
	case MARK_BEGUN:
		wall->is_on = true;
		wall->loss_began = record->time;
		return NULL;
	case MARK_THREAD_IS_THERE:
		if (!lives_find(&wall->lives, record->tid))
			begin_life(wall, record, STATE_BLOCKED)->is_unsure = true;
		return NULL;
	case MARK_ENDED:
		wall->is_on = false;
		TRY(end_lives(wall, 0, record->time));
		return note_loss(wall, record->time, false);
	default:
		return wall->is_on ? note_loss(wall, record->time, record->mark == MARK_LOSS_BEGUN)
				   : NULL;
	}
}

static struct error *note_fork(struct wall_clock *wall, struct life *namesake,
			       const struct record *record)
{
	if (namesake && namesake->is_unsure)
		TRY(end_life(wall, namesake, record->time));
	if (wall->info->wall.follows_children && !lives_find(&wall->lives, record->tid) &&
	    lives_find(&wall->lives, record->fork.parent_tid))
		begin_life(wall, record, STATE_RUNNABLE);
	return NULL;
}

/* What has run so far is told under the old name. */
static struct error *note_exec(struct wall_clock *wall, struct life *life,
			       const struct record *record)
{
	if (life)
		return see_running(wall, life, record->time)
			       ?: life_tell_unsampled(&wall->lives, life, true);

	size_t count = wall->lives.by_tid.count;

	/* A thread that calls exec goes on under the tid of the first, which has ended. */
	TRY(end_lives(wall, record->pid, record->time));
	if (wall->lives.by_tid.count < count || record->pid == wall->info->workload_pid)
		begin_life(wall, record, STATE_RUNNING);
	return NULL;
}

static struct error *note_sample(struct wall_clock *wall, struct life *life,
				 const struct record *record)
{
	uint64_t time = record->time;

	if (wall->info->wall.has_switches)
		return see_running(wall, life, time);
	TRY(change_state(wall, life, time - MIN(time, record->sample.period), STATE_RUNNING));
	return change_state(wall, life, time, STATE_BLOCKED);
}

struct error *wall_clock_note(struct wall_clock *wall, const struct record *record)
{
	struct life *life = lives_find(&wall->lives, record->tid);

	if (record->type == RECORD_WATCH)
		return note_mark(wall, record);
	if (!wall->is_on)
		return NULL;
	switch (record->type) {
	case RECORD_SAMPLE:
		return life && !record->event ? note_sample(wall, life, record) : NULL;
	case RECORD_FORK:
		return note_fork(wall, life, record);
	case RECORD_COMM:
		return record->comm.is_exec ? note_exec(wall, life, record) : NULL;
	case RECORD_EXIT:
		if (!life)
			return NULL;
		TRY(see_running(wall, life, record->time));
		return end_life(wall, life, record->time);
	case RECORD_SWITCH:
		return note_switch(wall, life ?: begin_life(wall, record, STATE_RUNNING), record);
	case RECORD_DEPARTURE:
		life = life ?: begin_life(wall, record, STATE_RUNNING);
		TRY(see_running(wall, life, record->time));
		wait_take_departure(&wall->lives, life, &wall->source, record);
		return NULL;
	case RECORD_LOOK:
		return life && !wall->lives.are_switches_lost ? note_look(wall, life, record)
							      : NULL;
	case RECORD_WAKING:
		return note_waking(wall, record);
	default:
		return NULL;
	}
}

struct error *wall_clock_take(struct wall_clock *wall, const struct record *record,
			      const struct sample *sample)
{
	struct life *life = lives_find(&wall->lives, record->tid);

	return life ? life_take_sample(&wall->lives, life, sample) : NULL;
}

struct error *wall_clock_tick(struct wall_clock *wall, uint64_t time, bool is_urgent)
{
	if ((!is_urgent && time < wall->last_tick + TICK_INTERVAL) ||
	    !wall->lives.recording->runs.items[0].start_time)
		return NULL;
	wall->last_tick = time;
	map_free(&wall->lives.stranger_names, free);
	for_each_life(life, wall) {
		bool awaits_look = life->state == STATE_BLOCKED && !life->was_looked_at;

		if (awaits_look &&
		    life->off_cpu_since + (is_urgent ? TICK_INTERVAL : PATIENCE) > time)
			continue;
		/* Nothing may come between the pieces of a wait. */
		if (life->state == STATE_RUNNING)
			TRY(life_advance(&wall->lives, life, time, true));
		TRY(life_tell_unsampled(&wall->lives, life, false));
		TRY(life_advance(&wall->lives, life, time, true));
	}
	return NULL;
}

void wall_clock_account(const struct wall_clock *wall)
{
	const struct lives *lives = &wall->lives;
	struct warnings *warnings = &lives->recording->warnings;

	if (wall->refusals)
		WARN(warnings, waits_unreadable, FIGURE(waits, wall->refusals),
		     FIGURE(yama, (uint64_t)MAX(kernel_setting("yama/ptrace_scope", 0), 0)));
	if (wall->lost_ns)
		WARN(warnings, switches_lost, FIGURE(span, wall->lost_ns));
	if (lives->unseen_ns >= MAX(NOTABLE_UNSEEN_NS, lives->running_ns / 20))
		WARN(warnings, waits_too_short, FIGURE(waits, lives->unseen_waits),
		     FIGURE(unseen, lives->unseen_ns));
}

void wall_clock_mark_modules(const struct wall_clock *wall, bool *keep)
{
	for_each_life(life, wall)
		array_for_each(frame, &life->stack.frames)
			keep[frame->module] = true;
}

void wall_clock_forget_stacks(struct wall_clock *wall)
{
	for_each_life(life, wall)
		life->stack.id = 0;
}

void wall_clock_destroy(struct wall_clock *wall)
{
	map_free(&wall->lives.by_tid, life_destroy);
	map_free(&wall->lives.stranger_names, free);
	socket_names_free(&wall->lives.sockets);
	free(wall);
}
