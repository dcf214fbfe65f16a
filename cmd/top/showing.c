#include "showing.h"

#include "base/clock.h"
#include "output/report.h"

/* A new hot function has half of this after 1.5 s, which takes at most one more to show. */
#define RECENT (3 * NS_PER_S)

struct browser_options top_browser_options(const struct top_options *options)
{
	const struct reading *reading = options->reading;

	return (struct browser_options){
		.report = options->shown.report,
		.metrics = &options->shown.metrics,
		.annotate = {.objdump = options->objdump,
			     .source_dirs = &reading->source_dirs,
			     .source_maps = &reading->source_maps},
		.filter = &reading->session.filter,
		.window = MIN(MAX(RECENT / options->interval_ns, 1), HISTORY_INTERVALS)};
}

static void write_line(const struct report *report, uint64_t iteration)
{
	struct json json = {.out = stdout};

	json_begin_object(&json, NULL);
	json_unsigned(&json, "iteration", iteration);
	report_put_json(report, &json);
	json_end_object(&json);
}

struct error *top_print_table(const struct top_options *options, struct profile *view,
			      uint64_t iteration)
{
	struct report_arguments shown = options->shown;
	AUTO(sampled_metrics) *metrics = NULL;
	struct terminal terminal;

	TRY(report_arguments_settle(&shown, view, &metrics));
	if (shown.report.view == VIEW_HISTOGRAM && !shown.report.inclusive && !metrics)
		shown.report.by_self = shown.report.inclusive =
			report_has_callers(view, shown.report.keys);

	AUTO(report) *report = report_create(view, &shown.report);

	if (shown.format == FORMAT_JSON) {
		write_line(report, iteration);
		return NULL;
	}
	terminal_open(&terminal, false);
	terminal.verbose = options->reading->verbose;
	fputs(iteration > 1 ? "\n" : "", stdout);
	report_print_text(report, &terminal, shown.quiet);
	return terminal_close(&terminal);
}
