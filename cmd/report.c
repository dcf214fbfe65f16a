#include "output/report.h"
#include "cmd/options/report.h"

static int show(const struct report *report, const struct reading *reading,
		const struct report_arguments *arguments)
{
	struct terminal terminal;

	if (arguments->format == FORMAT_JSON) {
		report_write_json(report, stdout);
		return reading_status(report->profile);
	}
	if (arguments->format == FORMAT_CSV) {
		report_write_csv(report, stdout);
		return reading_finish(reading, report->profile);
	}
	terminal_open(&terminal, true);
	terminal.verbose = reading->verbose;
	report_print_text(report, &terminal, arguments->quiet);
	struct error *error = terminal_close(&terminal);

	return error ? command_fail(error) : reading_status(report->profile);
}

static int load_and_show(struct reading *reading, struct report_arguments *arguments)
{
	AUTO(profile) *profile = NULL;
	AUTO(sampled_metrics) *metrics = NULL;
	struct error *error = report_arguments_load(arguments, reading, &profile)
				      ?: report_arguments_settle(arguments, profile, &metrics);

	if (error)
		return command_fail(error);
	AUTO(report) *report = report_create(profile, &arguments->report);

	return show(report, reading, arguments);
}

static int run_report(int argc, char **argv)
{
	struct report_arguments arguments;
	AUTO(reading) *reading = report_arguments_parse(argc, argv, &arguments);
	int status = load_and_show(reading, &arguments);

	arena_free(&arguments.arena);
	return status;
}

COMMAND(20, "report", "Show where the time went", run_report, EXIT_NO_RESULT)
