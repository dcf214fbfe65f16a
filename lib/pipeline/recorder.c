#include "pipeline/recorder.h"

#include <pthread.h>
#include <unistd.h>

#include "accounting.h"
#include "base/clock.h"
#include "base/limits.h"
#include "drainer.h"
#include "feed.h"
#include "live_reads.h"
#include "wall/wall_clock.h"

/* Reading a counter interrupts the CPU that it is on. */
#define TOTALS_INTERVAL NS_PER_S
/* Thousands of threads have as many counters, so it rests this many times the reading too. */
#define TOTALS_REST 2000
/* A recorder that loses records is short of time, so it rests this many times its reading. */
#define REPAIR_REST 4

/* Of the batches after a moment, the third was begun after it, and the fourth settles that one. */
#define BATCHES_TO_CATCH_UP 4

/* What the supervising thread knows. */
struct measurement {
	uint64_t time; /* of the outcome */
	struct capture_outcome outcome;
	struct event_totals totals[LIMIT_EVENTS];
};

struct recorder {
	struct capture *capture;
	const struct capture_info *info;
	struct recorder_sink sink;
	struct recorder_options options;
	struct warnings *warnings;
	struct budget budget;
	struct drainer *drainer;
	struct measurement measured;
	uint64_t next_totals_time;
	pthread_t worker;
	bool is_working;

	/* The worker's, while it runs. */
	struct recording *recording;
	struct search_paths search_paths;
	struct object_store *store;
	struct feed *feed;
	struct live_reads *reads; /* or NULL */
	struct stages *stages;
	struct wall_clock *wall; /* or NULL */
	uint64_t next_repair_time;

	/* Shared, under the lock. */
	pthread_mutex_t lock;
	struct measurement published;
	unsigned batches_until_save; /* 0 if none is asked for */
	struct recorder_progress progress;
	struct error *error;
};

/* Tells runs apart, and is no secret. */
static uint64_t new_run_id(void)
{
	return hash_u64(clock_ns(CLOCK_REALTIME)) ^
	       hash_u64(hash_u64(clock_ns(CLOCK_MONOTONIC)) + (uint64_t)getpid());
}

static void describe_run(struct recorder *recorder)
{
	const struct capture_info *info = recorder->info;
	uint32_t indexes[LIMIT_EVENTS];

	recording_add_run(recorder->recording,
			  &(struct run){.id = new_run_id(),
					.source = RUN_LIVE,
					.command = info->command,
					.kernel_release = info->kernel_release,
					.cpu_name = capture_cpu_name(recorder->capture),
					.arch = info->arch,
					.big_endian = HOST_IS_BIG_ENDIAN,
					.cpus = info->core_types,
					.cpu_count = info->core_type_count,
					.call_graph = recorder->options.sampling->call_graph,
					.stack_copy_size = info->stack_copy_size,
					.reads_past_copy = live_reads_extend_stacks(
						info, recorder->options.sampling),
					.max_stack = recorder->options.max_stack,
					.exit_status = NO_EXIT_STATUS});
	recording_add_events(recorder->recording, info->events, info->event_count, indexes);
	warnings_add_all(&recorder->recording->warnings, recorder->warnings);
}

/* Brings the recording up to date with the measurement, and the progress with the recording. */
static void exchange_status(struct recorder *recorder)
{
	struct run *run = &recorder->recording->runs.items[0];
	const struct capture_outcome *outcome = &recorder->published.outcome;
	struct sink_progress kept = recorder->sink.progress(recorder->sink.stream.context);
	uint64_t lost = 0;

	pthread_mutex_lock(&recorder->lock);
	if (recorder->info->monotonic_clock)
		feed_set_start(recorder->feed, outcome->start_time);
	feed_set_duration(recorder->feed, outcome->duration_ns, recorder->published.time,
			  outcome->is_enabled);
	run->duration_chosen = !outcome->ended_by_target;
	run->user_ns = outcome->user_ns;
	run->system_ns = outcome->system_ns;
	for (uint32_t i = 0; i < recorder->recording->events.count; i++) {
		struct event_totals *totals = &recorder->recording->events.items[i].totals;
		struct event_tally tally = stages_tally(recorder->stages, i);

		*totals = recorder->published.totals[i];
		totals->lost_in_queue = drainer_lost(recorder->drainer, i);
		totals->lost = (recorder->info->counts_lost ? totals->lost : tally.lost) +
			       totals->lost_in_queue;
		totals->throttles = tally.throttles;
		lost += totals->lost;
	}
	recorder->progress = (struct recorder_progress){
		kept.samples, lost, kept.bytes, outcome->duration_ns, .is_full = kept.is_full};
	pthread_mutex_unlock(&recorder->lock);
}

static struct error *add_synthesized(void *stages, struct record *record)
{
	stages_add(stages, record_clone(record));
	return NULL;
}

/* Asks /proc for what an overflowing ring has not told. */
static struct error *repair_gaps(struct recorder *recorder)
{
	struct gaps *gaps = stages_gaps(recorder->stages);
	struct drain_sink sink = {add_synthesized, recorder->stages};

	account_for_gaps(gaps, &recorder->recording->warnings);
	if (!gaps->doubted_pids.count || clock_ns(CLOCK_MONOTONIC) < recorder->next_repair_time)
		return NULL;

	uint64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	array_for_each(pid, &gaps->doubted_pids)
		TRY(capture_synthesize_again(recorder->capture, *pid, &sink));
	gaps->doubted_pids.count = 0;
	recorder->next_repair_time = clock_ns(CLOCK_MONOTONIC) +
				     REPAIR_REST * (clock_ns(CLOCK_THREAD_CPUTIME_ID) - before);
	return NULL;
}

static bool is_time_to_save(struct recorder *recorder)
{
	pthread_mutex_lock(&recorder->lock);
	unsigned left = recorder->batches_until_save;

	recorder->batches_until_save -= left != 0;
	pthread_mutex_unlock(&recorder->lock);
	if (left > 1)
		capture_wake(recorder->capture);
	return left == 1;
}

static struct error *process_batches(struct recorder *recorder, struct record_batch *batch)
{
	TRY(capture_synthesize(recorder->capture,
			       &(struct drain_sink){add_synthesized, recorder->stages}));
	while (!batch->is_last) {
		struct error *error =
			drainer_take(recorder->drainer, stages_footprint(recorder->stages), batch);
		bool saves = is_time_to_save(recorder);

		array_for_each(record, &batch->records)
			stages_add(recorder->stages, *record);
		exchange_status(recorder);
		TRY(error_first(error, stages_settle(recorder->stages, batch->settled, SIZE_MAX)));
		TRY(repair_gaps(recorder));
		if (recorder->wall && recorder->info->monotonic_clock)
			TRY(wall_clock_tick(recorder->wall, batch->settled_at, saves));
		TRY(feed_tick(recorder->feed, batch->settled_at, saves));
	}
	return NULL;
}

static void *work(void *context)
{
	struct recorder *recorder = context;
	struct record_batch batch = {0};
	struct error *error = process_batches(recorder, &batch);

	drainer_leave(recorder->drainer);
	array_free(&batch.records);
	exchange_status(recorder);
	pthread_mutex_lock(&recorder->lock);
	recorder->error = error;
	pthread_mutex_unlock(&recorder->lock);
	return NULL;
}

struct error *recorder_create(struct capture *capture, struct recorder_sink sink,
			      const struct recorder_options *options, struct warnings *warnings,
			      struct recorder **recorder)
{
	AUTO(recorder) *created = NEW(struct recorder);
	const struct capture_info *info = capture_info(capture);
	struct feed_options feeding = {.native_only = options->native_only,
				       .reads_arguments = options->reads_arguments,
				       .sink = sink,
				       .budget = &created->budget};

	pthread_mutex_init(&created->lock, NULL);
	created->capture = capture;
	created->info = info;
	created->sink = sink;
	created->options = *options;
	created->warnings = warnings;
	created->recording = recording_create();
	created->recording->redacts = options->sampling->redacts;
	created->store = object_store_create(created->recording, &created->search_paths);
	describe_run(created);
	budget_start(&created->budget, info,
		     options->sampling->ring_bytes || options->sampling->ring_pages);
	if (info->monotonic_clock)
		feeding.clock_offset = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_MONOTONIC);
	created->reads = feeding.reads = live_reads_create(capture, options->sampling);
	created->feed = feed_create(created->recording, created->store, &feeding);
	created->stages = feed_stages(created->feed);
	if (info->wall.is_on)
		created->wall = stages_add_wall_clock(created->stages, info);
	TRY(sink.open(sink.stream.context, created->recording, created->store));
	TRY(drainer_create(capture, &created->budget, &created->drainer));
	*recorder = TAKE(created);
	return NULL;
}

static struct error *publish_measurement(struct recorder *recorder, bool with_totals)
{
	if (with_totals) {
		uint64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		TRY(capture_read_totals(recorder->capture, recorder->measured.totals));

		uint64_t cost = clock_ns(CLOCK_THREAD_CPUTIME_ID) - before;

		recorder->next_totals_time =
			clock_ns(CLOCK_MONOTONIC) + MAX(TOTALS_INTERVAL, TOTALS_REST * cost);
	}
	recorder->measured.time = clock_ns(CLOCK_MONOTONIC);
	recorder->measured.outcome = capture_outcome(recorder->capture);
	pthread_mutex_lock(&recorder->lock);
	recorder->published = recorder->measured;
	pthread_mutex_unlock(&recorder->lock);
	return NULL;
}

struct error *recorder_start(struct recorder *recorder)
{
	TRY(recorder->sink.start(recorder->sink.stream.context));
	TRY(publish_measurement(recorder, false));

	int code = pthread_create(&recorder->worker, NULL, work, recorder);

	recorder->is_working = !code;
	return code ? error_errno(code, "cannot start a thread (see `ulimit -u` and `ulimit -v`)")
		    : NULL;
}

static struct error *collect(struct recorder *recorder, struct recorder_progress *progress)
{
	pthread_mutex_lock(&recorder->lock);
	struct error *error = TAKE(recorder->error);

	*progress = recorder->progress;
	pthread_mutex_unlock(&recorder->lock);
	return error;
}

struct error *recorder_poll(struct recorder *recorder, struct recorder_progress *progress)
{
	TRY(publish_measurement(recorder,
				recorder->options.is_in_parts ||
					clock_ns(CLOCK_MONOTONIC) >= recorder->next_totals_time));
	return collect(recorder, progress);
}

struct error *recorder_save(struct recorder *recorder)
{
	TRY(publish_measurement(recorder, true));
	pthread_mutex_lock(&recorder->lock);
	recorder->batches_until_save = BATCHES_TO_CATCH_UP;
	pthread_mutex_unlock(&recorder->lock);
	capture_wake(recorder->capture);
	return NULL;
}

static void stop_threads(struct recorder *recorder)
{
	if (recorder->drainer)
		drainer_stop(recorder->drainer);
	if (recorder->is_working)
		pthread_join(recorder->worker, NULL);
	recorder->is_working = false;
}

static const char *find_uncounted(const struct recorder *recorder)
{
	for (size_t i = 0; i < recorder->info->event_count; i++) {
		const struct event_totals *totals = &recorder->measured.totals[i];

		if (!recorder->measured.outcome.start_time ||
		    (totals->enabled_ns && !totals->running_ns))
			return recorder->info->events[i].name;
	}
	return NULL;
}

struct error *recorder_finish(struct recorder *recorder, struct recorder_progress *progress)
{
	struct recording *recording = recorder->recording;

	stop_threads(recorder);
	TRY(collect(recorder, progress));
	TRY(publish_measurement(recorder, true));
	exchange_status(recorder);
	if (recorder->info->workload_pid && !recorder->measured.outcome.ended_command)
		recording->runs.items[0].exit_status = recorder->measured.outcome.exit_status;
	warnings_add_all(&recording->warnings, recorder->warnings);
	if (recorder->progress.lost && drainer_has_starved(recorder->drainer))
		WARN(&recording->warnings, recorder_starved);
	account_for_run(&(struct account){.recording = recording,
					  .stages = recorder->stages,
					  .info = recorder->info,
					  .outcome = recorder->measured.outcome,
					  .wants_data_addresses =
						  recorder->options.sampling->data_addresses,
					  .was_cut_short = recorder->progress.is_full});
	if (recorder->wall)
		wall_clock_account(recorder->wall);
	if (recorder->reads)
		live_reads_account(recorder->reads, &recording->warnings);
	TRY(feed_finish(recorder->feed));
	warnings_add_all(recorder->warnings, &recording->warnings);
	exchange_status(recorder);
	recorder->progress.uncounted = find_uncounted(recorder);
	return collect(recorder, progress);
}

void recorder_destroy(struct recorder *recorder)
{
	stop_threads(recorder);
	if (recorder->drainer)
		drainer_destroy(recorder->drainer);
	if (recorder->reads)
		live_reads_destroy(recorder->reads);
	feed_destroy(recorder->feed);
	budget_end(&recorder->budget);
	object_store_destroy(recorder->store);
	recording_destroy(recorder->recording);
	error_free(recorder->error);
	pthread_mutex_destroy(&recorder->lock);
	free(recorder);
}
