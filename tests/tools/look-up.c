/*
 * Usage: look-up FILE [DEBUG_DIR] <ADDRESSES
 * Prints what armprof knows of each hexadecimal address, as `addr2line -a -f -i` does, so that
 * tests can compare every instruction of a file and not only those that a sample hits.
 */
#include <inttypes.h>
#include <stdio.h>

#include "symbolize/symbolizer.h"

static void print_address(struct symbolizer *symbolizer, uint32_t location, uint64_t address)
{
	const struct source_frame *frames;
	size_t count = symbolizer_frames(symbolizer, location, true, &frames);

	printf("0x%016" PRIx64 "\n", address);
	for (size_t i = 0; i < count; i++)
		printf("%s\n%s:%" PRIu32 "\n", frames[i].function,
		       frames[i].file ? frames[i].file : "??", frames[i].line);
}

int main(int argc, char **argv)
{
	struct search_paths paths = {.debug_dirs = {(const char **)argv + 2, argc > 2, 0}};
	struct object *object = NULL;
	struct error *error = argc < 2 ? error_new("no file") : object_open(argv[1], &object);

	if (error) {
		fprintf(stderr, "look-up: %s\n", error->message);
		error_free(error);
		return 2;
	}

	AUTO(recording) *recording = recording_create();
	AUTO(object_store) *store = object_store_create(recording, &paths);
	AUTO(symbolizer) *symbolizer = symbolizer_create(
		recording, store, &(struct symbolizer_options){.no_demangle = true});
	AUTO_FREE char *path = realpath(argv[1], NULL);
	uint32_t module = recording_add_module(
		recording, &(struct module){.kind = MODULE_FILE,
					    .arch = object_arch(object),
					    .path = path,
					    .identity = *object_identity(object)});

	object_store_adopt(store, module, object);
	for (char line[64]; fgets(line, sizeof(line), stdin);) {
		uint64_t address = strtoull(line, NULL, 16);

		print_address(symbolizer,
			      recording_add_location(recording, module, address, LOCATION_PC),
			      address);
	}
	symbolizer_explain_module(symbolizer, module);
	array_for_each(warning, &recording->warnings) {
		AUTO_FREE char *message = warning_text(warning);

		fprintf(stderr, "%s: %s\n", warning->code, message);
	}
	return 0;
}
