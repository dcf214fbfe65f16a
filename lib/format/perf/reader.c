/* Opens a perf.data in either mode, and says what is wrong with it. */
#include <inttypes.h>
#include <unistd.h>

#include "base/text.h"
#include "header.h"
#include "next_period.h"
#include "stream.h"

bool perf_data_detect(const uint8_t *bytes, size_t size)
{
	return content_detect(bytes, size) == CONTENT_PERF_DATA;
}

static struct error *report_trace(const struct perf_stream *stream, const char *path)
{
	static const char remedy[] = "turn it into samples with `perf inject --itrace`";

	if (!stream->trace_size)
		return NULL;
	if (!stream->delivery.samples)
		return error_new(
			"it holds only a hardware trace (AUX data), which armprof does not "
			"decode; %s",
			remedy);
	WARN(&stream->description.recording->warnings, perf_trace_left_out, FIGURE(path, path),
	     FIGURE(size, stream->trace_size), FIGURE(remedy, remedy));
	return NULL;
}

static bool may_have_joined_chains(const struct perf_description *description,
				   const struct run *run)
{
	array_for_each(argument, &description->arguments)
		if (strcmp(*argument, "--no-callchain-joiner") == 0)
			return false;
	return run->call_graph == CALL_GRAPH_AUTO && perf_simpleperf_unwinds(description);
}

/* What the file cannot tell, and what it holds that is not read. */
static void report_limits(const struct perf_stream *stream, const struct run *run, const char *path)
{
	const struct perf_description *description = &stream->description;
	struct warnings *warnings = &description->recording->warnings;
	bool is_pipe = stream->end == UINT64_MAX, has_branches = false, has_fields = false;
	bool has_next_periods = false;

	array_for_each(event, &description->events) {
		has_next_periods |= perf_tells_next_period(&event->attr) &&
				    !(event->attr.sample_type & PERF_SAMPLE_STREAM_ID);
		has_branches |= (event->attr.sample_type & PERF_SAMPLE_BRANCH_STACK) != 0;
		has_fields |= event->attr.type == PERF_TYPE_TRACEPOINT &&
			      event->attr.sample_type & PERF_SAMPLE_RAW;
	}
	if (is_pipe && !run->damaged)
		WARN(warnings, perf_pipe_has_no_end, FIGURE(path, path));
	if (is_pipe && has_fields && !description->tracing.size)
		WARN(warnings, perf_pipe_fields_left_out, FIGURE(path, path));
	if (has_next_periods && !perf_is_own_export(description))
		WARN(warnings, perf_periods_are_early, FIGURE(path, path));
	if (!description->machine && run->arch == ARCH_ARM)
		WARN(warnings, perf_arch_guessed, FIGURE(path, path));
	if (has_branches)
		WARN(warnings, perf_branches_left_out, FIGURE(path, path));
	if (may_have_joined_chains(description, run))
		WARN(warnings, simpleperf_joins_chains, FIGURE(path, path));
}

static struct error *finish(struct perf_stream *stream, const struct error *damage)
{
	struct recording *recording = stream->description.recording;
	struct run *run = &recording->runs.items[stream->delivery.run];
	const char *path = run->path ? run->path : "perf.data";

	if (damage && !stream->delivery.samples)
		return error_new("no sample of this perf.data can be read: %s", damage->message);
	TRY(report_trace(stream, path));
	TRY(perf_deliver_end(&stream->delivery));
	if (perf_is_own_export(&stream->description) &&
	    strstr(stream->description.version, PERF_OWN_DAMAGED)) {
		run->damaged = true;
		WARN(&recording->warnings, export_of_damaged_recording, FIGURE(path, path));
	}
	/* perf lists only the files with samples, so the others have no ID even then. */
	if (stream->delivery.has_unidentified_file && !stream->description.build_ids.ids.count)
		WARN(&recording->warnings, perf_data_lacks_build_ids, FIGURE(path, path));
	if (damage) {
		run->damaged = true;
		WARN(&recording->warnings, perf_data_damaged, FIGURE(path, path),
		     FIGURE(damage, damage->message), FIGURE(samples, stream->delivery.samples));
	}
	report_limits(stream, run, path);
	return NULL;
}

/* `damage`, which it frees, is what is already known to be wrong. */
static struct error *read_from(struct perf_stream *stream, uint64_t start, struct error *damage,
			       const struct input *original)
{
	struct error *error = perf_stream_read(stream, start);

	if (stream->is_fatal)
		return error_first(error, damage);
	error = error_wrap(error, "at byte %" PRIu64, input_position(stream->input));
	damage = error_first(damage, error);
	if (!damage && input_is_damaged(original))
		damage = error_new("its compression is cut off or damaged");
	error = finish(stream, damage);
	error_free(damage);
	return error;
}

static struct error *read_file_mode(struct perf_stream *stream)
{
	AUTO(input) *copy = NULL;
	struct input *original = stream->input;
	struct perf_header header = {0};
	struct cursor fields;

	TRY(perf_stream_peek(stream, PERF_FILE_HEADER_SIZE, &fields));
	TRY(perf_header_parse(fields, &header));
	if (input_seekable_fd(original) < 0) {
		TRY(perf_spool(original, &copy));
		stream->input = copy;
	}
	TRY(perf_header_read_sections(input_seekable_fd(stream->input), &header,
				      &stream->description));
	stream->end = header.data.offset + MIN(header.data.size, INT64_MAX);
	return read_from(stream, header.data.offset, header.damage, original);
}

static struct error *read_any_mode(struct perf_stream *stream, struct recording *recording)
{
	struct cursor bytes;

	TRY(perf_stream_peek(stream, PERF_PIPE_HEADER_SIZE, &bytes));
	if (bytes.left < PERF_PIPE_HEADER_SIZE || !perf_data_detect(bytes.at, bytes.left))
		return error_new("it ends before perf.data's header does");

	const uint8_t *magic = cursor_take(&bytes, PERF_MAGIC_SIZE);

	if (memcmp(magic, PERF_OBSOLETE_MAGIC, PERF_MAGIC_SIZE) == 0)
		return error_new("it is in the format of perf before Linux 3.4; record it again "
				 "with a later perf");
	bytes.big_endian = memcmp(magic, PERF_SWAPPED_MAGIC, PERF_MAGIC_SIZE) == 0;
	perf_description_init(&stream->description, recording, bytes.big_endian);
	if (cursor_u64(&bytes) == PERF_PIPE_HEADER_SIZE)
		return read_from(stream, PERF_PIPE_HEADER_SIZE, NULL, stream->input);
	return read_file_mode(stream);
}

struct error *perf_data_read(struct input *input, struct recording *recording, uint32_t run,
			     struct record_sink sink)
{
	struct perf_stream stream = {
		.delivery = {.description = &stream.description,
			     .run = run,
			     .sink = sink,
			     .deferred.sink = sink},
		.input = input,
		.end = UINT64_MAX,
	};
	struct error *error = read_any_mode(&stream, recording);

	if (stream.decompressor)
		decompressor_destroy(stream.decompressor);
	buffer_free(&stream.unpacked);
	perf_delivery_free(&stream.delivery);
	perf_description_free(&stream.description);
	return error;
}

struct error *perf_data_explain_folder(const char *path)
{
	AUTO_FREE char *header = must_asprintf("%s/data", path);
	AUTO_FREE char *part = must_asprintf("%s/data.0", path);

	if (access(header, F_OK) != 0)
		return NULL;
	if (access(part, F_OK) == 0)
		return perf_feature_refusal(FEATURE_DIR_FORMAT);
	return error_new("it is a folder from `perf record --kcore`; the samples are in %s",
			 header);
}
