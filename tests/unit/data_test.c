#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "lib/format/native/tables.h"
#include "support/unit.h"

enum {
	CHUNKS = 6,
	SAMPLES_A_CHUNK = 60,
	EVENTS = 3
};

/* Samples written out in full as text, so that two recordings compare whatever their ids. */
struct transcript {
	struct recording *recording;
	struct buffer text;
	size_t samples;
};

struct written {
	struct buffer file, text;
	size_t chunk_ends[CHUNKS + 1]; /* the first is the header's */
};

static void transcribe_location(struct transcript *transcript, uint32_t id)
{
	const struct location *location = recording_location(transcript->recording, id);
	const struct module *module = recording_module(transcript->recording, location->module);
	const struct function *function =
		recording_function(transcript->recording, location->function);

	buffer_printf(&transcript->text, " %s/%" PRIx64 "/%" PRIx64 "/%u/%s/%" PRIx64 "/%d",
		      module->path, module->identity.code_hash, location->address, location->kind,
		      function->name ? function->name : "-", function->size, function->is_thumb);
}

static struct error *transcribe(void *context, const struct sample *sample,
				const struct deferred_stack *deferred)
{
	struct transcript *transcript = context;
	const struct recording *recording = transcript->recording;
	const struct thread *thread = recording_thread(recording, sample->thread);
	uint32_t stack = sample->stack;

	transcript->samples++;
	buffer_printf(&transcript->text, "\n%" PRIu64 " %" PRIu64 " %s %u %u %u %s %" PRIx64,
		      sample->time, sample->period, recording->events.items[sample->event].name,
		      sample->cpu, thread->pid, thread->tid, thread->comm ? thread->comm : "-",
		      sample->data_address);
	transcribe_location(transcript, sample->data);
	for (; !stack_is_empty(stack); stack = recording_stack(recording, stack)->caller)
		transcribe_location(transcript, recording_stack(recording, stack)->location);
	buffer_printf(&transcript->text, " end %u", stack);
	if (deferred) {
		const struct raw_sample *raw = deferred->raw;

		buffer_printf(&transcript->text, " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64,
			      raw->registers.values[1], raw->user_chain.addresses[0],
			      hash_bytes(raw->stack.bytes, raw->stack.size, raw->ip),
			      deferred->space->count ? deferred->space->items[0].bias : 0);
	}
	return NULL;
}

static uint32_t random_location(struct recording *recording, struct data_writer *writer,
				uint64_t *seed)
{
	uint64_t file = random_below(seed, 5), address = random_below(seed, 40) << (13 * file);
	AUTO_FREE char *path = must_asprintf("/lib/%" PRIu64 ".so", file);
	AUTO_FREE char *name = must_asprintf("f\n%" PRIu64, address / 8);
	uint32_t module =
		recording_add_module(recording, &(struct module){MODULE_FILE, .path = path,
								 .identity.code_hash = ~file});
	size_t known = recording->locations.count;
	uint32_t id = recording_add_location(recording, module, address, random_below(seed, 3));

	if (id == known && address % 3) {
		recording_location(recording, id)->function = recording_add_function(
			recording,
			&(struct function){module, file % 2, address, file, file ? name : NULL});
		data_writer_add_name(writer, id);
	}
	return id;
}

static void add_random_sample(struct transcript *transcript, struct data_writer *writer,
			      uint64_t *seed)
{
	struct recording *recording = transcript->recording;
	uint64_t words[] = {random_next(seed), random_next(seed), random_next(seed)};
	struct sample sample = {.time = words[0], .period = words[1] >> (words[1] % 64)};
	struct mapping mapping = {0x1000, 0x2000, words[2] % 3 - 1, 1, true};
	struct raw_sample raw = {.ip = words[0],
				 .registers = {4, 0x6000, words},
				 .user_chain = {words + 2, 1},
				 .stack = {(const uint8_t *)words, words[0] % sizeof(words), 32}};
	struct deferred_stack deferred = {&(struct address_space){&mapping, .count = 1}, &raw};

	sample.event = random_below(seed, EVENTS);
	sample.cpu = random_below(seed, 4) - 1;
	sample.thread = recording_add_thread(recording, words[0] % 3, words[1] % 9,
					     words[2] % 2 ? "app" : NULL);
	sample.stack = random_below(seed, STACK_END_COUNT);
	for (uint64_t depth = 1 + random_below(seed, 6); depth; depth--)
		sample.stack = recording_add_stack(recording, sample.stack,
						   random_location(recording, writer, seed));
	if (!random_below(seed, 4)) {
		sample.data = random_location(recording, writer, seed);
		sample.data_address = random_next(seed);
	}

	const struct deferred_stack *copy = random_below(seed, 4) ? NULL : &deferred;

	data_writer_add_sample(writer, &sample, copy);
	assert_no_error(transcribe(transcript, &sample, copy));
}

static struct written write_random_recording(uint64_t seed)
{
	static const struct event events[EVENTS] = {
		{.name = "cycles"}, {.name = "r11", .scope = SCOPE_USER}, {.name = "faults"}};
	AUTO(recording) *recording = recording_create();
	AUTO(data_writer) *writer = NULL;
	AUTO_CLOSE int fd = memfd_create("recording", 0);
	struct transcript transcript = {.recording = recording};
	struct written written = {0};
	uint32_t indexes[EVENTS];
	size_t got;

	recording_add_run(recording,
			  &(struct run){.command = "./app", .arch = ARCH_ARM, .exit_status = 7});
	recording_add_events(recording, events, EVENTS, indexes);
	warnings_add_prose(&recording->warnings, WARNING_USER_ONLY, "kept");
	assert_no_error(data_writer_create(fd, recording, &writer));
	written.chunk_ends[0] = data_writer_size(writer);
	for (size_t chunk = 1; chunk <= CHUNKS; chunk++) {
		for (int i = 0; i < SAMPLES_A_CHUNK; i++)
			add_random_sample(&transcript, writer, &seed);
		assert_no_error(data_writer_flush(writer));
		written.chunk_ends[chunk] = data_writer_size(writer);
	}
	assert_no_error(data_writer_finish(writer));
	lseek(fd, 0, SEEK_SET);
	assert_no_error(file_read_some(fd, data_writer_size(writer), &written.file, &got));
	written.text = transcript.text;
	return written;
}

static struct error *read_into(struct transcript *transcript, const void *bytes, size_t size)
{
	AUTO(input) *input = NULL;

	*transcript = (struct transcript){.recording = recording_create()};
	TRY(input_open_memory(bytes, size, &input));
	return data_read(input, transcript->recording,
			 recording_add_run(transcript->recording, &(struct run){.path = "test"}),
			 (struct stored_sample_sink){transcribe, transcript});
}

static void free_both(struct written *written, struct transcript *read)
{
	buffer_free(&written->file);
	buffer_free(&written->text);
	buffer_free(&read->text);
	recording_destroy(read->recording);
}

static void random_recordings_read_back_whole(void **state)
{
	(void)state;
	for (uint64_t seed = 1; seed <= 20; seed++) {
		struct written written = write_random_recording(seed);
		struct transcript read;

		assert_no_error(read_into(&read, written.file.bytes, written.file.size));
		assert_string_equal(buffer_text(&read.text), buffer_text(&written.text));
		assert_false(recording_is_damaged(read.recording));
		assert_int_equal(read.recording->runs.items[0].exit_status, 7);
		assert_int_equal(read.recording->warnings.count, 1);
		assert_string_equal(warning_figure(read.recording->warnings.items, "fact").text,
				    "kept");
		free_both(&written, &read);
	}
}

static void a_cut_keeps_the_whole_chunks_before_it(void **state)
{
	struct written written = write_random_recording(1);
	struct transcript read;

	(void)state;
	assert_no_error(read_into(&read, written.file.bytes, written.chunk_ends[3] + 40));
	assert_int_equal(read.samples, 3 * SAMPLES_A_CHUNK);
	assert_memory_equal(read.text.bytes, written.text.bytes, read.text.size);
	assert_true(recording_is_damaged(read.recording));
	free_both(&written, &read);
}

static void samples_in_a_damaged_chunk_count_as_lost(void **state)
{
	(void)state;
	for (size_t chunk = 0; chunk < CHUNKS; chunk++) {
		struct written written = write_random_recording(2);
		struct transcript read;
		uint64_t lost = 0;

		written.file.bytes[written.chunk_ends[chunk] + 13 * chunk] ^= 0x10;
		assert_no_error(read_into(&read, written.file.bytes, written.file.size));
		array_for_each(event, &read.recording->events)
			lost += event->totals.lost;
		assert_int_equal(read.samples, (CHUNKS - 1) * SAMPLES_A_CHUNK);
		assert_int_equal(lost, SAMPLES_A_CHUNK);
		assert_true(warnings_have(&read.recording->warnings, WARNING_DAMAGED_RECORDING));
		free_both(&written, &read);
	}
}

/* Ends a recording after its first data chunk with `chunk`, then a closing chunk. */
static struct error *read_with_chunk(struct chunk chunk, bool *damaged)
{
	struct written written = write_random_recording(3);
	struct transcript read;

	written.file.size = written.chunk_ends[1];
	chunk.sequence = 2;
	assert_no_error(data_put_chunk(&written.file, &chunk));
	assert_no_error(data_put_chunk(&written.file, &(struct chunk){CHUNK_END, .sequence = 3}));

	struct error *error = read_into(&read, written.file.bytes, written.file.size);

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
	data_put_section(&contents, SECTION_STACKS, &section);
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_recordings_read_back_whole),
		cmocka_unit_test(a_cut_keeps_the_whole_chunks_before_it),
		cmocka_unit_test(samples_in_a_damaged_chunk_count_as_lost),
		cmocka_unit_test(what_a_later_release_adds_is_skipped_only_where_allowed),
		cmocka_unit_test(claims_beyond_a_limit_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
