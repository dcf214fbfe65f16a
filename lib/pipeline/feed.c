#include "feed.h"

#include "accounting.h"
#include "base/clock.h"
#include "pipeline/hosts.h"

#define FLUSH_INTERVAL (400 * NS_PER_MS)

struct feed {
	struct recording *recording;
	struct object_store *store;
	struct recorder_sink sink;
	void *context; /* the sink's */
	struct namer *namer;
	struct host *host;
	struct stages *stages;
	uint64_t clock_offset, last_flush_time;
	size_t locations_checked;
};

void feed_set_start(struct feed *feed, uint64_t time)
{
	struct run *run = &feed->recording->runs.items[0];

	if (run->start_time || !time)
		return;
	run->start_time = time;
	run->wall_time = feed->clock_offset ? time + feed->clock_offset : clock_ns(CLOCK_REALTIME);
}

static void name_locations(struct feed *feed, bool is_last)
{
	namer_run(feed->namer, is_last, (struct naming_sink){feed->sink.named, feed->context});
	account_for_unread_files(feed->recording, feed->locations_checked);
	feed->locations_checked = feed->recording->locations.count;
}

static struct error *flush(struct feed *feed)
{
	feed->last_flush_time = clock_ns(CLOCK_MONOTONIC);
	name_locations(feed, false);
	return feed->sink.flush(feed->context);
}

static struct error *flush_if_wanted(struct feed *feed)
{
	return feed->sink.wants_flush(feed->context) ? flush(feed) : NULL;
}

static struct error *take_sample(void *context, const struct sample *sample)
{
	struct feed *feed = context;

	feed_set_start(feed, sample->time);
	TRY(feed->sink.stream.take(feed->context, sample));
	return flush_if_wanted(feed);
}

static struct error *take_task(void *context, const struct task_event *event)
{
	struct feed *feed = context;

	TRY(sink_take_task(&feed->sink.stream, event));
	return flush_if_wanted(feed);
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
			      .clock_offset = options->clock_offset,
			      .last_flush_time = clock_ns(CLOCK_MONOTONIC)};
	feed->host =
		live_host_create(recording, store,
				 &(struct live_host_options){feed->namer, options->clock_offset,
							     options->reads_arguments});
	feed->stages = stages_create(
		recording, store,
		&(struct stages_options){.host = feed->host,
					 .defers_unwinding = recording->runs.items[0].call_graph ==
							     CALL_GRAPH_DWARF,
					 .sink = {take_sample, feed, take_task}});
	return feed;
}

struct stages *feed_stages(struct feed *feed)
{
	return feed->stages;
}

struct error *feed_tick(struct feed *feed)
{
	if (clock_ns(CLOCK_MONOTONIC) - feed->last_flush_time >= FLUSH_INTERVAL)
		return flush(feed);
	return flush_if_wanted(feed);
}

struct error *feed_finish(struct feed *feed)
{
	name_locations(feed, true);
	return feed->sink.finish(feed->context);
}

void feed_destroy(struct feed *feed)
{
	stages_destroy(feed->stages);
	host_destroy(feed->host);
	namer_destroy(feed->namer);
	free(feed);
}
