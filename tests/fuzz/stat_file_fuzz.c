/* The input is JSON from `stat`, which is compared with itself and written in each format. */
#include "output/diff.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static struct error *compare(const uint8_t *bytes, size_t size, FILE *out)
{
	AUTO(input) *input = NULL;
	AUTO(stat_file) *file = NULL;
	AUTO(diff) *diff = diff_create("old", "new");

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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	FILE *out = fopen("/dev/null", "we");

	if (!out)
		abort();
	error_free(compare(bytes, size, out));
	fclose(out);
	return 0;
}
