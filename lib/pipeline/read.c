#include "pipeline/read.h"

#include <elf.h>
#include <errno.h>

#include "format/perf_reader.h"
#include "resolver.h"
#include "stack_builder.h"

/* For a perf.data that never says how far its records are in order. */
#define MOST_UNSETTLED (128U << 20)

struct reader {
	struct recording *recording;
	struct object_store *store;
	uint32_t run;
	struct sample_sink sink;
	/* Both are made on first use, when the input has said what kind of machine it is from. */
	struct resolver *resolver;
	struct stack_builder *builder;
	struct id_list kernel_frames;
};

/* The stored stack has the kernel's frames, if any, or else the user pc. */
static uint32_t unwind_deferred(struct reader *reader, uint32_t stack,
				const struct deferred_stack *deferred)
{
	struct recording *recording = reader->recording;

	if (!reader->builder)
		reader->builder = stack_builder_create(recording, reader->store,
						       &recording->runs.items[reader->run]);
	reader->kernel_frames.count = 0;
	for (; deferred->raw->in_kernel && !stack_is_empty(stack);
	     stack = recording_stack(recording, stack)->caller)
		array_push(&reader->kernel_frames, recording_stack(recording, stack)->location);
	return stack_builder_build(reader->builder, deferred->space, deferred->raw,
				   &reader->kernel_frames);
}

static struct error *take_sample(void *context, const struct sample *stored,
				 const struct deferred_stack *deferred)
{
	struct reader *reader = context;
	struct sample sample = *stored;

	if (deferred)
		sample.stack = unwind_deferred(reader, stored->stack, deferred);
	return reader->sink.take(reader->sink.context, &sample);
}

static struct error *take_record(void *context, struct record *record)
{
	struct reader *reader = context;

	if (!reader->resolver)
		reader->resolver =
			resolver_create(reader->recording, reader->store,
					&(struct resolver_options){.run = reader->run,
								   .sink = {take_sample, reader}});
	resolver_add(reader->resolver, record);
	return resolver_footprint(reader->resolver) > MOST_UNSETTLED
		       ? resolver_settle(reader->resolver, 0, MOST_UNSETTLED)
		       : NULL;
}

static struct error *settle(void *context, uint64_t time)
{
	struct reader *reader = context;

	return reader->resolver ? resolver_settle(reader->resolver, time, SIZE_MAX) : NULL;
}

static struct error *read_perf_data(struct reader *reader, struct input *input)
{
	struct recording *recording = reader->recording;

	recording->runs.items[reader->run].from_perf = true;
	TRY(perf_data_read(input, recording, reader->run,
			   (struct record_sink){take_record, settle, reader}));
	TRY(settle(reader, UINT64_MAX));
	for (uint32_t i = 0; reader->resolver && i < recording->events.count; i++) {
		struct event_tally tally = resolver_tally(reader->resolver, i);
		struct event event = recording->events.items[i];

		event.totals =
			(struct event_totals){.lost = tally.lost, .throttles = tally.throttles};
		event_warn_of_losses(&event, tally.samples, &recording->warnings);
		event_totals_add(&recording->events.items[i].totals, &event.totals);
	}
	return NULL;
}

static bool is_text(const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < MIN(size, 512); i++)
		if (bytes[i] < '\t')
			return false;
	return true;
}

static struct error *explain_foreign(const uint8_t *bytes, size_t size)
{
	const char *what = "is not a recording";

	if (!size)
		what = "is empty";
	else if (size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0)
		what = "is an ELF file, not a recording";
	else if (is_text(bytes, size))
		what = "is a text file, not a recording";
	return error_new("%s; `armprof record` makes one, and a perf.data is read too", what);
}

static struct error *read_any(struct reader *reader, struct input *input)
{
	const uint8_t *bytes;
	size_t size;

	TRY(input_peek(input, DATA_MAGIC_SIZE, &bytes, &size));
	if (data_detect(bytes, size))
		return data_read(input, reader->recording, reader->run,
				 (struct stored_sample_sink){take_sample, reader});
	if (perf_data_detect(bytes, size))
		return read_perf_data(reader, input);
	if (!size && input_is_damaged(input))
		return error_new("the compressed file is cut off; copy it again");
	return explain_foreign(bytes, size);
}

static const char *shown_name(const char *path)
{
	return strcmp(path, "-") == 0 ? "standard input" : path;
}

struct error *pipeline_read_input(struct input *input, const char *path,
				  struct recording *recording, struct object_store *store,
				  struct sample_sink sink)
{
	struct run run = {.path = path, .exit_status = NO_EXIT_STATUS};
	struct reader reader = {recording, store, recording_add_run(recording, &run), .sink = sink};
	struct error *error = read_any(&reader, input);

	if (reader.resolver)
		resolver_destroy(reader.resolver);
	if (reader.builder)
		stack_builder_destroy(reader.builder);
	array_free(&reader.kernel_frames);
	return error_wrap(error, "%s", shown_name(path));
}

static struct error *explain_unopened(const char *path, struct error *error)
{
	int code = error->code;

	if (code == ENOENT)
		return error_first(error_new("%s; run `armprof record` first, or name a recording "
					     "with -i",
					     error->message),
				   error);
	if (code == EACCES)
		return error_first(
			error_new("%s; a recording is readable by its owner alone, so use "
				  "sudo or chown",
				  error->message),
			error);
	if (code != EISDIR)
		return error;
	error_free(error);
	return error_first(perf_data_explain_folder(path),
			   error_new("is a folder, not a recording; name a file in it with -i"));
}

struct error *pipeline_read(const char *path, struct recording *recording,
			    struct object_store *store, struct sample_sink sink)
{
	AUTO(input) *input = NULL;
	struct error *error = input_open(path, &input);

	if (error)
		return error_wrap(explain_unopened(path, error), "%s", shown_name(path));
	return pipeline_read_input(input, path, recording, store, sink);
}
