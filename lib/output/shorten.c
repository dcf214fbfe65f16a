#include "shorten.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

#define GAP ".."
#define GAP_WIDTH 2

static size_t character_width(const char *text, size_t *length)
{
	char character[8] = {0};

	*length = utf8_decode(text, NULL) ?: 1;
	memcpy(character, text, *length);
	return text_width(character);
}

/* Keeps at most `head` columns from the start and `tail` from the end. */
static char *cut_between(const char *text, size_t head, size_t tail)
{
	size_t total = text_width(text), used = 0, length;
	const char *head_end = text, *at = text;

	for (; *at && total - used > tail; at += length) {
		used += character_width(at, &length);
		if (used <= head)
			head_end = at + length;
	}
	return must_asprintf("%.*s" GAP "%s", (int)(head_end - text), text, at);
}

static bool is_operator(const char *text, const char *at)
{
	while (at > text && strchr("<>-=", at[-1]))
		at--;
	return at - text >= 8 && !memcmp(at - 8, "operator", 8);
}

/* Leaves only a mark of what the outermost pairs of these brackets hold. */
static char *fold(const char *text, char open, char close)
{
	AUTO_BUFFER struct buffer folded = {0};
	size_t depth = 0;

	for (const char *at = text; *at; at++) {
		bool counts =
			(*at == open || *at == close) && (open != '<' || !is_operator(text, at));

		if (counts && *at == close && depth)
			depth--;
		if (!depth)
			buffer_put_u8(&folded, *at);
		if (counts && *at == open && !depth++ && at[1] != close)
			buffer_put(&folded, GAP, GAP_WIDTH);
	}
	return must_strdup(depth ? text : buffer_text(&folded));
}

static char *shorten_name(const char *text, size_t width)
{
	AUTO_FREE char *without_parameters = fold(text, '(', ')');

	if (text_width(without_parameters) <= width)
		return TAKE(without_parameters);
	/* Rust's <Type as Trait>::method has its meaning in the brackets. */
	AUTO_FREE char *bare =
		*text == '<' ? must_strdup(without_parameters) : fold(without_parameters, '<', '>');

	if (text_width(bare) <= width)
		return TAKE(bare);
	/* A scoped name or an offset says most at its end, and a C name at its start. */
	size_t room = width - GAP_WIDTH;
	size_t head = strstr(bare, "::") || strstr(bare, "+0x") ? room / 3 : room;

	return cut_between(bare, head, room - head);
}

char *shorten(const char *text, size_t width, enum shortening how)
{
	width = MAX(width, GAP_WIDTH + 1);
	if (how == SHORTEN_NEVER || text_width(text) <= width)
		return must_strdup(text);
	if (how == SHORTEN_NAME)
		return shorten_name(text, width);
	return how == SHORTEN_END ? cut_between(text, width - GAP_WIDTH, 0)
				  : cut_between(text, 0, width - GAP_WIDTH);
}
