/* Option values, and the escaping of text. */
#include <string.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO_FREE char *text = must_strndup(size ? (const char *)bytes : "", size);
	AUTO_FREE char *escaped = text_escape(text);
	AUTO_FREE char *escaped_twice = text_escape(escaped);
	AUTO_ARRAY struct id_list ids = {0};
	AUTO_ARRAY struct string_list words = {0};
	struct arena arena = {0};
	uint64_t value = 10;
	double percent = 0;

	error_free(parse_count(text, 10, 1000, &value));
	if (value < 10 || value > 1000)
		abort();
	error_free(parse_size(text, 0, UINT64_MAX, &value));
	error_free(parse_duration(text, NS_PER_MS, &value));
	error_free(parse_percent(text, 100, &percent));
	error_free(parse_id_list(text, 4096, &ids));
	parse_words(text, ", ", &arena, &words);
	arena_free(&arena);
	if (percent > 100 || strcmp(escaped, escaped_twice) != 0 ||
	    text_width(text) != text_width(escaped))
		abort();
	return 0;
}
