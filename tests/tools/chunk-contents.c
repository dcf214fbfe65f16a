/* Writes all that an armprof.data holds, uncompressed.  Usage: chunk-contents FILE */
#include <stdio.h>

#include "lib/format/native/chunk.h"

static struct error *write_contents(const char *path, struct chunk *chunk)
{
	AUTO(input) *input = NULL;
	enum chunk_status status;

	TRY(input_open(path, &input));
	TRY(data_get_file_header(input));
	for (;;) {
		TRY(data_get_chunk(input, chunk, &status));
		if (status != CHUNK_READ)
			return status == CHUNK_NONE_LEFT ? NULL : error_new("it is damaged");
		fwrite(chunk->contents.bytes, 1, chunk->contents.size, stdout);
	}
}

int main(int argc, char **argv)
{
	struct chunk chunk = {0};
	struct error *error =
		argc == 2 ? write_contents(argv[1], &chunk) : error_new("name one file");

	buffer_free(&chunk.contents);
	if (!error)
		return 0;
	fprintf(stderr, "chunk-contents: %s\n", error->message);
	error_free(error);
	return 1;
}
