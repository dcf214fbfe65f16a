#include "support/random_recording.h"

#include <inttypes.h>

#include "base/clock.h"
#include "model/mapping.h"
#include "support/unit.h"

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

static void transcribe_thread(struct transcript *transcript, uint32_t id)
{
	const struct thread *thread = recording_thread(transcript->recording, id);

	buffer_printf(&transcript->text, " %u %u %s %s", thread->pid, thread->tid,
		      thread->comm ?: "-", thread->arguments ?: "-");
}

static struct error *transcribe_task(void *context, const struct task_event *event)
{
	struct transcript *transcript = context;

	buffer_printf(&transcript->text, "\ntask %u %" PRIu64 " %u %u %u", event->change,
		      event->time, event->cpu, event->parent_pid, event->parent_tid);
	transcribe_thread(transcript, event->thread);
	return NULL;
}

static struct error *transcribe(void *context, const struct sample *sample)
{
	struct transcript *transcript = context;
	const struct recording *recording = transcript->recording;
	const struct deferred_stack *deferred = sample->deferred;
	uint32_t stack = sample->stack;

	transcript->samples++;
	buffer_printf(&transcript->text, "\n%" PRIu64 " %" PRIu64 " %s %u %" PRIx64, sample->time,
		      sample->period, recording->events.items[sample->event].name, sample->cpu,
		      sample->data_address);
	transcribe_thread(transcript, sample->thread);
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

static uint32_t random_thread(struct recording *recording, uint64_t *seed)
{
	static const char *const arguments[] = {NULL, "cc1 a.c", "as -o a.o"};
	uint64_t choice = random_next(seed);

	return recording_add_thread_copy(recording,
					 &(struct thread){choice % 2 ? "app" : NULL, choice % 5,
							  choice % 7, arguments[choice % 3]});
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

	sample.event = random_below(seed, RANDOM_EVENTS);
	sample.cpu = random_below(seed, 4) - 1;
	sample.thread = random_thread(recording, seed);
	sample.stack = random_below(seed, STACK_END_COUNT);
	for (uint64_t depth = 1 + random_below(seed, 6); depth; depth--)
		sample.stack = recording_add_stack(recording, sample.stack,
						   random_location(recording, writer, seed));
	if (!random_below(seed, 4)) {
		sample.data = random_location(recording, writer, seed);
		sample.data_address = random_next(seed);
	}
	mapping.module =
		recording_location(recording, recording_stack(recording, sample.stack)->location)
			->module;
	sample.deferred = random_below(seed, 4) ? NULL : &deferred;
	data_writer_add_sample(writer, &sample);
	assert_no_error(transcribe(transcript, &sample));
}

static void add_random_task(struct transcript *transcript, struct data_writer *writer,
			    uint64_t *seed)
{
	struct task_event event = {.change = 1 + random_below(seed, TASK_CHANGE_COUNT - 1),
				   .time = random_next(seed)};

	event.cpu = random_below(seed, 4) - 1;
	event.thread = random_thread(transcript->recording, seed);
	if (event.change == TASK_STARTED) {
		event.parent_pid = random_next(seed);
		event.parent_tid = random_next(seed);
	}
	data_writer_add_task(writer, &event);
	assert_no_error(transcribe_task(transcript, &event));
}

static struct recording *describe_run(void)
{
	static const struct event events[RANDOM_EVENTS] = {
		{.name = "cycles", .pmu = "armv8_cortex_a72"},
		{.name = "r11", .scope = SCOPE_USER},
		{.name = "reads", .unit = "MiB", .scale = 0.25}};
	static const struct core_type cpus[] = {{.name = "a53"}, {5, "a72", RANDOM_MIDR, 3}};
	struct recording *recording = recording_create();
	uint32_t indexes[RANDOM_EVENTS];

	recording_add_run(recording, &(struct run){.id = RANDOM_RUN_ID,
						   .command = "./app",
						   .arch = ARCH_ARM,
						   .cpus = cpus,
						   .cpu_count = COUNT_OF(cpus),
						   .start_time = NS_PER_S,
						   .exit_status = 7});
	recording_add_events(recording, events, RANDOM_EVENTS, indexes);
	WARN(&recording->warnings, stacks_dropped, FIGURE(dropped, 3), FIGURE(samples, 9));
	return recording;
}

static void forget_all(struct recording *recording)
{
	AUTO_FREE bool *keep = must_calloc(recording->modules.count, sizeof(*keep));

	recording_forget(recording, keep);
}

struct random_recording random_recording_write(uint64_t seed, bool in_segments)
{
	AUTO(recording) *recording = describe_run();
	AUTO(data_writer) *writer = NULL;
	struct transcript transcript = {.recording = recording};
	struct random_recording written = {0};
	struct buffer *file = &written.file;

	assert_no_error(data_writer_create(recording, &writer));
	assert_no_error(data_start_file(file, 0));
	written.first_head = file->size;
	assert_no_error(data_writer_start_segment(writer, 0, file));
	written.chunk_ends[0] = file->size;
	for (size_t chunk = 1; chunk <= RANDOM_CHUNKS; chunk++) {
		if (in_segments && chunk > 1) {
			forget_all(recording);
			assert_no_error(data_writer_start_segment(writer, chunk * NS_PER_S, file));
		}
		for (int i = 0; i < SAMPLES_A_CHUNK; i++) {
			add_random_sample(&transcript, writer, &seed);
			if (!random_below(&seed, 3))
				add_random_task(&transcript, writer, &seed);
		}
		recording->runs.items[0].duration_ns += NS_PER_S;
		recording->events.items[0].totals.lost++;
		assert_no_error(data_writer_flush(writer, file));
		assert_no_error(data_writer_end_file(writer, &written.endings[chunk]));
		written.chunk_ends[chunk] = file->size;
		written.text_ends[chunk] = transcript.text.size;
	}
	assert_no_error(data_writer_end_file(writer, file));
	written.text = transcript.text;
	return written;
}

void random_recording_free(struct random_recording *written)
{
	buffer_free(&written->file);
	buffer_free(&written->text);
	for (size_t i = 0; i <= RANDOM_CHUNKS; i++)
		buffer_free(&written->endings[i]);
}

struct error *transcript_read(struct transcript *transcript, const void *bytes, size_t size)
{
	AUTO(input) *input = NULL;

	if (!transcript->recording)
		transcript->recording = recording_create();
	TRY(input_open_memory(bytes, size, &input));
	return data_read(input, "test", transcript->recording,
			 (struct sample_sink){transcribe, transcript, transcribe_task});
}

void transcript_free(struct transcript *transcript)
{
	buffer_free(&transcript->text);
	recording_destroy(transcript->recording);
}
