/* Recognises a function's name as a user copies it from a view. */
#include <string.h>

#include "base/text.h"
#include "symbolize/source_functions.h"

#define GAP ".."
#define SHORTEST_CUT 8

/* A narrow screen puts a gap for the start, the middle or the end of a name. */
static bool fits_around_gaps(const char *label, const char *text)
{
	const char *gap = strstr(text, GAP);

	if (!gap || strncmp(label, text, (size_t)(gap - text)) != 0)
		return false;
	label += gap - text;
	for (text = gap + strlen(GAP); (gap = strstr(text, GAP)); text = gap + strlen(GAP)) {
		label = memmem(label, strlen(label), text, (size_t)(gap - text));
		if (!label)
			return false;
		label += gap - text;
	}
	return text_ends_with(label, text);
}

bool source_function_is_called(const struct source_function *function, const char *text)
{
	size_t mark = text_ends_with(text, INLINED_MARK) ? strlen(INLINED_MARK) : 0;
	AUTO_FREE char *name = must_strndup(text, strlen(text) - mark);
	/* Within brackets, a gap is part of a label and tells it from the others. */
	bool is_cut = strlen(name) >= SHORTEST_CUT && strstr(name, GAP) && !strstr(name, GAP ",") &&
		      !strstr(name, ", " GAP);

	return !strcmp(name, function->label) || !strcmp(name, function->short_name) ||
	       !strcmp(name, function->bare_name) || !strcmp(name, function->name) ||
	       (is_cut && fits_around_gaps(function->label, name));
}
