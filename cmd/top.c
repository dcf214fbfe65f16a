#include "top/live.h"
#include "top/showing.h"
#include "ui/screen.h"

static struct error *browse(struct top_options *options, struct profile *view)
{
	struct report_arguments shown = options->shown;
	struct browser_options browsing = top_browser_options(options);
	AUTO(sampled_metrics) *metrics = NULL;

	TRY(report_arguments_settle(&shown, view, &metrics));
	browsing.report.first_event = shown.report.first_event;
	browsing.report.side_by_side = shown.report.side_by_side;
	TRY(screen_open());

	AUTO(browser) *browser = browser_create(&browsing, view, NULL);

	while (browser_serve(browser) != BROWSER_QUIT)
		screen_wait(-1, -1);
	screen_close();
	return NULL;
}

/* Its failures are those of `report`. */
static int show_recording(struct top_options *options)
{
	AUTO(profile) *view = NULL;
	struct error *error = report_arguments_load(&options->shown, options->reading, &view);

	if (!error)
		error = options->is_batch ? top_print_table(options, view, 1)
					  : browse(options, view);
	if (!error)
		return reading_status(view);
	command_fail(error);
	return EXIT_NO_RESULT;
}

static int run_top(int argc, char **argv)
{
	struct top_options options = {0};

	top_options_parse(argc, argv, &options);

	int status = options.is_live ? top_watch(&options) : show_recording(&options);

	top_options_free(&options);
	return status;
}

COMMAND(25, .name = "top", .summary = "Watch live, or browse a recording, in the terminal",
	.run = run_top, .failure_status = EXIT_MEASURE_FAILED)
