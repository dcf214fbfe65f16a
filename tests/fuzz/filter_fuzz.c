/* The input is the value of --time, -s and --event, and a name to shorten. */
#include "base/text.h"
#include "lib/output/text/shorten.h"
#include "lib/symbolize/source/short_name.h"
#include "profile/filter.h"
#include "profile/sort_key.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	AUTO_FREE char *text = must_strndup((const char *)bytes, size);
	AUTO_FREE char *escaped = text_escape(text);
	const char *recorded[] = {"cycles:u", "r11/period=5/"};
	bool selected[COUNT_OF(recorded)];
	struct filter filter = {0};
	unsigned keys = 0;
	size_t width = 3 + size % 37;

	error_free(filter_set_time(&filter, text));
	error_free(sort_keys_parse(text, &keys));
	array_push(&filter.events, text);
	error_free(filter_select_events(
		&filter, &(struct string_list){recorded, COUNT_OF(recorded), 0}, selected));
	filter_free(&filter);

	AUTO_BUFFER struct buffer short_name = {0};
	size_t offsets[] = {size / 3, size / 2};

	short_name_write(&short_name, text, &(struct reveals){offsets, size % 3, 0});
	short_name_lambda_end(buffer_text(&short_name));
	for (enum shortening how = SHORTEN_END; how <= SHORTEN_NAME; how++) {
		AUTO_FREE char *name = shorten(escaped, width, how);

		if (text_width(name) > width)
			abort();
	}
	return 0;
}
