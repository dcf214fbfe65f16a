#include "pipeline/recorder.h"

#include <errno.h>
#include <pthread.h>

#include "accounting.h"
#include "archiver.h"
#include "base/clock.h"
#include "base/limits.h"
#include "drainer.h"

/* Reading a counter interrupts the CPU that it is on. */
#define TOTALS_INTERVAL NS_PER_S
/* A recorder that loses records is short of time, so it rests this many times its reading. */
#define REPAIR_REST 4

/* What the supervising thread knows. */
struct measurement {
	struct capture_outcome outcome;
	struct event_totals totals[LIMIT_EVENTS];
};

struct recorder {
	struct capture *capture;
	const struct capture_info *info;
	struct recording_file *file;
	struct recorder_options options;
	struct warnings *warnings;
	struct drainer *drainer;
	struct measurement measured;
	uint64_t totals_time;
	pthread_t worker;
	bool is_working;

	/* The worker's, while it runs. */
	struct recording *recording;
	struct search_paths search_paths;
	struct object_store *store;
	struct namer *namer;
	struct resolver *resolver;
	struct archiver *archiver;
	uint64_t clock_offset, next_repair_time;

	/* Shared, under the lock. */
	pthread_mutex_t lock;
	struct measurement published;
	struct recorder_progress progress;
	struct error *error;
};

static struct error *explain_write(const struct recorder *recorder, struct error *error)
{
	const char *remedy = "";

	if (!error)
		return NULL;
	if (error->code == ENOSPC || error->code == EDQUOT)
		remedy = "; free some space, or use -o or --max-size";
	else if (error->code == EFBIG)
		remedy = "; raise `ulimit -f`, or use --max-size";
	else if (error->code == EPIPE)
		remedy = "; its reader has gone away";
	return error_first(error_new("cannot write to %s: %s%s",
				     recording_file_name(recorder->file), error->message, remedy),
			   error);
}

static void describe_run(struct recorder *recorder)
{
	const struct capture_info *info = recorder->info;
	uint32_t indexes[LIMIT_EVENTS];

	recording_add_run(recorder->recording,
			  &(struct run){.command = info->command,
					.kernel_release = info->kernel_release,
					.cpu_name = capture_cpu_name(recorder->capture),
					.arch = info->arch,
					.big_endian = HOST_IS_BIG_ENDIAN,
					.call_graph = recorder->options.sampling->call_graph,
					.stack_copy_size = info->stack_copy_size,
					.max_stack = recorder->options.max_stack,
					.exit_status = NO_EXIT_STATUS});
	recording_add_events(recorder->recording, info->events, info->event_count, indexes);
	for (size_t i = 0; i < info->core_type_count; i++)
		recording_add_core_type(recorder->recording, info->core_types[i].cpu,
					info->core_types[i].name);
	warnings_add_all(&recorder->recording->warnings, recorder->warnings);
}

static void set_start_time(struct recorder *recorder, uint64_t time)
{
	struct run *run = &recorder->recording->runs.items[0];

	if (run->start_time || !time)
		return;
	run->start_time = time;
	run->wall_time =
		recorder->clock_offset ? time + recorder->clock_offset : clock_ns(CLOCK_REALTIME);
}

static struct error *archive_sample(void *context, const struct sample *sample,
				    const struct deferred_stack *deferred)
{
	struct recorder *recorder = context;

	set_start_time(recorder, sample->time);
	return explain_write(recorder, archiver_add(recorder->archiver, sample, deferred));
}

/* Brings the recording up to date with the measurement, and the progress with the recording. */
static void exchange_status(struct recorder *recorder)
{
	struct run *run = &recorder->recording->runs.items[0];
	const struct capture_outcome *outcome = &recorder->published.outcome;
	struct archived archived = archiver_progress(recorder->archiver);
	uint64_t lost = 0;

	pthread_mutex_lock(&recorder->lock);
	if (recorder->info->monotonic_clock)
		set_start_time(recorder, outcome->start_time);
	run->duration_ns = outcome->duration_ns;
	run->user_ns = outcome->user_ns;
	run->system_ns = outcome->system_ns;
	for (uint32_t i = 0; i < recorder->recording->events.count; i++) {
		struct event_totals *totals = &recorder->recording->events.items[i].totals;
		struct event_tally tally = resolver_tally(recorder->resolver, i);

		*totals = recorder->published.totals[i];
		totals->lost = (recorder->info->counts_lost ? totals->lost : tally.lost) +
			       drainer_lost(recorder->drainer, i);
		totals->throttles = tally.throttles;
		lost += totals->lost;
	}
	recorder->progress =
		(struct recorder_progress){archived.samples, lost, archived.bytes, run->duration_ns,
					   .is_full = archived.is_full};
	pthread_mutex_unlock(&recorder->lock);
}

static struct error *add_synthesized(void *resolver, struct record *record)
{
	resolver_add(resolver, record_clone(record));
	return NULL;
}

/* Asks /proc for what an overflowing ring has not told. */
static struct error *repair_gaps(struct recorder *recorder)
{
	struct gaps *gaps = resolver_gaps(recorder->resolver);
	struct drain_sink sink = {add_synthesized, recorder->resolver};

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

static struct error *process_batches(struct recorder *recorder, struct record_batch *batch)
{
	TRY(capture_synthesize(recorder->capture,
			       &(struct drain_sink){add_synthesized, recorder->resolver}));
	while (!batch->is_last) {
		struct error *error = drainer_take(recorder->drainer,
						   resolver_footprint(recorder->resolver), batch);

		array_for_each(record, &batch->records)
			resolver_add(recorder->resolver, *record);
		exchange_status(recorder);
		TRY(error_first(error,
				resolver_settle(recorder->resolver, batch->settled, SIZE_MAX)));
		TRY(repair_gaps(recorder));
		TRY(explain_write(recorder, archiver_tick(recorder->archiver)));
	}
	return NULL;
}

static void *work(void *context)
{
	struct recorder *recorder = context;
	struct record_batch batch = {0};
	struct error *error = process_batches(recorder, &batch);

	array_free(&batch.records);
	pthread_mutex_lock(&recorder->lock);
	recorder->error = error;
	pthread_mutex_unlock(&recorder->lock);
	return NULL;
}

struct error *recorder_create(struct capture *capture, struct recording_file *file,
			      const struct recorder_options *options, struct warnings *warnings,
			      struct recorder **recorder)
{
	AUTO(recorder) *created = NEW(struct recorder);
	int fd = -1;

	pthread_mutex_init(&created->lock, NULL);
	created->capture = capture;
	created->info = capture_info(capture);
	created->file = file;
	created->options = *options;
	created->warnings = warnings;
	created->recording = recording_create();
	created->store = object_store_create(created->recording, &created->search_paths);
	created->namer = namer_create(created->recording, created->store);
	if (created->info->monotonic_clock)
		created->clock_offset = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_MONOTONIC);
	describe_run(created);
	created->resolver = resolver_create(
		created->recording, created->store,
		&(struct resolver_options){.namer = created->namer,
					   .clock_offset = created->clock_offset,
					   .defers_unwinding = options->sampling->call_graph ==
							       CALL_GRAPH_DWARF,
					   .sink = {archive_sample, created}});
	TRY(recording_file_create(file, &fd));
	TRY(explain_write(created, archiver_create(fd, created->recording, created->namer,
						   options->max_size, &created->archiver)));
	TRY(drainer_create(capture, &created->drainer));
	*recorder = TAKE(created);
	return NULL;
}

static struct error *publish_measurement(struct recorder *recorder, bool with_totals)
{
	if (with_totals) {
		TRY(capture_read_totals(recorder->capture, recorder->measured.totals));
		recorder->totals_time = clock_ns(CLOCK_MONOTONIC);
	}
	recorder->measured.outcome = capture_outcome(recorder->capture);
	pthread_mutex_lock(&recorder->lock);
	recorder->published = recorder->measured;
	pthread_mutex_unlock(&recorder->lock);
	return NULL;
}

struct error *recorder_start(struct recorder *recorder)
{
	TRY(recording_file_publish(recorder->file));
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
	TRY(publish_measurement(recorder, clock_ns(CLOCK_MONOTONIC) - recorder->totals_time >=
						  TOTALS_INTERVAL));
	return collect(recorder, progress);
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
	if (recorder->info->workload_pid)
		recording->runs.items[0].exit_status = recorder->measured.outcome.exit_status;
	warnings_add_all(&recording->warnings, recorder->warnings);
	account_for_run(&(struct account){.recording = recording,
					  .resolver = recorder->resolver,
					  .info = recorder->info,
					  .outcome = recorder->measured.outcome,
					  .wants_data_addresses =
						  recorder->options.sampling->data_addresses,
					  .was_cut_short = recorder->progress.is_full});
	TRY(explain_write(recorder, archiver_finish(recorder->archiver)));
	TRY(explain_write(recorder, recording_file_finish(recorder->file)));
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
	if (recorder->archiver)
		archiver_destroy(recorder->archiver);
	resolver_destroy(recorder->resolver);
	namer_destroy(recorder->namer);
	object_store_destroy(recorder->store);
	recording_destroy(recorder->recording);
	error_free(recorder->error);
	pthread_mutex_destroy(&recorder->lock);
	free(recorder);
}
