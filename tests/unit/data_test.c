#include "base/clock.h"
#include "lib/format/native/tables.h"
#include "support/random_recording.h"
#include "support/unit.h"

static void free_both(struct random_recording *written, struct transcript *read)
{
	random_recording_free(written);
	transcript_free(read);
}

static void random_recordings_read_back_whole(void **state)
{
	(void)state;
	for (uint64_t seed = 1; seed <= 20; seed++) {
		struct random_recording written = random_recording_write(seed, seed % 2);
		struct transcript read = {0};

		assert_no_error(transcript_read(&read, written.file.bytes, written.file.size));
		assert_string_equal(buffer_text(&read.text), buffer_text(&written.text));
		assert_false(recording_is_damaged(read.recording));
		assert_int_equal(read.recording->runs.items[0].duration_ns,
				 RANDOM_CHUNKS * NS_PER_S);
		assert_int_equal(read.recording->events.items[0].totals.lost, RANDOM_CHUNKS);
		free_both(&written, &read);
	}
}

static void the_description_reads_back(void **state)
{
	struct random_recording written = random_recording_write(1, true);
	struct transcript read = {0};

	(void)state;
	assert_no_error(transcript_read(&read, written.file.bytes, written.file.size));

	const struct run *run = read.recording->runs.items;
	const struct event *events = read.recording->events.items;

	assert_int_equal(run->id, RANDOM_RUN_ID);
	assert_int_equal(run->exit_status, 7);
	assert_int_equal(run->cpu_count, 2);
	assert_int_equal(run->cpus[1].midr, RANDOM_MIDR);
	assert_string_equal(recording_core_type(read.recording, 0, 5), "a72");
	assert_string_equal(events[0].pmu, "armv8_cortex_a72");
	assert_null(events[1].pmu);
	assert_string_equal(events[2].unit, "MiB");
	assert_true(events[2].scale == 0.25);
	/* The stored one once, and the one that the totals give. */
	assert_int_equal(read.recording->warnings.count, 2);
	assert_int_equal(warning_figure(read.recording->warnings.items, "dropped").number, 3);
	free_both(&written, &read);
}

/* Reads a part that holds the segments from `first` to `last`, counted from 1. */
static void read_part(struct transcript *read, const struct random_recording *written, size_t first,
		      size_t last)
{
	size_t start = first > 1 ? written->chunk_ends[first - 1] : written->first_head;
	AUTO_BUFFER struct buffer file = {0};

	assert_no_error(data_start_file(&file, last));
	buffer_put(&file, written->file.bytes + start, written->chunk_ends[last] - start);
	buffer_put(&file, written->endings[last].bytes, written->endings[last].size);
	assert_no_error(transcript_read(read, file.bytes, file.size));
	assert_false(recording_is_damaged(read->recording));
}

static void any_series_of_segments_reads_alone(void **state)
{
	struct random_recording written = random_recording_write(4, true);
	struct transcript read = {0};

	(void)state;
	read_part(&read, &written, 3, 4);
	assert_int_equal(read.text.size, written.text_ends[4] - written.text_ends[2]);
	assert_memory_equal(read.text.bytes, written.text.bytes + written.text_ends[2],
			    read.text.size);
	assert_int_equal(read.recording->runs.items[0].start_time, 3 * NS_PER_S);
	assert_int_equal(read.recording->runs.items[0].duration_ns, 2 * NS_PER_S);
	assert_int_equal(read.recording->events.items[0].totals.lost, 2);
	assert_non_null(warnings_find(&read.recording->warnings, KIND_OF_WARNING(stacks_dropped)));
	free_both(&written, &read);
}

static void overlapping_parts_are_one_run_and_count_once(void **state)
{
	struct random_recording written = random_recording_write(5, true);
	struct transcript read = {0};

	(void)state;
	read_part(&read, &written, 3, 4);
	read_part(&read, &written, 1, 5);
	read_part(&read, &written, 5, 6);

	const struct warnings *warnings = &read.recording->warnings;

	assert_int_equal(warnings->count, 2);
	assert_int_equal(
		warning_figure(warnings_find(warnings, KIND_OF_WARNING(samples_lost)), "lost")
			.number,
		RANDOM_CHUNKS);
	assert_int_equal(read.recording->runs.count, 1);
	assert_int_equal(read.text.size, written.text.size);
	assert_int_equal(read.recording->runs.items[0].start_time, NS_PER_S);
	assert_int_equal(read.recording->runs.items[0].duration_ns, RANDOM_CHUNKS * NS_PER_S);
	assert_int_equal(read.recording->events.items[0].totals.lost, RANDOM_CHUNKS);
	free_both(&written, &read);
}

static void a_damaged_head_costs_no_other_segment(void **state)
{
	(void)state;
	for (size_t lost_chunks = 0; lost_chunks < 2; lost_chunks++) {
		struct random_recording written = random_recording_write(6, true);
		size_t kept_from = written.text_ends[lost_chunks];
		struct transcript read = {0};

		/* Only without the first head are the events unknown, and its samples unreadable.
		 */
		written.file
			.bytes[(lost_chunks ? written.first_head : written.chunk_ends[2]) + 40] ^=
			1;
		assert_no_error(transcript_read(&read, written.file.bytes, written.file.size));
		assert_string_equal(buffer_text(&read.text),
				    buffer_text(&written.text) + kept_from);
		assert_true(recording_is_damaged(read.recording));
		free_both(&written, &read);
	}
}

static void a_cut_keeps_the_whole_chunks_before_it(void **state)
{
	struct random_recording written = random_recording_write(1, false);
	struct transcript read = {0};

	(void)state;
	assert_no_error(transcript_read(&read, written.file.bytes, written.chunk_ends[3] + 40));
	assert_int_equal(read.samples, 3 * SAMPLES_A_CHUNK);
	assert_memory_equal(read.text.bytes, written.text.bytes, read.text.size);
	assert_true(recording_is_damaged(read.recording));
	free_both(&written, &read);
}

static void samples_in_a_damaged_chunk_count_as_lost(void **state)
{
	(void)state;
	for (size_t chunk = 0; chunk < RANDOM_CHUNKS; chunk++) {
		struct random_recording written = random_recording_write(2, false);
		struct transcript read = {0};
		uint64_t lost = 0;

		written.file.bytes[written.chunk_ends[chunk] + 13 * chunk] ^= 0x10;
		assert_no_error(transcript_read(&read, written.file.bytes, written.file.size));
		array_for_each(event, &read.recording->events)
			lost += event->totals.lost;
		assert_int_equal(read.samples, (RANDOM_CHUNKS - 1) * SAMPLES_A_CHUNK);
		assert_int_equal(lost, SAMPLES_A_CHUNK + RANDOM_CHUNKS);
		assert_true(warnings_have(&read.recording->warnings, WARNING_DAMAGED_RECORDING));
		free_both(&written, &read);
	}
}

/* Ends a recording after its first data chunk with `chunk`, then a closing chunk. */
static struct error *read_with_chunk(struct chunk chunk, bool *damaged)
{
	struct random_recording written = random_recording_write(3, false);
	struct transcript read = {0};

	written.file.size = written.chunk_ends[1];
	chunk.sequence = 2;
	assert_no_error(data_put_chunk(&written.file, &chunk));
	assert_no_error(data_put_chunk(&written.file, &(struct chunk){CHUNK_END, .sequence = 3}));

	struct error *error = transcript_read(&read, written.file.bytes, written.file.size);

	*damaged = recording_is_damaged(read.recording);
	free_both(&written, &read);
	return error;
}

static void what_a_later_release_adds_is_skipped_only_where_allowed(void **state)
{
	uint8_t unknown_section[] = {99, 2, 'h', 'i'};
	bool damaged;

	(void)state;
	assert_no_error(read_with_chunk((struct chunk){.kind = 77, .skippable = true}, &damaged));
	assert_false(damaged);
	assert_no_error(read_with_chunk(
		(struct chunk){CHUNK_DATA,
			       .contents = {unknown_section, .size = sizeof(unknown_section)}},
		&damaged));
	assert_false(damaged);
	assert_error_says(read_with_chunk((struct chunk){.kind = 77}, &damaged), "newer armprof");
}

static struct error *read_with_stacks(uint64_t first_id, uint64_t claimed, size_t depth)
{
	AUTO_BUFFER struct buffer contents = {0};
	AUTO_BUFFER struct buffer section = {0};
	bool damaged;

	buffer_put_varint(&section, first_id);
	buffer_put_varint(&section, claimed);
	for (int column = 0; column < 2; column++) {
		buffer_put_varint(&section, depth);
		memset(buffer_grow(&section, depth), 1, depth);
	}
	data_put_tagged(&contents, SECTION_STACKS, &section);
	return read_with_chunk((struct chunk){CHUNK_DATA, .contents = contents}, &damaged);
}

static void claims_beyond_a_limit_are_refused(void **state)
{
	(void)state;
	assert_no_error(read_with_stacks(4000000000, 65536, 65536));
	assert_error_says(read_with_stacks(100000, 65537, 65537), "limit");
	assert_error_says(read_with_stacks(100000, 1ULL << 40, 5), "limit");
	assert_error_says(read_with_stacks(STACK_END_COUNT, 5, 5), "malformed");
}

static void unknown_kinds_columns_and_fields_degrade(void **state)
{
	static const uint8_t sections[] = {
		/* Module 1: kind 99, at "py", with an unknown field. */
		SECTION_MODULES, 18, 1, 1, 13, 12, 99, 0, 0, 3, 'p', 'y', 0, 0, 0, 0, 98, 5, 1, 0,
		/* Location 1: of kind 3, at address 4. */
		SECTION_LOCATIONS, 6, 1, 1, 1, 1 << LOCATION_KIND_BITS | 3, 1, 8,
		/* Stack 32, whole, with an unknown column. */
		SECTION_STACKS, 9, STACK_END_COUNT, 1, 1, STACK_END_COUNT - STACK_COMPLETE, 1, 1,
		77, 1, 5,
		/* A row of kind 50, then a sample; their times, the stack, and an unknown column.
		 */
		SECTION_STREAM, 15, 2, 9, 2, 50, 0, 4, 2, 2, 2, 6, 1, 2 * STACK_END_COUNT, 77, 1,
		5};
	struct random_recording written = random_recording_write(1, false);
	struct transcript read = {0};

	(void)state;
	written.file.size = written.chunk_ends[0];
	assert_no_error(data_put_chunk(
		&written.file,
		&(struct chunk){CHUNK_END, .sequence = 1,
				.contents = {(uint8_t *)sections, .size = sizeof(sections)}}));
	assert_no_error(transcript_read(&read, written.file.bytes, written.file.size));
	assert_false(recording_is_damaged(read.recording));
	assert_string_equal(buffer_text(&read.text),
			    "\n2 0 cycles 4294967295 0 4294967295 4294967295 - - "
			    "[unknown]/0/0/0/-/0/0 py/0/4/0/-/0/0 end 1");
	free_both(&written, &read);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_recordings_read_back_whole),
		cmocka_unit_test(the_description_reads_back),
		cmocka_unit_test(any_series_of_segments_reads_alone),
		cmocka_unit_test(overlapping_parts_are_one_run_and_count_once),
		cmocka_unit_test(a_damaged_head_costs_no_other_segment),
		cmocka_unit_test(unknown_kinds_columns_and_fields_degrade),
		cmocka_unit_test(a_cut_keeps_the_whole_chunks_before_it),
		cmocka_unit_test(samples_in_a_damaged_chunk_count_as_lost),
		cmocka_unit_test(what_a_later_release_adds_is_skipped_only_where_allowed),
		cmocka_unit_test(claims_beyond_a_limit_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
