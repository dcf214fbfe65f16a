/* The input is saved counts. They are compared with themselves, and every metric is worked out. */
#include "output/diff.h"
#include "output/stat.h"
#include "profile/saved_counts.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static struct error *compare(const uint8_t *bytes, size_t size, FILE *out)
{
	AUTO(input) *input = NULL;
	AUTO(stat_file) *file = NULL;
	AUTO(diff) *diff = diff_create("old", "new", false);

	TRY(input_open_memory(bytes, size, &input));
	TRY(stat_file_read(input, &file));
	for (enum side side = 0; side < SIDE_COUNT; side++)
		TRY(diff_add_counts(diff, side, file, &(struct filter){0}));
	diff_finish(diff);
	diff_judge(diff, 5);
	if (diff->gate == GATE_FAIL)
		abort();
	diff_write_json(diff, UINT64_MAX, out);
	diff_write_csv(diff, UINT64_MAX, out);
	diff_print_text(diff, UINT64_MAX,
			&(struct terminal){out, .is_terminal = true, .width = 60});
	return NULL;
}

static struct error *work_out(const uint8_t *bytes, size_t size, FILE *out)
{
	AUTO(input) *input = NULL;
	AUTO(stat_file) *file = NULL;
	struct count_series series;
	struct metric_results metrics = {0};

	TRY(input_open_memory(bytes, size, &input));
	TRY(stat_file_read_any(input, &file));

	struct error *error =
		count_series_from_file(file, size % 2 ? core_table_named("n2") : NULL, &series);
	struct stat_report report = {"", &series, &metrics, "", &file->warnings, .is_saved = true};

	metrics_work_out(&series, &(struct metric_request){.text = "topdown,cache,mix,faults"},
			 &metrics);
	stat_print_text(out, &report);
	stat_print_json(out, &report);
	stat_print_csv(out, &report);
	stat_print_separated(out, &report, ",");
	metric_results_free(&metrics);
	count_series_free(&series);
	return error;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	FILE *out = fopen("/dev/null", "we");

	if (!out)
		abort();
	error_free(compare(bytes, size, out));
	error_free(work_out(bytes, size, out));
	fclose(out);
	return 0;
}
