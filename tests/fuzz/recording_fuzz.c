/*
 * The input is an armprof.data. Unless it starts like one, it is instead the sections of every
 * chunk of one, so that mutations get past the checksums and the compression.
 */
#include "base/content.h"
#include "lib/format/native/chunk.h"
#include "pipeline/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static struct error *check_sample(void *context, const struct sample *sample)
{
	const struct recording *recording = context;

	if (sample->event >= recording->events.count ||
	    sample->thread >= recording->threads.count ||
	    sample->data >= recording->locations.count || stack_is_empty(sample->stack) ||
	    sample->stack >= recording->stacks.count)
		abort();
	/* A cycle hangs here and a wild caller is a bad read; volatile keeps the compiler at it. */
	for (volatile uint32_t stack = sample->stack; !stack_is_empty(stack);)
		stack = recording_stack(recording, stack)->caller;
	return NULL;
}

static void read_recording(const uint8_t *bytes, size_t size)
{
	const struct search_paths paths = {0};
	AUTO(recording) *recording = recording_create();
	AUTO(object_store) *store = object_store_create(recording, &paths);
	AUTO(input) *input = NULL;
	struct error *error = input_open_memory(bytes, size, &input);

	if (!error)
		error = pipeline_read_input(
			input, "input", recording, store,
			(struct sample_sink){check_sample, .context = recording});
	error_free(error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO_BUFFER struct buffer file = {0};
	struct chunk chunk = {CHUNK_HEAD, .contents = {(uint8_t *)bytes, .size = size}};

	read_recording(bytes, size);
	if (content_detect(bytes, size) == CONTENT_RECORDING)
		return 0;
	data_put_file_header(&file);
	error_free(data_put_chunk(&file, &chunk));
	error_free(data_put_chunk(&file, &(struct chunk){CHUNK_END, .sequence = 1}));
	read_recording(file.bytes, file.size);
	return 0;
}
