#include "pipeline/read.h"

#include <errno.h>

#include "base/content.h"
#include "format/data.h"
#include "format/perf_reader.h"
#include "pipeline/hosts.h"
#include "stack_builder.h"
#include "stages.h"
#include "wait_joiner.h"

/* For a perf.data that never says how far its records are in order. */
#define MOST_UNSETTLED (128U << 20)

struct input_reader {
	struct recording *recording;
	struct object_store *store;
	struct sample_sink sink;
	uint32_t run;	   /* of a perf.data */
	struct host *host; /* likewise */
	/* Both are made on first use, when the input has said what kind of machine it is from. */
	struct stages *stages;
	struct stack_builder *builder;
	struct id_list kernel_frames;
	struct wait_joiner joiner;
};

/* The stored stack has the kernel's frames, if any, or else the user pc. */
static uint32_t unwind_deferred(struct input_reader *reader, const struct sample *sample)
{
	struct recording *recording = reader->recording;
	const struct deferred_stack *deferred = sample->deferred;

	if (!reader->builder)
		reader->builder = stack_builder_create(recording, reader->store,
						       &recording->runs.items[sample->run], NULL);
	reader->kernel_frames.count = 0;
	for (uint32_t stack = sample->stack; deferred->raw->in_kernel && !stack_is_empty(stack);
	     stack = recording_stack(recording, stack)->caller)
		array_push(&reader->kernel_frames, recording_stack(recording, stack)->location);
	return stack_builder_build(reader->builder, deferred->space, deferred->raw,
				   &reader->kernel_frames);
}

static struct error *take_sample(void *context, const struct sample *sample)
{
	struct input_reader *reader = context;

	if (sample->state && !sample->deferred)
		return wait_joiner_take(&reader->joiner, sample);
	if (!sample->deferred)
		return reader->sink.take(reader->sink.context, sample);

	struct sample unwound = *sample;

	unwound.stack = unwind_deferred(reader, sample);
	unwound.deferred = NULL;
	return reader->sink.take(reader->sink.context, &unwound);
}

static struct error *take_task(void *context, const struct task_event *event)
{
	struct input_reader *reader = context;

	if (!task_event_is_switch(event))
		array_push(&reader->recording->task_events, *event);
	return sink_take_task(&reader->sink, event);
}

static struct sample_sink sink_of(struct input_reader *reader)
{
	return (struct sample_sink){take_sample, reader, take_task};
}

static struct error *take_record(void *context, struct record *record)
{
	struct input_reader *reader = context;

	if (!reader->stages)
		reader->stages = stages_create(reader->recording, reader->store,
					       &(struct stages_options){.run = reader->run,
									.host = reader->host,
									.sink = sink_of(reader)});
	stages_add(reader->stages, record);
	return stages_footprint(reader->stages) > MOST_UNSETTLED
		       ? stages_settle(reader->stages, 0, MOST_UNSETTLED)
		       : NULL;
}

static struct error *settle(void *context, uint64_t time)
{
	struct input_reader *reader = context;

	return reader->stages ? stages_settle(reader->stages, time, SIZE_MAX) : NULL;
}

static struct error *read_perf_data(struct input_reader *reader, struct input *input,
				    const char *path)
{
	struct recording *recording = reader->recording;
	struct run run = {.source = RUN_PERF, .path = path, .exit_status = NO_EXIT_STATUS};

	reader->run = recording_add_run(recording, &run);
	reader->host = recorded_host_create(recording, reader->store);
	TRY(perf_data_read(input, recording, reader->run,
			   (struct record_sink){take_record, settle, reader}));
	TRY(settle(reader, UINT64_MAX));
	for (uint32_t i = 0; reader->stages && i < recording->events.count; i++) {
		struct event_tally tally = stages_tally(reader->stages, i);
		struct event event = recording->events.items[i];

		event.totals = (struct event_totals){.lost = tally.lost,
						     .lost_in_kernel = tally.lost_in_kernel,
						     .throttles = tally.throttles};
		event_warn_of_losses(&event, tally.samples, &recording->warnings);
		event_totals_add(&recording->events.items[i].totals, &event.totals);
	}
	return NULL;
}

static struct error *explain_foreign(enum content content)
{
	const char *what = "is not a recording";

	if (content == CONTENT_EMPTY)
		what = "is empty";
	else if (content == CONTENT_ELF)
		what = "is an ELF file, not a recording";
	else if (content == CONTENT_TEXT)
		what = "is a text file, not a recording";
	return error_new("%s; `armprof record` makes one, and a perf.data is read too", what);
}

static struct error *read_any(struct input_reader *reader, struct input *input, const char *path)
{
	const uint8_t *bytes;
	size_t size;

	TRY(input_peek(input, CONTENT_PEEK_SIZE, &bytes, &size));

	enum content content = content_detect(bytes, size);

	if (content == CONTENT_RECORDING)
		return data_read(input, path, reader->recording, sink_of(reader));
	if (content == CONTENT_PERF_DATA)
		return read_perf_data(reader, input, path);
	if (!size && input_is_damaged(input))
		return error_new("the compressed file is cut off; copy it again");
	return explain_foreign(content);
}

static const char *shown_name(const char *path)
{
	return strcmp(path, "-") == 0 ? "standard input" : path;
}

struct error *pipeline_read_input(struct input *input, const char *path,
				  struct recording *recording, struct object_store *store,
				  struct sample_sink sink)
{
	struct input_reader reader = {recording, store, .sink = sink,
				      .joiner = {recording, .sink = sink}};
	struct error *error = read_any(&reader, input, path) ?: wait_joiner_finish(&reader.joiner);

	wait_joiner_free(&reader.joiner);
	if (reader.stages)
		stages_destroy(reader.stages);
	if (reader.host)
		host_destroy(reader.host);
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
