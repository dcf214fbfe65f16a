#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "cmd/options/record.h"
#include "output/progress.h"

#define POLL_INTERVAL (200 * NS_PER_MS)
#define POLL_INTERVAL_IN_DUMP (20 * NS_PER_MS)

struct job {
	struct record_options options;
	struct warnings warnings;
	struct capture *capture;
	struct archiver *archiver;
	struct aftercare *aftercare;
	struct recorder_progress progress;
	struct progress_line line;
	bool is_dumping;
	struct finished_file last_file;
	uint64_t file_count, file_bytes;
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

/* `path` is NULL for a stream. */
static char *describe_next_step(const char *path)
{
	if (path && strcmp(path, "armprof.data") == 0)
		return must_strdup("armprof report");
	return text_join_command(
		(char *[]){"armprof", "report", "-i", (char *)(path ?: "FILE"), NULL});
}

static char *describe_span(const struct job *job)
{
	uint64_t whole = job->progress.duration_ns, kept = job->last_file.duration_ns;

	if (time_or_size_is_set(&job->options.archive.keep_last) && kept < whole / 20 * 19)
		return must_asprintf("the last %s of %s", format_duration(kept).text,
				     format_duration(whole).text);
	return must_strdup(format_duration(whole).text);
}

static char *describe_files(const struct job *job)
{
	const struct finished_file *last = &job->last_file;

	if (!last->is_numbered || job->file_count == 1)
		return must_asprintf("%s in %s", format_size(last->bytes).text, last->name);
	return must_asprintf("%s in %s files, up to %s", format_size(job->file_bytes).text,
			     format_count(job->file_count).text, last->name);
}

static void print_summary(const struct job *job, const struct capture_info *info)
{
	const struct recorder_progress *progress = &job->progress;
	AUTO_FREE char *events = info->event_count == 1
					 ? must_strdup(info->events[0].name)
					 : must_asprintf("%zu events", info->event_count);
	AUTO_FREE char *span = describe_span(job);
	AUTO_FREE char *files = describe_files(job);
	AUTO_FREE char *next =
		describe_next_step(job->last_file.is_in_place ? job->last_file.name : NULL);

	command_note("%s sample%s of %s in %s, %s lost; %s%s", format_count(progress->samples).text,
		     progress->samples == 1 ? "" : "s", events, span,
		     format_count(progress->lost).text, files,
		     progress->is_full ? ", which reached --max-size" : "");
	command_note("next: %s", next);
}

static void show_progress(struct job *job)
{
	const struct recorder_progress *progress = &job->progress;
	AUTO_FREE char *text = must_asprintf(
		"[armprof %.1f s, %s samples, %s lost, %s]",
		(double)progress->duration_ns / NS_PER_S, format_count(progress->samples).text,
		format_count(progress->lost).text, format_size(progress->bytes).text);

	progress_show(&job->line, text);
}

static void complain(void *context, struct error *problem)
{
	progress_clear(&((struct job *)context)->line);
	command_note("warning: %s", problem->message);
	error_free(problem);
}

static void note_file(struct job *job, struct finished_file *file)
{
	if (file->was_asked && !job->options.quiet) {
		progress_clear(&job->line);
		command_note("%s samples in %s are in %s", format_count(file->samples).text,
			     format_duration(file->duration_ns).text, file->name);
	}
	if (file->is_in_place)
		aftercare_add(job->aftercare, file);
	job->file_count++;
	job->file_bytes += file->bytes;
	free(job->last_file.name);
	job->last_file = *file;
}

static struct error *take_finished_files(struct job *job)
{
	struct finished_file file;

	while (archiver_take_finished(job->archiver, &file)) {
		if (file.was_asked) {
			capture_end_dump(job->capture, !file.error);
			job->is_dumping = false;
		}
		if (!file.error) {
			note_file(job, &file);
			continue;
		}
		free(file.name);
		if (!time_or_size_is_set(&job->options.archive.keep_last))
			return file.error;
		/* The past is still held, and the next dump may succeed. */
		complain(job, file.error);
	}
	return NULL;
}

static struct error *supervise(struct job *job, struct recorder *recorder)
{
	struct capture *capture = job->capture;
	bool ended = false;

	TRY(recorder_start(recorder));
	for (;;) {
		TRY(capture_wait(capture, job->is_dumping ? POLL_INTERVAL_IN_DUMP : POLL_INTERVAL,
				 &ended));
		if (ended)
			return NULL;
		if (capture_begin_dump(capture)) {
			job->is_dumping = true;
			TRY(recorder_save(recorder));
		}
		TRY(recorder_poll(recorder, &job->progress));
		TRY(take_finished_files(job));
		aftercare_poll(job->aftercare);
		if (job->progress.is_full)
			capture_end_early(capture);
		if (!job->options.quiet)
			show_progress(job);
	}
}

static int fail_midway(const struct job *job, struct error *error)
{
	int status = command_fail(error);
	const char *path = archiver_unfinished_path(job->archiver);
	AUTO_FREE char *next = describe_next_step(path ?: job->last_file.name);

	if (path || job->last_file.is_in_place)
		command_note("what was written until then can be reported: %s", next);
	measure_note_running(job->capture);
	return status;
}

static int check_strict(const struct job *job, int status)
{
	if (!job->options.capture.strict || !job->progress.uncounted)
		return status;
	return command_fail(error_new("--strict: %s went uncounted; see the warning above",
				      job->progress.uncounted));
}

static int record_capture(struct job *job)
{
	const struct record_options *options = &job->options;
	struct capture *capture = job->capture;
	AUTO(recorder) *recorder = NULL;
	struct error *error = recorder_create(capture, archiver_sink(job->archiver),
					      &options->recorder, &job->warnings, &recorder);

	if (error)
		return command_fail(error);

	size_t early_warnings = job->warnings.count;

	command_print_warnings(&job->warnings, 0);
	if (options->sampling.call_graph == CALL_GRAPH_DWARF && !options->quiet)
		print_data_rate(capture_info(capture));
	if (archiver_makes_parts(&options->archive))
		capture_accept_dumps(capture);
	error = capture_start(capture);
	if (error)
		return measure_fail_start(capture, error);
	error = supervise(job, recorder);
	progress_clear(&job->line);
	capture_release_signals();
	error = error ?: recorder_finish(recorder, &job->progress);
	recorder_destroy(TAKE(recorder));
	error = error_first(error, take_finished_files(job));
	capture_end_dump(capture, !error);
	command_print_warnings(&job->warnings, early_warnings);
	aftercare_finish(job->aftercare);
	if (error)
		return fail_midway(job, error);
	if (!options->quiet)
		print_summary(job, capture_info(capture));
	return check_strict(job, measure_finish(capture));
}

static int open_and_record(struct job *job)
{
	struct record_options *options = &job->options;

	options->aftercare.complain = complain;
	options->aftercare.context = job;

	AUTO(aftercare) *aftercare = aftercare_create(&options->aftercare);
	AUTO(archiver) *archiver = NULL;
	AUTO(capture) *capture = NULL;
	struct error *error = archiver_create(&options->archive, &archiver)
				      ?: capture_open(&options->capture, &job->warnings, &capture);

	job->aftercare = aftercare;
	job->archiver = archiver;
	job->capture = capture;
	return error ? command_fail(error) : record_capture(job);
}

static int run_record(int argc, char **argv)
{
	struct job job = {0};

	record_parse_options(argc, argv, &job.options);

	int status = open_and_record(&job);

	free(job.last_file.name);
	warnings_free(&job.warnings);
	measure_options_free(&job.options.capture);
	return status;
}

COMMAND(10, .name = "record", .summary = "Sample a program, with call chains, into armprof.data",
	.run = run_record, .failure_status = EXIT_MEASURE_FAILED)
