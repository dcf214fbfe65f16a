#include "live.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "pipeline/tap.h"
#include "profile/quality.h"
#include "showing.h"
#include "ui/held_output.h"
#include "ui/screen.h"

#define POLL_MS 100

struct live_view {
	struct top_options *options;
	struct warnings warnings;
	struct capture *capture;
	struct archiver *archiver;
	struct error *unsavable; /* why there is none */
	struct tap *tap;
	struct recorder *recorder;
	struct recorder_progress progress;
	struct history *history;
	struct browser *browser; /* NULL in batch mode */
	struct held_output output;
	struct string_list saved; /* what was said of each file */
	struct arena arena;
	bool is_ending, has_ended, is_saving, was_saved_last;
};

static void end(struct live_view *watch)
{
	watch->is_ending = true;
	capture_end_early(watch->capture);
}

static struct error *show_interval(struct live_view *watch)
{
	const struct top_options *options = watch->options;
	uint64_t count = history_count(watch->history);
	AUTO(profile) *view = NULL;

	if (count == options->iterations)
		end(watch);
	if (watch->browser) {
		browser_update(watch->browser);
		return NULL;
	}
	TRY(history_recent(watch->history, 0, 1, &options->reading->session.filter, &view));
	if (watch->has_ended && !view->tallies.count && count > 1)
		return NULL;
	quality_add_warnings(view);
	TRY(top_print_table(options, view, count));
	/* The check at exit says why, unless the reader has just had enough. */
	if (fflush(stdout) || ferror(stdout))
		end(watch);
	return NULL;
}

static struct error *take_parcels(struct live_view *watch)
{
	for (;;) {
		AUTO(parcel) *parcel = tap_take(watch->tap);

		if (!parcel)
			return NULL;
		if (watch->is_ending)
			continue;
		history_add(watch->history, parcel);
		if (parcel->ends_interval)
			TRY(show_interval(watch));
	}
}

static struct error *save(struct live_view *watch)
{
	if (watch->unsavable) {
		browser_say(watch->browser, "Cannot save, so start with -o FILE: %s",
			    watch->unsavable->message);
		return NULL;
	}
	if (watch->browser)
		browser_say(watch->browser, "%s",
			    watch->was_saved_last ? *array_last(&watch->saved) : "Saving...");
	if (watch->is_saving || watch->was_saved_last)
		return NULL;
	watch->is_saving = true;
	return watch->has_ended ? tap_save_finished(watch->tap) : recorder_save(watch->recorder);
}

static void take_saved_files(struct live_view *watch)
{
	struct finished_file file;

	while (watch->archiver && archiver_take_finished(watch->archiver, &file)) {
		array_push(
			&watch->saved,
			file.error
				? arena_printf(&watch->arena, "not saved: %s", file.error->message)
				: arena_printf(&watch->arena, "%s samples in %s are in %s",
					       format_count(file.samples).text,
					       format_duration(file.duration_ns).text, file.name));
		if (watch->browser)
			browser_say(watch->browser, "%s", *array_last(&watch->saved));
		else
			command_note("%s", watch->saved.items[--watch->saved.count]);
		capture_end_dump(watch->capture, !file.error);
		watch->is_saving = false;
		watch->was_saved_last = watch->has_ended && !file.error;
		error_free(file.error);
		free(file.name);
	}
}

static struct error *serve_screen(struct live_view *watch)
{
	enum browser_request request = browser_serve(watch->browser);

	if (request == BROWSER_SAVE)
		return save(watch);
	if (request == BROWSER_QUIT)
		end(watch);
	else
		screen_wait(held_output_read(&watch->output),
			    watch->has_ended && !watch->is_saving ? -1 : POLL_MS);
	return NULL;
}

static struct error *supervise(struct live_view *watch)
{
	bool ended = false;

	TRY(recorder_start(watch->recorder));
	while (!ended || watch->is_saving) {
		bool has_screen = watch->browser && !watch->is_ending;

		TRY(capture_wait(watch->capture, has_screen ? 0 : POLL_MS * NS_PER_MS, &ended));
		if (capture_begin_dump(watch->capture))
			TRY(save(watch));
		TRY(recorder_poll(watch->recorder, &watch->progress));
		TRY(take_parcels(watch));
		take_saved_files(watch);
		if (has_screen && !ended)
			TRY(serve_screen(watch));
		else
			held_output_read(&watch->output);
		if (ended && watch->is_saving)
			nanosleep(&(struct timespec){.tv_nsec = POLL_MS * NS_PER_MS}, NULL);
	}
	if (watch->browser)
		screen_heed_signals();
	else
		capture_release_signals();
	TRY(recorder_finish(watch->recorder, &watch->progress));
	watch->has_ended = true;
	return take_parcels(watch);
}

/* What a program did is still worth a look once it has ended. */
static struct error *linger(struct live_view *watch)
{
	struct capture_outcome outcome = capture_outcome(watch->capture);

	if (!watch->browser || !outcome.ended_by_target || watch->options->iterations)
		return NULL;
	browser_note_end(watch->browser,
			 outcome.exit_status ? arena_printf(&watch->arena, "ended with status %d",
							    outcome.exit_status)
					     : "ended");
	while (!watch->is_ending || watch->is_saving) {
		take_saved_files(watch);
		if (!watch->is_ending || watch->is_saving)
			TRY(serve_screen(watch));
	}
	return NULL;
}

static struct error *open_capture(struct live_view *watch)
{
	struct capture_options *options = &watch->options->record.capture;
	struct error *error = capture_open(options, &watch->warnings, &watch->capture);

	if (!error || watch->options->has_target)
		return error;
	error_free(error);
	warnings_free(&watch->warnings);
	options->target.all_cpus = false;
	options->target.own_processes = true;
	return capture_open(options, &watch->warnings, &watch->capture);
}

static struct error *prepare(struct live_view *watch)
{
	struct top_options *options = watch->options;
	struct target_options *target = &options->record.capture.target;
	struct recorder_sink archive = {0};

	/* Watching must work in a folder that cannot be written to. */
	if (options->keeps_past)
		TRY(archiver_create(&options->record.archive, &watch->archiver));
	else if (!options->is_batch)
		watch->unsavable = archiver_create(&options->record.archive, &watch->archiver);
	if (watch->archiver)
		archive = archiver_sink(watch->archiver);
	watch->tap = tap_create(options->interval_ns, &archive);
	target->output_to_stderr = options->is_batch;
	if (target->command && !options->is_batch)
		TRY(held_output_begin(&watch->output));

	struct error *error = open_capture(watch);

	held_output_leave_to_child(&watch->output);
	TRY(error);
	if (watch->archiver)
		capture_accept_dumps(watch->capture);
	if (!options->is_batch)
		TRY(screen_open());
	return recorder_create(watch->capture, tap_sink(watch->tap), &options->record.recorder,
			       &watch->warnings, &watch->recorder);
}

static int run(struct live_view *watch)
{
	const struct top_options *options = watch->options;
	struct browser_options browsing = top_browser_options(options);
	AUTO(browser) *browser =
		options->is_batch ? NULL : browser_create(&browsing, NULL, watch->history);
	struct error *error = prepare(watch);
	struct error *failed_start = error ? NULL : capture_start(watch->capture);

	watch->browser = browser;
	if (!error && !failed_start)
		error = supervise(watch) ?: linger(watch);
	screen_close();
	held_output_print(&watch->output);
	if (failed_start)
		return measure_fail_start(watch->capture, failed_start);
	array_for_each(note, &watch->saved)
		command_note("%s", *note);
	if (!error && options->record.capture.strict && watch->progress.uncounted)
		error = error_new("--strict: %s went uncounted", watch->progress.uncounted);
	if (!error && browser)
		reading_print_warnings(options->reading, &watch->warnings);
	if (!error)
		return measure_finish(watch->capture);

	int status = command_fail(error);

	if (watch->capture)
		measure_note_running(watch->capture);
	return status;
}

int top_watch(struct top_options *options)
{
	AUTO(history) *history = history_create(&options->reading->session.options);
	struct live_view watch = {.options = options, .history = history};
	int status = run(&watch);

	if (watch.recorder)
		recorder_destroy(watch.recorder);
	if (watch.capture)
		capture_destroy(watch.capture);
	if (watch.tap)
		tap_destroy(watch.tap);
	if (watch.archiver)
		archiver_destroy(watch.archiver);
	error_free(watch.unsavable);
	warnings_free(&watch.warnings);
	array_free(&watch.saved);
	arena_free(&watch.arena);
	return status;
}
