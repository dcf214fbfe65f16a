/* armprof stat: counts events. */
#include <string.h>

#include "base/clock.h"
#include "base/output_file.h"
#include "cmd/options/result_file.h"
#include "cmd/options/stat.h"
#include "events/cpu_info.h"
#include "output/stat.h"
#include "profile/saved_counts.h"

struct stat_command {
	struct stat_options options;
	struct output_file *file;
	bool has_printed;
	struct count_series series;
	struct metric_results metrics;
	struct warnings warnings;
	size_t warnings_printed;
};

/* Where a script reads the result from standard error, nothing is added that the result says. */
static void print_warnings(struct stat_command *stat)
{
	bool is_shared = !stat->options.path && !stat->options.input &&
			 (stat->options.separator || stat->options.format != FORMAT_TEXT);
	bool is_beyond_columns = warnings_have(&stat->warnings, WARNING_LOW_COVERAGE);

	if (!is_shared || (stat->options.format != FORMAT_JSON && is_beyond_columns))
		command_print_warnings(&stat->warnings, stat->warnings_printed);
	stat->warnings_printed = stat->warnings.count;
}

static void work_out_metrics(struct stat_command *stat)
{
	metric_results_free(&stat->metrics);
	if (stat->options.capture.metrics)
		metrics_work_out(&stat->series,
				 &(struct metric_request){.text = stat->options.capture.metrics},
				 &stat->metrics);
}

static struct error *print_report(struct stat_command *stat, struct stat_report report)
{
	report.series = &stat->series;
	report.metrics = &stat->metrics;
	report.warnings = &stat->warnings;
	report.is_first = !stat->has_printed;
	/* The verdict is to be the last word. */
	if (stat->options.capture.metrics)
		print_warnings(stat);
	if (!stat->has_printed)
		TRY(output_file_create(stat->file));
	stat->has_printed = true;

	/* It has a buffer, so a result is not torn by the workload's output. */
	FILE *out = output_file_stream(stat->file);

	if (stat->options.separator)
		stat_print_separated(out, &report, stat->options.separator);
	else if (stat->options.format == FORMAT_JSON)
		stat_print_json(out, &report);
	else if (stat->options.format == FORMAT_CSV)
		stat_print_csv(out, &report);
	else
		stat_print_text(out, &report);
	TRY(output_file_publish(stat->file));
	if (report.is_first)
		result_file_note_backup(stat->file);
	print_warnings(stat);
	return NULL;
}

static struct error *print_counts(struct stat_command *stat, const struct capture *capture,
				  bool ended, uint64_t time_ns)
{
	AUTO_FREE char *target = measure_target_text(&stat->options.capture.target);

	work_out_metrics(stat);
	return print_report(stat,
			    (struct stat_report){
				    .command = capture_info(capture)->command,
				    .target = target,
				    .exit_status = ended ? capture_outcome(capture).exit_status
							 : NO_EXIT_STATUS,
				    .ended_command = capture_outcome(capture).ended_command,
				    .is_repeated = stat->options.runs,
				    .is_interval = stat->options.interval_ns,
				    .time_ns = time_ns,
			    });
}

static struct error *take_counts(struct stat_command *stat, struct capture *capture)
{
	struct capture_outcome outcome = capture_outcome(capture);
	struct counts counts = {0};
	struct error *error = capture_read_counts(capture, &counts);

	if (stat->options.interval_ns) {
		count_series_free(&stat->series);
		outcome.has_cpu_time = false; /* it is known only for the whole */
	}
	/* What a failed run counted says nothing about the others. */
	if (stat->series.runs && (outcome.exit_status || outcome.signal))
		WARN(&stat->warnings, failed_run_left_out, FIGURE(run, stat->series.runs + 1),
		     FIGURE(status, outcome.exit_status), FIGURE(signal, outcome.signal));
	else if (!error)
		error = count_series_add(&stat->series, &counts, &outcome);
	counts_free(&counts);
	return error;
}

static bool is_last_run(const struct stat_command *stat, const struct capture *capture)
{
	struct capture_outcome outcome = capture_outcome(capture);

	return stat->series.runs >= stat->options.runs || outcome.exit_status || outcome.signal;
}

static struct error *count_to_end(struct stat_command *stat, struct capture *capture,
				  uint64_t start)
{
	uint64_t interval = stat->options.interval_ns;

	for (bool ended = false; !ended;) {
		uint64_t elapsed = clock_ns(CLOCK_MONOTONIC) - start;

		TRY(capture_wait(capture, interval ? interval - elapsed % interval : UINT64_MAX,
				 &ended));
		TRY(take_counts(stat, capture));
		if (is_last_run(stat, capture))
			TRY(print_counts(stat, capture, ended, clock_ns(CLOCK_MONOTONIC) - start));
	}
	return NULL;
}

static struct error *check_strict(const struct stat_command *stat)
{
	array_for_each(count, &stat->series.counts.rows)
		if (stat->options.capture.strict && count->status == COUNT_NOT_COUNTED &&
		    !stat->options.interval_ns)
			return error_new("--strict: %s went uncounted: %s", count->name,
					 count->reason);
	return NULL;
}

static struct error *open_output(struct stat_command *stat)
{
	struct output_options options = {
		.shared = OUTPUT_SHARED, .allows_terminal = true, .append = stat->options.append};

	return output_file_open(stat->options.path
					?: stat->options.input ? "-"
							       : "/dev/stderr",
				&options, &stat->file);
}

/* Returns the exit status, and says whether another run should follow. */
static int run_once(struct stat_command *stat, bool *again)
{
	AUTO(capture) *capture = NULL;
	struct error *error = capture_open(&stat->options.capture, &stat->warnings, &capture);

	*again = false;
	if (!error && !stat->file)
		error = open_output(stat);
	if (error)
		return command_fail(error);

	uint64_t start = clock_ns(CLOCK_MONOTONIC);

	error = capture_start(capture);
	if (error)
		return measure_fail_start(capture, error);
	error = count_to_end(stat, capture, start) ?: check_strict(stat);
	if (error) {
		int status = command_fail(error);

		measure_note_running(capture);
		return status;
	}
	*again = !is_last_run(stat, capture);
	return measure_finish(capture);
}

/* Nothing in the counts tells one revision from another. */
static void note_revision(struct stat_command *stat)
{
	const struct core_table *other = core_table_also_named(stat->options.core ?: "");

	if (other)
		array_push(&stat->metrics.notes,
			   arena_printf(&stat->metrics.arena,
					"For %s, which counts otherwise, give --core %s.",
					other->title, other->name));
}

static struct error *load_saved(struct stat_command *stat, const struct core_table *core,
				struct stat_file **file)
{
	AUTO(input) *input = NULL;

	TRY(input_open(stat->options.input, &input));
	TRY(stat_file_read_any(input, file));
	TRY(count_series_from_file(*file, core, &stat->series));
	warnings_add_all(&stat->warnings, &(*file)->warnings);
	work_out_metrics(stat);
	note_revision(stat);
	if (!stat->options.capture.metrics || stat->metrics.all.count)
		return NULL;
	if (!stat->series.counts.cores.count || !stat->series.counts.cores.items->kind.table ||
	    !stat->series.counts.cores.items->kind.table->id)
		return error_new("gives no figure of -M %s; if it is from an ARM core, name that "
				 "with --core",
				 stat->options.capture.metrics);
	return error_new("lacks the events for -M %s; `armprof list --core %s metrics` shows them",
			 stat->options.capture.metrics,
			 stat->series.counts.cores.items->kind.table->name);
}

static struct error *show_saved(struct stat_command *stat)
{
	AUTO(stat_file) *file = NULL;
	const struct core_table *core = NULL;

	if (stat->options.core)
		TRY(core_option_parse(stat->options.core, &core));
	TRY(error_wrap(load_saved(stat, core, &file), "%s", stat->options.input));
	TRY(open_output(stat));
	return print_report(
		stat, (struct stat_report){.command = file->command ?: stat->options.input,
					   .target = "COMMAND",
					   .exit_status = file->is_from_perf ? NO_EXIT_STATUS
									     : file->exit_status,
					   .is_saved = true});
}

static int run_stat(int argc, char **argv)
{
	struct stat_command stat = {0};
	int status = 0;

	argp_parse(&stat_argp, argc, argv, ARGP_IN_ORDER, NULL, &stat.options);

	struct error *failure = stat.options.input ? show_saved(&stat) : NULL;

	if (failure)
		status = command_fail(failure);
	for (bool again = !stat.options.input; again;)
		status = run_once(&stat, &again);

	AUTO(output_file) *file = stat.file;
	struct error *error = stat.has_printed ? output_file_finish(file) : NULL;

	if (error && status != EXIT_MEASURE_FAILED)
		status = command_fail(TAKE(error));
	error_free(error);
	metric_results_free(&stat.metrics);
	count_series_free(&stat.series);
	warnings_free(&stat.warnings);
	measure_options_free(&stat.options.capture);
	return status;
}

COMMAND(30, "stat", "Count events: cycles, instructions, cache misses, page faults", run_stat,
	EXIT_MEASURE_FAILED)
