/* Writes and reads armprof.data, as docs/format.md describes it. */
#pragma once

#include "base/input.h"
#include "model/mapping.h"
#include "model/recording.h"

/* What a sample needs to be unwound later. Its own stack then ends at the user pc. */
struct deferred_stack {
	const struct address_space *space;
	const struct raw_sample *raw; /* but for its period, data address and kernel chain */
};

struct data_writer;

/*
 * Writes the file header, with the recording's one run and its events. Errors from the writer say
 * only the cause. After one, what was written still reads, and nothing more may be written.
 */
struct error *data_writer_create(int fd, const struct recording *recording,
				 struct data_writer **writer);

/* `deferred` may be NULL. Nothing is written until the next flush. */
void data_writer_add_sample(struct data_writer *writer, const struct sample *sample,
			    const struct deferred_stack *deferred);

/* Notes that a location has got a function. */
void data_writer_add_name(struct data_writer *writer, uint32_t location);

/* About how many bytes the next flush has to compress; 0 if there is no news but the totals. */
size_t data_writer_pending(const struct data_writer *writer);

/* Writes one chunk: the samples added, all that is new in the recording, and its totals. */
struct error *data_writer_flush(struct data_writer *writer);

/* Writes the chunk that marks the recording as finished. Only flushed samples count. */
struct error *data_writer_finish(struct data_writer *writer);

uint64_t data_writer_size(const struct data_writer *writer);
uint64_t data_writer_samples(const struct data_writer *writer, uint32_t event);

void data_writer_destroy(struct data_writer *writer);
DEFINE_AUTO(data_writer)

#define DATA_MAGIC_SIZE 8

/* By the magic number. */
bool data_detect(const uint8_t *bytes, size_t size);

struct stored_sample_sink {
	/* `deferred` is NULL for a sample that was unwound while recording. */
	struct error *(*take)(void *context, const struct sample *sample,
			      const struct deferred_stack *deferred);
	void *context;
};

/*
 * Reads all of `input` into run number `run`, which has only its path so far. Damage marks the run
 * and adds a warning; it is an error only if no sample is left.
 */
struct error *data_read(struct input *input, struct recording *recording, uint32_t run,
			struct stored_sample_sink sink);
