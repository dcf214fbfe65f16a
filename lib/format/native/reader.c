/* Goes through a file's chunks, and accounts for those that are damaged or missing. */
#include "format/data.h"
#include "sections.h"

struct data_reader {
	struct input *input;
	struct section_reader *sections;
	struct chunk chunk;
	uint64_t next_sequence;
	bool finished, damaged, has_trailing_bytes;
	uint64_t damaged_at; /* the first place */
};

static void note_damage(struct data_reader *reader, uint64_t position)
{
	if (!reader->damaged)
		reader->damaged_at = position;
	reader->damaged = true;
}

/* A file can start at any segment, and after damage the reading can too. */
static struct error *seek_head(struct data_reader *reader, uint64_t position)
{
	const struct chunk *chunk = &reader->chunk;

	if (chunk->kind == CHUNK_DATA || chunk->kind == CHUNK_END) {
		note_damage(reader, position);
		return NULL;
	}
	reader->next_sequence = chunk->sequence + UINT64_C(1);
	return section_reader_read(reader->sections, chunk);
}

static struct error *read_chunk(struct data_reader *reader, uint64_t position)
{
	const struct chunk *chunk = &reader->chunk;
	bool is_known = chunk->kind >= CHUNK_HEAD && chunk->kind <= CHUNK_PART;
	bool is_late = chunk->sequence < reader->next_sequence;

	if (!is_known && !chunk->skippable)
		return error_new(
			"holds a chunk of kind %u, which this armprof does not know; use a "
			"newer armprof",
			chunk->kind);
	if (!reader->sections->events.count)
		return is_known ? seek_head(reader, position) : NULL;
	/* The ids after another file's header are not this one's. */
	reader->has_trailing_bytes =
		chunk->kind == CHUNK_PART || (chunk->kind == CHUNK_HEAD && is_late);
	if (reader->has_trailing_bytes)
		return NULL;
	if (chunk->sequence != reader->next_sequence)
		note_damage(reader, position);
	if (is_late)
		return NULL;
	reader->next_sequence = chunk->sequence + UINT64_C(1);
	if (is_known)
		TRY(section_reader_read(reader->sections, chunk));
	if (reader->sections->tables.met_undefined)
		note_damage(reader, position);
	reader->has_trailing_bytes = reader->sections->meets_another_run;
	reader->finished = chunk->kind == CHUNK_END;
	return NULL;
}

static struct error *read_chunks(struct data_reader *reader)
{
	enum chunk_status status = CHUNK_READ;
	const uint8_t *rest;
	size_t left;

	TRY(data_get_file_header(reader->input));
	while (!reader->finished && (status == CHUNK_READ || status == CHUNK_DAMAGED)) {
		uint64_t position = input_position(reader->input);

		TRY(data_get_chunk(reader->input, &reader->chunk, &status));
		if (status == CHUNK_READ)
			TRY(read_chunk(reader, position));
		else if (status == CHUNK_DAMAGED)
			note_damage(reader, position);
		if (reader->has_trailing_bytes)
			return NULL;
	}
	TRY(input_peek(reader->input, 1, &rest, &left));
	reader->has_trailing_bytes = reader->finished && left;
	if (reader->finished && input_is_damaged(reader->input))
		note_damage(reader, input_position(reader->input));
	return NULL;
}

static void word_losses(const char *name, const struct event_losses *losses,
			struct warnings *warnings)
{
	struct event event = {.name = name, .totals = losses->totals};

	event_warn_of_losses(&event, losses->kept, warnings);
}

/* A run has one warning for all of its parts. */
static void add_losses(struct section_reader *sections, size_t event, struct event_losses added)
{
	struct recording *recording = sections->recording;
	const char *name = recording->events.items[sections->events.indexes[event]].name;
	struct run *run = sections->run;
	struct warnings outdated = {0};

	if (!run->losses)
		run->losses = arena_alloc(&recording->lasting_strings.arena,
					  LIMIT_EVENTS * sizeof(*run->losses));

	struct event_losses *losses = &run->losses[event];

	word_losses(name, losses, &outdated);
	warnings_withdraw(&recording->warnings, &outdated);
	warnings_free(&outdated);
	losses->kept += added.kept;
	event_totals_add(&losses->totals, &added.totals);
	word_losses(name, losses, &recording->warnings);
}

/* Returns how many samples were in damaged chunks; they count as lost. */
static uint64_t add_totals(struct section_reader *sections, uint64_t *samples_read)
{
	struct recording *recording = sections->recording;
	const struct stored_events *stored = &sections->events;
	uint64_t unreadable = 0;

	for (size_t i = 0; i < stored->count; i++) {
		struct event *known = &recording->events.items[stored->indexes[i]];
		struct event_totals own = sections->sum.events[i].totals;
		uint64_t written = MAX(sections->sum.events[i].samples, stored->samples_read[i]);

		add_losses(sections, i, (struct event_losses){written, own});
		own.lost += written - stored->samples_read[i];
		event_totals_add(&known->totals, &own);
		unreadable += written - stored->samples_read[i];
		*samples_read += stored->samples_read[i];
	}
	return unreadable;
}

static void warn_of_damage(const struct data_reader *reader, uint64_t unreadable)
{
	struct warnings *warnings = &reader->sections->recording->warnings;
	const char *path = reader->sections->path;

	if (reader->damaged)
		WARN(warnings, recording_damaged, FIGURE(path, path),
		     FIGURE(offset, reader->damaged_at), FIGURE(samples, unreadable));
	if (!reader->finished)
		WARN(warnings, recording_unfinished, FIGURE(path, path),
		     FIGURE(covered, reader->sections->sum.duration_ns));
	if (reader->has_trailing_bytes)
		WARN(warnings, recording_goes_on, FIGURE(path, path));
}

struct error *data_read(struct input *input, const char *path, struct recording *recording,
			struct sample_sink sink)
{
	AUTO(section_reader) *sections = section_reader_create(path, recording, sink);
	struct data_reader reader = {.input = input, .sections = sections};
	struct error *error = read_chunks(&reader);
	uint64_t samples_read = 0;

	buffer_free(&reader.chunk.contents);
	if (error)
		return error;
	if (!sections->events.count)
		return reader.damaged || sections->run
			       ? error_new("the recording's header is damaged; copy or record it "
					   "again")
			       : error_new("the recording is cut off inside its header; record it "
					   "again");
	section_reader_finish(sections);
	warn_of_damage(&reader, add_totals(sections, &samples_read));
	if (!reader.damaged && reader.finished && !reader.has_trailing_bytes)
		return NULL;
	sections->run->damaged = true;
	if (samples_read || sections->resumes_run)
		return NULL;
	return error_new("the recording is %s, and no sample in it can be read; copy or record it "
			 "again",
			 reader.damaged ? "damaged" : "cut off");
}

static bool read_chunk_of_kind(struct input *input, struct chunk *chunk, enum chunk_kind kind)
{
	enum chunk_status status = CHUNK_DAMAGED;

	error_free(data_get_chunk(input, chunk, &status));
	return status == CHUNK_READ && chunk->kind == kind;
}

uint64_t data_read_run_of_part(const char *path)
{
	AUTO(input) *input = NULL;
	struct error *error = input_open(path, &input) ?: data_get_file_header(input);
	struct chunk chunk = {0};
	uint64_t id = 0;

	if (!error && read_chunk_of_kind(input, &chunk, CHUNK_PART) &&
	    read_chunk_of_kind(input, &chunk, CHUNK_HEAD)) {
		struct cursor in = cursor_over(chunk.contents.bytes, chunk.contents.size, false);
		uint64_t tag = cursor_varint(&in);
		struct cursor label = data_get_block(&in);

		id = tag == SECTION_SEGMENT ? data_get_label(&label).run_id : 0;
	}
	error_free(error);
	buffer_free(&chunk.contents);
	return id;
}
