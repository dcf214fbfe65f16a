#include "archiver.h"

#include "accounting.h"
#include "base/clock.h"

#define CHUNK_INTERVAL (400 * NS_PER_MS)
/* An idle recorder still writes now and then, to notice that its reader has gone. */
#define IDLE_INTERVAL (2 * NS_PER_S)
#define LARGEST_PENDING (1U << 20)
#define ROOM_TO_CLOSE 1024U

struct archiver {
	struct recording *recording;
	struct namer *namer;
	struct data_writer *writer;
	uint64_t size_limit, last_chunk_time, samples;
	size_t locations_checked;
	bool is_full;
};

struct error *archiver_create(int fd, struct recording *recording, struct namer *namer,
			      uint64_t max_size, struct archiver **archiver)
{
	struct data_writer *writer;

	TRY(data_writer_create(fd, recording, &writer));
	*archiver = NEW(struct archiver);
	**archiver = (struct archiver){
		.recording = recording,
		.namer = namer,
		.writer = writer,
		.size_limit = max_size ? max_size - MIN(max_size / 4, ROOM_TO_CLOSE) : UINT64_MAX,
		.last_chunk_time = clock_ns(CLOCK_MONOTONIC),
	};
	return NULL;
}

static void note_name(void *writer, uint32_t location)
{
	data_writer_add_name(writer, location);
}

static struct error *write_chunk(struct archiver *archiver, bool is_last)
{
	struct data_writer *writer = archiver->writer;

	archiver->last_chunk_time = clock_ns(CLOCK_MONOTONIC);
	namer_run(archiver->namer, is_last, (struct naming_sink){note_name, writer});
	account_for_unread_files(archiver->recording, archiver->locations_checked);
	archiver->locations_checked = archiver->recording->locations.count;
	/* What has been defined since belongs to samples that were passed over. */
	if (archiver->is_full)
		return NULL;
	TRY(data_writer_flush(writer));
	archiver->is_full = data_writer_size(writer) >= archiver->size_limit;
	return NULL;
}

struct error *archiver_add(struct archiver *archiver, const struct sample *sample,
			   const struct deferred_stack *deferred)
{
	if (archiver->is_full)
		return NULL;
	data_writer_add_sample(archiver->writer, sample, deferred);
	archiver->samples++;

	/* Chunks get smaller as the limit nears, so that the file ends just below it. */
	uint64_t size = data_writer_size(archiver->writer);
	uint64_t room = archiver->size_limit - MIN(size, archiver->size_limit);

	if (data_writer_pending(archiver->writer) < MIN(room, LARGEST_PENDING))
		return NULL;
	return write_chunk(archiver, false);
}

struct error *archiver_tick(struct archiver *archiver)
{
	uint64_t age = clock_ns(CLOCK_MONOTONIC) - archiver->last_chunk_time;
	uint64_t interval = data_writer_pending(archiver->writer) ? CHUNK_INTERVAL : IDLE_INTERVAL;

	return age >= interval && !archiver->is_full ? write_chunk(archiver, false) : NULL;
}

struct error *archiver_finish(struct archiver *archiver)
{
	struct recording *recording = archiver->recording;

	TRY(write_chunk(archiver, true));
	TRY(data_writer_finish(archiver->writer));
	for (uint32_t i = 0; i < recording->events.count; i++)
		event_warn_of_losses(&recording->events.items[i],
				     data_writer_samples(archiver->writer, i),
				     &recording->warnings);
	return NULL;
}

struct archived archiver_progress(const struct archiver *archiver)
{
	return (struct archived){archiver->samples, data_writer_size(archiver->writer),
				 archiver->is_full};
}

void archiver_destroy(struct archiver *archiver)
{
	data_writer_destroy(archiver->writer);
	free(archiver);
}
