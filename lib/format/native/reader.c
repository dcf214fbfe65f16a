#include <inttypes.h>

#include "base/text.h"
#include "samples.h"

struct data_reader {
	struct input *input;
	struct recording *recording;
	struct run *run;
	struct chunk chunk;
	struct stored_events events;
	struct read_tables tables;
	struct sample_reader samples;
	size_t warning_count;
	uint64_t next_sequence;
	bool finished, damaged, has_trailing_bytes;
	uint64_t damaged_at; /* the first place */
};

static void data_reader_destroy(struct data_reader *reader)
{
	buffer_free(&reader->chunk.contents);
	data_tables_free(&reader->tables);
	data_samples_reset(&reader->samples);
	free(reader);
}
DEFINE_AUTO(data_reader)

static struct error *read_section(struct data_reader *reader, uint64_t tag, struct cursor *in)
{
	bool describes = reader->chunk.kind == CHUNK_RUN;

	if (tag == SECTION_RUN && describes)
		data_get_run(in, reader->recording, reader->run);
	else if (tag == SECTION_EVENTS && describes)
		data_get_events(in, reader->recording, &reader->events);
	else if (tag == SECTION_CORE_TYPES && describes)
		data_get_core_types(in, reader->recording);
	else if (tag == SECTION_TOTALS)
		data_get_totals(in, reader->run, &reader->events);
	else if (tag == SECTION_WARNINGS)
		data_get_warnings(in, reader->recording, &reader->warning_count);
	else if (tag == SECTION_SPACES)
		data_get_spaces(in, &reader->samples);
	else if (tag == SECTION_SAMPLES)
		return data_get_samples(in, &reader->samples);
	else
		data_get_table(in, tag, &reader->tables);
	return NULL;
}

/* The checksums were right, so what is wrong here was written that way: refuse it. */
static struct error *read_sections(struct data_reader *reader)
{
	const struct chunk *chunk = &reader->chunk;
	struct cursor in = cursor_over(chunk->contents.bytes, chunk->contents.size, false);

	while (in.left) {
		uint64_t tag = cursor_varint(&in);
		struct cursor section = data_get_block(&in);

		TRY(read_section(reader, tag, &section));
		if (section.failed)
			return error_new("section %" PRIu64 " of chunk %" PRIu32
					 " is malformed, or beyond a limit of the format",
					 tag, chunk->sequence);
	}
	data_samples_reset(&reader->samples);
	return NULL;
}

static struct error *read_description(struct data_reader *reader)
{
	enum chunk_status status;

	TRY(data_get_file_header(reader->input));
	TRY(data_get_chunk(reader->input, &reader->chunk, &status));
	if (status == CHUNK_CUT_OFF || status == CHUNK_NONE_LEFT)
		return error_new("the recording is cut off inside its header; record it again");
	if (status == CHUNK_READ && reader->chunk.kind == CHUNK_RUN && !reader->chunk.sequence)
		TRY(read_sections(reader));
	if (!reader->events.count)
		return error_new("the recording's header is damaged; copy or record it again");
	reader->next_sequence = 1;
	return NULL;
}

static void note_damage(struct data_reader *reader, uint64_t position)
{
	if (!reader->damaged)
		reader->damaged_at = position;
	reader->damaged = true;
}

static struct error *read_chunk(struct data_reader *reader, uint64_t position)
{
	const struct chunk *chunk = &reader->chunk;

	if (chunk->sequence != reader->next_sequence)
		note_damage(reader, position);
	if (chunk->sequence < reader->next_sequence)
		return NULL;
	reader->next_sequence = chunk->sequence + UINT64_C(1);
	if (chunk->kind != CHUNK_DATA && chunk->kind != CHUNK_END)
		return chunk->skippable ? NULL
					: error_new("holds a chunk of kind %u, which this armprof "
						    "does not know; use a newer armprof",
						    chunk->kind);
	TRY(read_sections(reader));
	if (reader->tables.met_undefined)
		note_damage(reader, position);
	reader->finished = chunk->kind == CHUNK_END;
	return NULL;
}

static struct error *read_chunks(struct data_reader *reader)
{
	enum chunk_status status = CHUNK_READ;
	const uint8_t *rest;
	size_t left;

	while (!reader->finished && (status == CHUNK_READ || status == CHUNK_DAMAGED)) {
		uint64_t position = input_position(reader->input);

		TRY(data_get_chunk(reader->input, &reader->chunk, &status));
		/* The ids after another recording's header are not this one's. */
		if (status == CHUNK_READ && reader->chunk.kind == CHUNK_RUN) {
			reader->has_trailing_bytes = true;
			return NULL;
		}
		if (status == CHUNK_READ)
			TRY(read_chunk(reader, position));
		else if (status == CHUNK_DAMAGED)
			note_damage(reader, position);
	}
	TRY(input_peek(reader->input, 1, &rest, &left));
	reader->has_trailing_bytes = reader->finished && left;
	if (reader->finished && input_is_damaged(reader->input))
		note_damage(reader, input_position(reader->input));
	return NULL;
}

/* Returns how many samples were in damaged chunks; they count as lost. */
static uint64_t add_totals(struct data_reader *reader, uint64_t *samples_read)
{
	struct stored_events *stored = &reader->events;
	uint64_t unreadable = 0;

	for (size_t i = 0; i < stored->count; i++) {
		struct event *event = &stored->events[i];
		uint64_t written = MAX(stored->samples_written[i], stored->samples_read[i]);

		event_warn_of_losses(event, written, &reader->recording->warnings);
		event->totals.lost += written - stored->samples_read[i];
		event_totals_add(&reader->recording->events.items[stored->indexes[i]].totals,
				 &event->totals);
		unreadable += written - stored->samples_read[i];
		*samples_read += stored->samples_read[i];
	}
	return unreadable;
}

static void warn_of_damage(struct data_reader *reader, uint64_t unreadable)
{
	struct warnings *warnings = &reader->recording->warnings;
	const char *path = reader->run->path;

	if (reader->damaged)
		WARN(warnings, recording_damaged, FIGURE(path, path),
		     FIGURE(offset, reader->damaged_at), FIGURE(samples, unreadable));
	if (!reader->finished)
		WARN(warnings, recording_unfinished, FIGURE(path, path),
		     FIGURE(covered, reader->run->duration_ns));
	if (reader->has_trailing_bytes)
		WARN(warnings, recording_goes_on, FIGURE(path, path));
}

struct error *data_read(struct input *input, struct recording *recording, uint32_t run,
			struct stored_sample_sink sink)
{
	AUTO(data_reader) *reader = NEW(struct data_reader);
	uint64_t samples_read = 0;

	reader->input = input;
	reader->recording = reader->tables.recording = recording;
	reader->run = &recording->runs.items[run];
	reader->samples = (struct sample_reader){
		.run = run, .tables = &reader->tables, .events = &reader->events, .sink = sink};
	TRY(read_description(reader));
	TRY(read_chunks(reader));
	warn_of_damage(reader, add_totals(reader, &samples_read));
	reader->run->damaged = reader->damaged || !reader->finished || reader->has_trailing_bytes;
	if (reader->run->damaged && !samples_read)
		return error_new("the recording is %s, and no sample in it can be read; copy or "
				 "record it again",
				 reader->damaged ? "damaged" : "cut off");
	return NULL;
}
