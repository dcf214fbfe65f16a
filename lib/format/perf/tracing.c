#include "tracing.h"

#include <inttypes.h>
#include <string.h>

#include "base/limits.h"

#define FIRST_LINE "format:\n"
#define LAST_LINE "\nprint fmt: "

/* The data has tracefs's files as they are, so the rest of its layout does not matter. */
char *perf_tracing_fields(const struct buffer *tracing, uint64_t id)
{
	AUTO_FREE char *heading = must_asprintf("\nID: %" PRIu64 "\n" FIRST_LINE, id);
	const char *start =
		tracing->size ? memmem(tracing->bytes, tracing->size, heading, strlen(heading))
			      : NULL;

	if (!start)
		return NULL;
	start += strlen(heading) - strlen(FIRST_LINE);

	char *text = must_strndup(
		start, MIN((size_t)((const char *)tracing->bytes + tracing->size - start),
			   LIMIT_STRING - 1));
	char *last = strstr(text, LAST_LINE);

	if (last)
		last[1 + strcspn(last + 1, "\n")] = '\0';
	return text;
}
