#include "sections.h"

#include <inttypes.h>

struct section_reader *section_reader_create(const char *path, struct recording *recording,
					     struct sample_sink sink)
{
	struct section_reader *reader = NEW(struct section_reader);

	reader->path = path;
	reader->recording = reader->tables.recording = recording;
	reader->most_warnings = recording->warnings.count + LIMIT_WARNINGS;
	reader->stream.rows.tables = &reader->tables;
	reader->stream.rows.events = &reader->events;
	reader->stream.sink = sink;
	return reader;
}

static void end_span(struct section_reader *reader)
{
	if (reader->is_in_span)
		data_totals_add_span(&reader->sum, &reader->before_span, &reader->latest,
				     reader->events.count);
	reader->is_in_span = false;
}

static uint64_t segment_key(const struct section_reader *reader, uint64_t number)
{
	return hash_u64(reader->run->id) + number;
}

static bool has_first_segment(const struct section_reader *reader)
{
	return !reader->part || map_get(&reader->recording->segments_read, segment_key(reader, 0));
}

/* Dumps of the recent past overlap, and what two of them hold must count once. */
static void enter_segment(struct section_reader *reader)
{
	struct map *seen = &reader->recording->segments_read;
	uint64_t key = segment_key(reader, reader->label.number);

	reader->is_in_segment = true;
	reader->skips_segment = reader->part && map_get(seen, key);
	if (reader->part)
		map_set(seen, key, true);
	if (reader->skips_segment)
		end_span(reader);
	data_tables_free(&reader->tables);
}

static void get_label(struct cursor *in, struct section_reader *reader, bool is_head)
{
	struct segment_label label = data_get_label(in);

	if (reader->run && is_head && label.run_id != reader->run->id)
		reader->meets_another_run = true;
	else if (!reader->is_in_segment || label.number != reader->label.number) {
		reader->label = label;
		if (reader->run)
			enter_segment(reader);
	}
}

static void get_run(struct cursor *in, struct section_reader *reader)
{
	struct recording *recording = reader->recording;
	struct run run = {.id = reader->label.run_id,
			  .part = reader->part,
			  .path = reader->path,
			  .exit_status = NO_EXIT_STATUS};
	uint32_t index = 0;

	data_get_run(in, recording, &run);
	while (index < recording->runs.count && !(run.part && recording->runs.items[index].part &&
						  recording->runs.items[index].id == run.id))
		index++;
	reader->resumes_run = index < recording->runs.count;
	if (!reader->resumes_run)
		recording_add_run(recording, &run);
	reader->stream.run = recording->current_run = index;
	reader->run = &recording->runs.items[index];
	enter_segment(reader);
}

static void get_totals(struct cursor *in, bool is_tagged, struct section_reader *reader)
{
	const struct stored_totals *latest = &reader->latest;
	struct run *run = reader->run;

	data_get_totals(in, is_tagged, reader->events.count, &reader->latest);
	if (!reader->is_in_span) {
		reader->is_in_span = true;
		reader->span_start_time = reader->label.start_time;
		reader->before_span = *latest;
		if (!reader->label.number)
			memset(&reader->before_span, 0, sizeof(reader->before_span));
	}
	run->duration_chosen = latest->duration_chosen || !has_first_segment(reader);
	if (latest->exit_status)
		run->exit_status = (int)latest->exit_status + NO_EXIT_STATUS;

	uint64_t start_time = MAX(latest->start_time, reader->span_start_time);

	if (latest->start_time && (!run->start_time || start_time < run->start_time)) {
		run->start_time = start_time;
		run->wall_time = latest->wall_time + (start_time - latest->start_time);
	}
}

/* Those that every head repeats are read from the first. */
static void read_description(struct cursor *in, uint64_t tag, struct section_reader *reader)
{
	if (tag == SECTION_RUN && !reader->run)
		get_run(in, reader);
	else if (tag == SECTION_EVENTS && reader->run && !reader->events.count)
		data_get_events(in, reader->recording, &reader->events);
	else if ((tag == SECTION_CPUS || tag == SECTION_CORE_TYPES_1_0) && reader->run &&
		 !reader->run->cpu_count)
		data_get_cpus(in, tag == SECTION_CPUS, reader->recording, reader->run);
}

static struct error *read_contents(struct cursor *in, uint64_t tag, struct section_reader *reader)
{
	if (tag == SECTION_STREAM || tag == SECTION_SAMPLES_1_0)
		return data_get_stream(in, tag == SECTION_STREAM, &reader->stream);
	if (tag == SECTION_TOTALS || tag == SECTION_TOTALS_1_0)
		get_totals(in, tag == SECTION_TOTALS, reader);
	else if (tag == SECTION_WARNINGS || tag == SECTION_WARNINGS_1_0)
		data_get_warnings(in, tag == SECTION_WARNINGS_1_0, reader->recording,
				  reader->most_warnings);
	else if (tag == SECTION_SPACES)
		data_get_spaces(in, &reader->stream.rows.copies, &reader->tables);
	else
		data_get_table(in, tag, &reader->tables);
	return NULL;
}

static struct error *read_section(struct cursor *in, uint64_t tag, enum chunk_kind kind,
				  struct section_reader *reader)
{
	if (tag == SECTION_PART && !reader->run)
		reader->part = data_get_u32(in);
	if (tag == SECTION_SEGMENT)
		get_label(in, reader, kind == CHUNK_HEAD);
	if (kind == CHUNK_HEAD)
		read_description(in, tag, reader);
	return reader->events.count && !reader->skips_segment ? read_contents(in, tag, reader)
							      : NULL;
}

struct error *section_reader_read(struct section_reader *reader, const struct chunk *chunk)
{
	struct cursor in = cursor_over(chunk->contents.bytes, chunk->contents.size, false);

	while (in.left && !reader->meets_another_run) {
		uint64_t tag = cursor_varint(&in);
		struct cursor section = data_get_block(&in);

		TRY(read_section(&section, tag, chunk->kind, reader));
		if (section.failed)
			return error_new("section %" PRIu64 " of chunk %" PRIu32
					 " is malformed, or beyond a limit of the format",
					 tag, chunk->sequence);
	}
	data_copies_reset(&reader->stream.rows.copies);
	return NULL;
}

static bool has_all_segments(const struct section_reader *reader)
{
	for (uint64_t number = 0; reader->part && number < reader->label.number; number++)
		if (!map_get(&reader->recording->segments_read, segment_key(reader, number)))
			return false;
	return true;
}

void section_reader_finish(struct section_reader *reader)
{
	end_span(reader);
	reader->run->duration_ns += reader->sum.duration_ns;
	/* The kernel books a child's CPU time when it ends, so only the whole run's is known. */
	if ((reader->latest.user_ns || reader->latest.system_ns) && has_all_segments(reader)) {
		reader->run->user_ns = reader->latest.user_ns;
		reader->run->system_ns = reader->latest.system_ns;
	}
}

void section_reader_destroy(struct section_reader *reader)
{
	data_tables_free(&reader->tables);
	data_copies_reset(&reader->stream.rows.copies);
	free(reader);
}
