#include "session/metric_sides.h"

#include <sys/stat.h>

#include "profile/saved_counts.h"

static void add_warnings(struct metric_diff *diff, const struct warnings *warnings,
			 const char *path)
{
	array_for_each(warning, warnings)
		warnings_add_copy(&diff->warnings, warning, path);
}

static struct error *add_counts(struct input *input, const char *path,
				const struct metric_choice *choice, enum side side,
				struct metric_diff *diff)
{
	AUTO(stat_file) *file = NULL;
	struct count_series series;
	struct metric_results results = {0};

	TRY(stat_file_read_any(input, &file));

	struct error *error = count_series_from_file(file, choice->core, &series);

	metrics_work_out(&series, &(struct metric_request){.text = choice->text}, &results);
	metric_diff_add_counts(diff, side, &series, &results);
	add_warnings(diff, &file->warnings, path);
	if (!error && !results.all.count)
		error = error_new("lacks the events for -M %s; use `armprof stat -M %s`, or name "
				  "the core with --core",
				  choice->text, choice->text);
	metric_results_free(&results);
	count_series_free(&series);
	return error;
}

static struct error *add_view(struct profile *view, const char *path,
			      const struct metric_choice *choice, enum side side,
			      struct metric_diff *diff)
{
	AUTO(sampled_metrics) *metrics = NULL;

	TRY(sampled_metrics_create(view, choice, &metrics));
	if (!metrics)
		return error_new("has no samples to compare");
	metric_diff_add_profile(diff, side, view, metrics);
	add_warnings(diff, &view->recording->warnings, path);
	return NULL;
}

struct error *session_load_metric_side(struct session *session, const char *path,
				       const struct metric_choice *choice, enum side side,
				       struct metric_diff *diff)
{
	AUTO(input) *input = NULL;
	AUTO(profile) *view = NULL;
	struct stat status;
	bool is_text = false;

	if (!stat(path, &status) && S_ISDIR(status.st_mode)) {
		TRY(session_load(session, &(struct string_list){&path, 1, 1}, READ_TALLIES, &view));
	} else {
		TRY(error_wrap(input_open(path, &input) ?: stat_file_detect(input, &is_text), "%s",
			       path));
		if (is_text)
			return error_wrap(add_counts(input, path, choice, side, diff), "%s", path);
		TRY(session_load_input(session, input, path, &view));
	}
	return error_wrap(add_view(view, path, choice, side, diff), "%s", path);
}
