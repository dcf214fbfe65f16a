#include "feed.h"

#include "accounting.h"
#include "base/clock.h"
#include "forgetting.h"
#include "pipeline/hosts.h"

#define FLUSH_INTERVAL (400 * NS_PER_MS)
/* There can be one for each file or process, and the sink has had the older ones. */
#define WARNINGS_OF_A_KIND 8

struct feed {
	struct recording *recording;
	struct object_store *store;
	struct recorder_sink sink;
	void *context; /* the sink's */
	struct namer *namer;
	struct host *host;
	struct stages *stages;
	struct forgetter forgetter;
	uint64_t clock_offset, last_flush_time;
	uint64_t time; /* how far the stream has come, on the samples' clock */
	uint64_t skew; /* that clock less the monotonic one, on kernels where they differ */
	bool has_news;
	uint64_t measured_duration, growing_since; /* the latter is 0 while the events are off */
};

void feed_set_start(struct feed *feed, uint64_t time)
{
	struct run *run = &feed->recording->runs.items[0];

	if (run->start_time || !time)
		return;
	run->start_time = time;
	run->wall_time = feed->clock_offset ? time + feed->clock_offset : clock_ns(CLOCK_REALTIME);
}

static void name_locations(struct feed *feed, enum naming_round round)
{
	namer_run(feed->namer, round, (struct naming_sink){feed->sink.named, feed->context});
}

void feed_set_duration(struct feed *feed, uint64_t duration_ns, uint64_t time, bool is_growing)
{
	feed->measured_duration = duration_ns;
	feed->growing_since = is_growing ? time : 0;
	if (!is_growing)
		feed->recording->runs.items[0].duration_ns = duration_ns;
}

/* A part of a run lasts as long as its samples do, whenever the duration was last measured. */
static void update_duration(struct feed *feed)
{
	struct run *run = &feed->recording->runs.items[0];
	int64_t since = feed->clock_offset ? (int64_t)(feed->time - feed->growing_since) : 0;

	if (feed->growing_since)
		run->duration_ns =
			MAX((int64_t)feed->measured_duration + since, (int64_t)run->duration_ns);
}

static size_t sink_memory(const struct feed *feed)
{
	return feed->sink.progress(feed->context).memory;
}

static struct error *forget_if_due(struct feed *feed)
{
	enum forgetting wanted = forgetter_decide(&feed->forgetter, feed->time, sink_memory(feed));
	const bool *keep = feed->forgetter.keep;

	if (wanted == FORGET_NOTHING)
		return NULL;
	if (wanted == FORGET_ALL)
		warnings_keep_latest(&feed->recording->warnings, WARNINGS_OF_A_KIND);
	if (feed->sink.takes_late_names) {
		name_locations(feed, NAME_ALL);
		TRY(feed->sink.flush(feed->context, feed->time));
	}
	TRY(feed->sink.forget(feed->context, feed->time));
	if (wanted == FORGET_STACKS) {
		recording_forget_stacks(feed->recording);
		stages_forget_stacks(feed->stages);
		return NULL;
	}
	namer_forget(feed->namer, keep);
	object_store_forget(feed->store, keep);
	recording_forget(feed->recording, keep);
	stages_forget(feed->stages, keep);
	forgetter_note_done(&feed->forgetter, sink_memory(feed));
	return NULL;
}

static struct error *flush(struct feed *feed, bool saves)
{
	feed->last_flush_time = feed->time;
	update_duration(feed);
	name_locations(feed, feed->sink.takes_late_names ? NAME_WHAT_IS_QUICK : NAME_ALL);
	TRY(feed->sink.flush(feed->context, feed->time));
	if (saves && feed->sink.save)
		TRY(feed->sink.save(feed->context, feed->time));
	return forget_if_due(feed);
}

/* Also in the middle of a backlog, which can be seconds long. */
static struct error *move_on(struct feed *feed, uint64_t time, bool saves)
{
	feed->time = MAX(feed->time, time);
	feed->last_flush_time = feed->last_flush_time ?: feed->time;
	if (saves || feed->time - feed->last_flush_time >= FLUSH_INTERVAL ||
	    forgetter_has_many_stacks(&feed->forgetter) ||
	    feed->sink.wants_flush(feed->context, feed->time))
		return flush(feed, saves);
	return NULL;
}

static struct error *take_sample(void *context, const struct sample *sample)
{
	struct feed *feed = context;

	feed_set_start(feed, sample->time);
	feed->has_news = true;
	TRY(feed->sink.stream.take(feed->context, sample));
	return move_on(feed, sample->time, false);
}

static struct error *take_task(void *context, const struct task_event *event)
{
	struct feed *feed = context;

	feed->has_news = true;
	TRY(sink_take_task(&feed->sink.stream, event));
	return move_on(feed, event->time, false);
}

struct feed *feed_create(struct recording *recording, struct object_store *store,
			 const struct feed_options *options)
{
	struct feed *feed = NEW(struct feed);

	*feed = (struct feed){.recording = recording,
			      .store = store,
			      .sink = options->sink,
			      .context = options->sink.stream.context,
			      .namer = namer_create(recording, store),
			      .clock_offset = options->clock_offset};
	feed->host =
		live_host_create(recording, store,
				 &(struct live_host_options){feed->namer, options->clock_offset,
							     options->reads_arguments});
	feed->stages = stages_create(
		recording, store,
		&(struct stages_options){.host = feed->host,
					 .defers_unwinding = recording->runs.items[0].call_graph ==
							     CALL_GRAPH_DWARF,
					 .sink = {take_sample, feed, take_task},
					 .reads = options->reads,
					 .native_only = options->native_only});
	feed->forgetter = (struct forgetter){recording, feed->stages, .budget = options->budget};
	return feed;
}

struct stages *feed_stages(struct feed *feed)
{
	return feed->stages;
}

struct error *feed_tick(struct feed *feed, uint64_t now, bool saves)
{
	if (!feed->clock_offset && feed->has_news)
		feed->skew = feed->time - now;
	feed->has_news = false;
	return move_on(feed, now + feed->skew, saves);
}

struct error *feed_finish(struct feed *feed)
{
	name_locations(feed, NAME_LAST);
	return feed->sink.finish(feed->context, feed->time);
}

void feed_destroy(struct feed *feed)
{
	stages_destroy(feed->stages);
	host_destroy(feed->host);
	namer_destroy(feed->namer);
	free(feed->forgetter.keep);
	free(feed);
}
