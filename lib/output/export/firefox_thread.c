#include "firefox_thread.h"

#include <inttypes.h>

#include "base/clock.h"

#define PHASE_INTERVAL 1
#define NS_DECIMALS 6

/* Shorter waits are only samples. */
#define SHORTEST_MARKER NS_PER_MS

struct firefox_sample {
	uint64_t time, weight; /* the time is an offset in its run */
	uint32_t stack;
	const struct sample *of;
};

struct firefox_samples {
	struct firefox_sample *items;
	size_t count, capacity;
};

static void put_ms(struct json *json, const char *key, uint64_t ns)
{
	json_number(json, key, (double)ns / NS_PER_MS, NS_DECIMALS);
}

static int compare_times(const void *left, const void *right)
{
	const struct firefox_sample *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->of, b->of);
}

static void add_sample(const struct firefox_export *export, struct firefox_sample whole,
		       struct firefox_samples *samples)
{
	while (whole.of->state > STATE_RUNNING && whole.weight > export->longest_piece) {
		array_push(samples, (struct firefox_sample){whole.time, export->longest_piece,
							    whole.stack, whole.of});
		whole.time += export->longest_piece;
		whole.weight -= export->longest_piece;
	}
	array_push(samples, whole);
}

/* What the viewer draws as the height of a track: the CPU time since the sample before. */
static uint64_t cpu_before(const struct firefox_export *export,
			   const struct firefox_samples *samples, size_t index)
{
	const struct firefox_sample *sample = &samples->items[index];

	if (!index)
		return 0;

	const struct firefox_sample *last = sample - 1;
	const struct firefox_sample *counted = export->event->has_states ? last : sample;

	return counted->of->state > STATE_RUNNING ? 0
						  : MIN(counted->weight, sample->time - last->time);
}

static void write_samples(struct json *json, const struct firefox_export *export,
			  const struct firefox_samples *samples)
{
	const struct firefox_sample *all = samples->items;
	size_t count = samples->count;

	firefox_begin_table(json, "samples", count);
	FIREFOX_COLUMN(json, "stack", count, json_unsigned(json, NULL, all[i].stack));
	FIREFOX_COLUMN(json, "time", count, put_ms(json, NULL, all[i].time));
	json_string(json, "weightType", export->event->counts_ns ? "tracing-ms" : "samples");
	if (export->event->counts_ns) {
		FIREFOX_COLUMN(json, "weight", count, put_ms(json, NULL, all[i].weight));
		FIREFOX_COLUMN(json, "threadCPUDelta", count,
			       json_unsigned(json, NULL, cpu_before(export, samples, i)));
	} else {
		FIREFOX_COLUMN(json, "weight", count, json_unsigned(json, NULL, all[i].weight));
	}
	json_end_object(json);
}

static void put_wait(struct json *json, struct recording *recording,
		     const struct firefox_sample *wait)
{
	const char *what = recording_wait_label(recording, wait->of->wait);
	const char *waker =
		recording_thread_label(recording, recording_wait(recording, wait->of->wait)->waker);

	json_begin_object(json, NULL);
	json_string(json, "type", FIREFOX_WAIT_MARKER);
	json_string(json, "wait", what ?: wait->of->state == STATE_BLOCKED ? "[unknown]" : "a CPU");
	if (waker)
		json_string(json, "waker", waker);
	json_begin_object(json, "cause");
	put_ms(json, "time", wait->time);
	json_unsigned(json, "stack", wait->stack);
	json_end_object(json);
	json_end_object(json);
}

static void write_markers(struct json *json, const struct firefox_export *export,
			  struct firefox_tables *tables, const struct firefox_samples *waits)
{
	const struct firefox_sample *all = waits->items;
	size_t count = waits->count;

	firefox_begin_table(json, "markers", count);
	FIREFOX_COLUMN(
		json, "name", count,
		json_unsigned(json, NULL,
			      firefox_add_string(tables, thread_state_name(all[i].of->state))));
	FIREFOX_COLUMN(json, "category", count,
		       json_unsigned(json, NULL,
				     all[i].of->state == STATE_BLOCKED ? CATEGORY_BLOCKED
								       : CATEGORY_RUNNABLE));
	FIREFOX_COLUMN(json, "startTime", count, put_ms(json, NULL, all[i].time));
	FIREFOX_COLUMN(json, "endTime", count, put_ms(json, NULL, all[i].time + all[i].weight));
	FIREFOX_COLUMN(json, "data", count, put_wait(json, export->profile->recording, &all[i]));
	firefox_put_constant(json, "phase", count, PHASE_INTERVAL);
	json_end_object(json);
}

static void write_identity(struct json *json, const struct firefox_thread *thread,
			   const char *process_name)
{
	/* The viewer needs ids that differ, and two runs can have the same. */
	AUTO_FREE char *run = thread->run ? must_asprintf(".%" PRIu32, thread->run) : NULL;
	AUTO_FREE char *pid = must_asprintf("%" PRId32 "%s", (int32_t)thread->pid, run ?: "");
	AUTO_FREE char *tid = must_asprintf("%" PRId32 "%s", (int32_t)thread->tid, run ?: "");

	json_string(json, "name", thread->name);
	json_string(json, "processName", process_name);
	json_string(json, "processType", "default");
	json_bool(json, "isMainThread", thread->pid == thread->tid);
	json_string(json, "pid", pid);
	json_string(json, "tid", tid);
	json_unsigned(json, "processStartupTime", 0);
	json_null(json, "processShutdownTime");
	json_unsigned(json, "registerTime", 0);
	json_null(json, "unregisterTime");
	json_begin_array(json, "pausedRanges");
	json_end_array(json);
}

void firefox_write_thread(struct json *json, const struct firefox_export *export,
			  const struct firefox_thread *thread, const char *process_name)
{
	AUTO(firefox_tables) *tables = firefox_tables_create(export->profile);
	AUTO_ARRAY struct firefox_samples samples = {0};
	AUTO_ARRAY struct firefox_samples waits = {0};
	uint64_t run_start = profile_run_start(export->profile, thread->run);

	array_for_each(sample, &thread->samples) {
		uint64_t start = sample_start(*sample);
		struct firefox_sample whole = {start - MIN(start, run_start), (*sample)->period,
					       firefox_add_stack(tables, *sample), *sample};

		add_sample(export, whole, &samples);
		if ((*sample)->state > STATE_RUNNING && whole.weight >= SHORTEST_MARKER)
			array_push(&waits, whole);
	}
	array_sort(&samples, compare_times);
	json_begin_object(json, NULL);
	write_identity(json, thread, process_name);
	write_samples(json, export, &samples);
	write_markers(json, export, tables, &waits);
	firefox_write_tables(json, tables);
	json_end_object(json);
}
