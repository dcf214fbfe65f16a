/* A value of -e, against a described big.LITTLE machine. */
#include <string.h>

#include "events/selector.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO_FREE char *text = must_strndup((const char *)bytes, size);
	AUTO_ARRAY struct selectors selectors = {0};
	struct pmus pmus = {.folder = "tests/fuzz/big-little", .cpu_read = true};

	error_free(selectors_parse(text, &pmus.arena, &selectors));
	array_for_each(selector, &selectors) {
		struct error *error = selector_resolve(selector, &pmus);

		if (pmus.core_count != 2 ||
		    (!error && !selector->encoding_count && !selector->reason))
			abort();
		error_free(error);
	}
	pmus_free(&pmus);
	return 0;
}
