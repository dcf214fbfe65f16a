/* Recordings of random rows, and those rows as text, so that two compare whatever their ids. */
#pragma once

#include "format/data.h"

enum {
	RANDOM_CHUNKS = 6,
	SAMPLES_A_CHUNK = 60,
	RANDOM_EVENTS = 3,
	RANDOM_RUN_ID = 77,
	RANDOM_MIDR = 0x410fd083
};

struct transcript {
	struct recording *recording;
	struct buffer text;
	size_t samples;
};

/* Each chunk of samples lasts a second, and loses one sample of the first event. */
struct random_recording {
	struct buffer file, text;
	/* The first of each is the header's. A segment's head counts with the chunk after it. */
	size_t chunk_ends[RANDOM_CHUNKS + 1], text_ends[RANDOM_CHUNKS + 1];
	struct buffer endings[RANDOM_CHUNKS + 1]; /* what would finish a file there */
	size_t first_head;
};

/* `in_segments` gives each chunk a segment, before which the recording forgets its tables. */
struct random_recording random_recording_write(uint64_t seed, bool in_segments);
void random_recording_free(struct random_recording *written);

/* Adds to a transcript, which starts zeroed. */
struct error *transcript_read(struct transcript *transcript, const void *bytes, size_t size);
void transcript_free(struct transcript *transcript);
