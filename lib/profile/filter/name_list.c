#include "name_list.h"

#include <string.h>

struct marking {
	name_marker *mark;
	void *context;
	char *unknown;
};

/* The length up to the first separator outside a parameter or template list. */
static size_t piece_length(const char *text, char separator)
{
	size_t length = 0;

	for (size_t depth = 0; text[length] && (depth || text[length] != separator); length++) {
		if (strchr("(<", text[length]))
			depth++;
		else if (depth && strchr(")>", text[length]))
			depth--;
	}
	return length;
}

/* `separators` are those still to try, in order. */
static void mark_pieces(struct marking *marking, const char *text, const char *separators)
{
	if (marking->mark(marking->context, text))
		return;
	if (!*separators || !text[strspn(text, ", ")]) {
		if (!marking->unknown)
			marking->unknown = must_strdup(text);
		return;
	}
	while (*(text += strspn(text, ", "))) {
		size_t length = piece_length(text, *separators);
		AUTO_FREE char *piece = must_strndup(text, length);

		mark_pieces(marking, piece, separators + 1);
		text += length;
	}
}

char *name_list_mark(const struct string_list *values, name_marker *mark, void *context)
{
	struct marking marking = {mark, context, NULL};

	array_for_each(value, values)
		mark_pieces(&marking, *value, ", ");
	return marking.unknown;
}
