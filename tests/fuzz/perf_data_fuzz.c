/* The input is a perf.data. */
#include "format/perf_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static struct error *take(void *context, struct record *record)
{
	const struct recording *recording = context;

	if (record->event >= recording->events.count)
		abort();
	free(record);
	return NULL;
}

static struct error *settle(void *context, uint64_t time)
{
	(void)context;
	(void)time;
	return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO(recording) *recording = recording_create();
	AUTO(input) *input = NULL;
	uint32_t run = recording_add_run(recording, &(struct run){.path = "input"});
	struct error *error = input_open_memory(bytes, size, &input);

	if (!error)
		error = perf_data_read(input, recording, run,
				       (struct record_sink){take, settle, recording});
	error_free(error);
	return 0;
}
