#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "cmd/options/record.h"
#include "output/progress.h"
#include "pipeline/archiver.h"

#define POLL_INTERVAL (200 * NS_PER_MS)

struct job {
	struct record_options options;
	struct warnings warnings;
	struct recorder_progress progress;
};

static void print_data_rate(const struct capture_info *info)
{
	uint64_t per_second = 0;

	for (size_t i = 0; i < info->event_count; i++) {
		const struct event *event = &info->events[i];

		if (!event->frequency && !event->counts_ns) {
			command_note("storing up to %s of stack a sample, before compression",
				     format_size(info->stack_copy_size).text);
			return;
		}
		per_second += event->frequency ? event->frequency : NS_PER_S / event->period;
	}
	command_note("storing up to %s/s of stack for each busy CPU, before compression",
		     format_size(per_second * info->stack_copy_size).text);
}

static char *describe_next_step(const struct recording_file *file)
{
	const char *output = recording_file_is_in_place(file) ? recording_file_name(file) : "FILE";

	if (strcmp(output, "armprof.data") == 0)
		return must_strdup("armprof report");
	return text_join_command((char *[]){"armprof", "report", "-i", (char *)output, NULL});
}

static void print_summary(const struct job *job, const struct capture_info *info,
			  const struct recording_file *file)
{
	const struct recorder_progress *progress = &job->progress;
	AUTO_FREE char *events = info->event_count == 1
					 ? must_strdup(info->events[0].name)
					 : must_asprintf("%zu events", info->event_count);
	AUTO_FREE char *next = describe_next_step(file);

	command_note("%s sample%s of %s in %s, %s lost; %s in %s%s",
		     format_count(progress->samples).text, progress->samples == 1 ? "" : "s",
		     events, format_duration(progress->duration_ns).text,
		     format_count(progress->lost).text, format_size(progress->bytes).text,
		     recording_file_name(file),
		     progress->is_full ? ", which reached --max-size" : "");
	command_note("next: %s", next);
}

static void show_progress(struct progress_line *line, const struct recorder_progress *progress)
{
	AUTO_FREE char *text = must_asprintf(
		"[armprof %.1f s, %s samples, %s lost, %s]",
		(double)progress->duration_ns / NS_PER_S, format_count(progress->samples).text,
		format_count(progress->lost).text, format_size(progress->bytes).text);

	progress_show(line, text);
}

static struct error *supervise(struct job *job, struct capture *capture, struct recorder *recorder)
{
	__attribute__((cleanup(progress_clear))) struct progress_line line = {0};
	bool ended = false, told_to_end = false;

	TRY(recorder_start(recorder));
	for (;;) {
		TRY(capture_wait(capture, POLL_INTERVAL, &ended));
		if (ended)
			return NULL;
		TRY(recorder_poll(recorder, &job->progress));
		if (job->progress.is_full && !told_to_end) {
			capture_end_early(capture);
			told_to_end = true;
		}
		if (!job->options.quiet)
			show_progress(&line, &job->progress);
	}
}

static int fail_midway(const struct job *job, const struct capture *capture,
		       const struct recording_file *file, struct error *error)
{
	int status = command_fail(error);
	AUTO_FREE char *next = describe_next_step(file);

	if (job->progress.samples && recording_file_is_in_place(file))
		command_note("what was written until then can be reported: %s", next);
	measure_note_running(capture);
	return status;
}

static int check_strict(const struct job *job, int status)
{
	if (!job->options.capture.strict || !job->progress.uncounted)
		return status;
	return command_fail(error_new("--strict: %s went uncounted; see the warning above",
				      job->progress.uncounted));
}

static int record_capture(struct job *job, struct capture *capture, struct recording_file *file)
{
	const struct record_options *options = &job->options;
	AUTO(archiver) *archiver = archiver_create(file, options->max_size);
	AUTO(recorder) *recorder = NULL;
	struct error *error = recorder_create(capture, archiver_sink(archiver), &options->recorder,
					      &job->warnings, &recorder);

	if (error)
		return command_fail(error);

	size_t early_warnings = job->warnings.count;

	command_print_warnings(&job->warnings, 0);
	if (options->sampling.call_graph == CALL_GRAPH_DWARF && !options->quiet)
		print_data_rate(capture_info(capture));
	error = capture_start(capture);
	if (error)
		return measure_fail_start(capture, error);
	error = supervise(job, capture, recorder);
	capture_release_signals();
	if (!error)
		error = recorder_finish(recorder, &job->progress);
	command_print_warnings(&job->warnings, early_warnings);
	if (error)
		return fail_midway(job, capture, file, error);
	if (!options->quiet)
		print_summary(job, capture_info(capture), file);
	return check_strict(job, measure_finish(capture));
}

static int open_and_record(struct job *job)
{
	const struct record_options *options = &job->options;
	AUTO(recording_file) *file = NULL;
	AUTO(capture) *capture = NULL;
	struct error *error = recording_file_open(options->output, !options->no_backup, &file);

	if (!error)
		error = capture_open(&options->capture, &job->warnings, &capture);
	return error ? command_fail(error) : record_capture(job, capture, file);
}

static int run_record(int argc, char **argv)
{
	struct job job = {0};

	record_parse_options(argc, argv, &job.options);

	int status = open_and_record(&job);

	warnings_free(&job.warnings);
	measure_options_free(&job.options.capture);
	return status;
}

COMMAND(10, .name = "record", .summary = "Sample a program, with call chains, into armprof.data",
	.run = run_record, .failure_status = EXIT_MEASURE_FAILED)
