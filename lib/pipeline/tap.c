#include "pipeline/tap.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/limits.h"
#include "model/copier.h"

/* The taker can be held up for good, by Ctrl-S or by a reader that has stalled. */
#define MOST_WAITING 32

struct tap {
	struct recorder_sink archive; /* zeroed if there is none */
	uint64_t beat_ns, beats_in_interval;

	/* The recorder's own. */
	ARRAY(struct sample) unnamed; /* since the last flush */
	struct copier copier;
	struct parcel *open;
	uint64_t open_since, due, beats;
	uint64_t missed[LIMIT_EVENTS];

	pthread_mutex_t lock;
	ARRAY(struct parcel *) waiting;
};

/* Passes a call on to the archive. */
#define FORWARD(tap, call, ...)                                                                    \
	((tap)->archive.call ? (tap)->archive.call((tap)->archive.stream.context, ##__VA_ARGS__)   \
			     : NULL)

struct tap *tap_create(uint64_t interval_ns, const struct recorder_sink *archive)
{
	struct tap *tap = NEW(struct tap);

	tap->archive = *archive;
	tap->beats_in_interval = (interval_ns - 1) / NS_PER_S + 1;
	tap->beat_ns = interval_ns / tap->beats_in_interval;
	pthread_mutex_init(&tap->lock, NULL);
	return tap;
}

static void open_parcel(struct tap *tap)
{
	tap->open = NEW(struct parcel);
	tap->open->recording = recording_create();
	copier_clear(&tap->copier);
	tap->copier.to = tap->open->recording;
	copier_copy_run(&tap->copier);
}

static struct error *open_tap(void *context, struct recording *recording,
			      struct object_store *store)
{
	struct tap *tap = context;

	tap->copier.from = recording;
	open_parcel(tap);
	return FORWARD(tap, open, recording, store);
}

static struct error *start(void *context)
{
	return FORWARD((struct tap *)context, start);
}

static struct error *take_sample(void *context, const struct sample *sample)
{
	struct tap *tap = context;

	array_push(&tap->unnamed, *sample);
	return FORWARD(tap, stream.take, sample);
}

static struct error *take_task(void *context, const struct task_event *event)
{
	return sink_take_task(&((struct tap *)context)->archive.stream, event);
}

static void note_name(void *context, uint32_t location)
{
	struct tap *tap = context;

	if (tap->archive.named)
		tap->archive.named(tap->archive.stream.context, location);
}

/* The first parcel begins with the run, which -D and --control can put off. */
static bool is_due(struct tap *tap, uint64_t time)
{
	if (!tap->open_since) {
		tap->open_since = tap->copier.from->runs.items->start_time;
		tap->due = tap->open_since + tap->beat_ns;
	}
	return tap->open_since && time >= tap->due;
}

static bool wants_flush(void *context, uint64_t time)
{
	struct tap *tap = context;

	return (tap->archive.wants_flush &&
		tap->archive.wants_flush(tap->archive.stream.context, time)) ||
	       is_due(tap, time);
}

static bool has_room(struct tap *tap)
{
	pthread_mutex_lock(&tap->lock);
	bool result = tap->waiting.count < MOST_WAITING;

	pthread_mutex_unlock(&tap->lock);
	return result;
}

static void pack_samples(struct tap *tap, bool keeps)
{
	array_for_each(sample, &tap->unnamed) {
		if (keeps)
			array_push(&tap->open->samples, copier_copy_sample(&tap->copier, sample));
		else
			tap->missed[sample->event]++;
	}
	tap->unnamed.count = 0;
}

static void send_parcel(struct tap *tap, uint64_t time, bool is_last)
{
	struct parcel *parcel = tap->open;

	copier_copy_run(&tap->copier);
	for (size_t i = 0; i < parcel->recording->events.count; i++) {
		parcel->recording->events.items[i].totals.lost += tap->missed[i];
		parcel->recording->events.items[i].totals.lost_in_queue += tap->missed[i];
	}
	parcel->duration_ns = tap->open_since ? time - MIN(time, tap->open_since) : 0;
	parcel->ends_interval = is_last || ++tap->beats % tap->beats_in_interval == 0;
	pthread_mutex_lock(&tap->lock);
	array_push(&tap->waiting, parcel);
	pthread_mutex_unlock(&tap->lock);
	/* Keeps the beat, unless this is a whole one late. */
	tap->due = (time - tap->due < tap->beat_ns ? tap->due : time) + tap->beat_ns;
	tap->open_since = time;
	open_parcel(tap);
}

static struct error *flush(void *context, uint64_t time)
{
	struct tap *tap = context;
	bool keeps = has_room(tap);

	pack_samples(tap, keeps);
	if (is_due(tap, time) && keeps)
		send_parcel(tap, time, false);
	else if (is_due(tap, time))
		tap->due = time + tap->beat_ns;
	return FORWARD(tap, flush, time);
}

static struct error *forget(void *context, uint64_t time)
{
	struct tap *tap = context;

	copier_clear(&tap->copier);
	return FORWARD(tap, forget, time);
}

static struct error *save(void *context, uint64_t time)
{
	return FORWARD((struct tap *)context, save, time);
}

static struct error *finish(void *context, uint64_t time)
{
	struct tap *tap = context;

	pack_samples(tap, true);
	is_due(tap, time);
	send_parcel(tap, time, true);
	return FORWARD(tap, flush, time);
}

struct error *tap_save_finished(struct tap *tap)
{
	return save(tap, tap->open_since);
}

static struct sink_progress progress(void *context)
{
	const struct recorder_sink *archive = &((struct tap *)context)->archive;

	return archive->progress ? archive->progress(archive->stream.context)
				 : (struct sink_progress){0};
}

struct recorder_sink tap_sink(struct tap *tap)
{
	return (struct recorder_sink){.stream = {take_sample, tap, take_task},
				      .open = open_tap,
				      .start = start,
				      .named = note_name,
				      .wants_flush = wants_flush,
				      .flush = flush,
				      .forget = forget,
				      .save = save,
				      .finish = finish,
				      .progress = progress};
}

struct parcel *tap_take(struct tap *tap)
{
	struct parcel *parcel = NULL;

	pthread_mutex_lock(&tap->lock);
	if (tap->waiting.count) {
		parcel = tap->waiting.items[0];
		for (size_t i = 1; i < tap->waiting.count; i++)
			tap->waiting.items[i - 1] = tap->waiting.items[i];
		tap->waiting.count--;
	}
	pthread_mutex_unlock(&tap->lock);
	return parcel;
}

void tap_destroy(struct tap *tap)
{
	array_for_each(parcel, &tap->waiting)
		parcel_destroy(*parcel);
	if (tap->open)
		parcel_destroy(tap->open);
	array_free(&tap->waiting);
	array_free(&tap->unnamed);
	copier_clear(&tap->copier);
	pthread_mutex_destroy(&tap->lock);
	free(tap);
}
