#include "shorten.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/file.h"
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
	for (size_t left = strlen("<=>"); left && at > text && strchr("<>-=", at[-1]); left--)
		at--;
	return at - text >= 8 && !memcmp(at - 8, "operator", 8);
}

/* Puts `mark` in place of the outermost pairs of these brackets and what they hold. */
static char *fold(const char *text, const char brackets[2], const char *mark)
{
	AUTO_BUFFER struct buffer folded = {0};
	size_t depth = 0;

	for (const char *at = text; *at; at++) {
		bool opens = *at == brackets[0], closes = depth && *at == brackets[1];

		if ((opens || closes) && brackets[0] == '<' && is_operator(text, at))
			opens = closes = false;
		if (opens && !depth)
			buffer_put(&folded, at[1] == brackets[1] ? brackets : mark,
				   at[1] == brackets[1] ? 2 : strlen(mark));
		depth += opens;
		if (!depth)
			buffer_put_u8(&folded, *at);
		depth -= closes;
	}
	return must_strdup(depth ? text : buffer_text(&folded));
}

static char *drop_scopes(const char *name, size_t width)
{
	const char *rest = name;
	size_t room = width - GAP_WIDTH, left = text_width(name);

	for (const char *next; left > room && (next = strstr(rest, "::")); rest = next + 2) {
		AUTO_FREE char *scope = must_strndup(rest, next + 2 - rest);

		left -= text_width(scope);
	}
	if (left <= room)
		return must_asprintf(GAP "%s", rest);
	/* A nameless function is told from others by its offset. */
	size_t head = strstr(rest, "+0x") ? room / 3 : room;

	return left <= width ? must_strdup(rest) : cut_between(rest, head, room - head);
}

static char *shorten_name(const char *text, size_t width)
{
	AUTO_FREE char *name = fold(text, "()", "(" GAP ")");

	if (text_width(name) <= width)
		return TAKE(name);
	/* Rust's <Type as Trait>::method has its meaning in the brackets. */
	if (*text == '<')
		return drop_scopes(name, width);
	AUTO_FREE char *marked = fold(name, "<>", "<" GAP ">");

	if (text_width(marked) <= width)
		return TAKE(marked);
	AUTO_FREE char *bare = fold(name, "<>", "");
	char *clone = strstr(bare, " [clone ");

	if (clone && text_width(bare) > width)
		*clone = '\0';
	return text_width(bare) <= width ? TAKE(bare) : drop_scopes(bare, width);
}

/* What follows the first "::" outside brackets, or NULL. */
static const char *after_scope(const char *name)
{
	size_t depth = 0;

	for (const char *at = name; *at; at++) {
		if (!depth && at[0] == ':' && at[1] == ':')
			return at + 2;
		if (strchr("<(", *at))
			depth++;
		else if (depth && strchr(">)", *at))
			depth--;
	}
	return NULL;
}

/* A label's end tells it from its namesakes, and each gap is marked so that it can be typed back.
 */
static char *shorten_label(const char *label, size_t width)
{
	const char *rest = label;

	for (const char *next; text_width(rest) + GAP_WIDTH > width && (next = after_scope(rest));)
		rest = next;

	AUTO_FREE char *name = must_asprintf("%s%s", rest == label ? "" : GAP, rest);
	size_t room = width - GAP_WIDTH;
	size_t tail = strstr(rest, "+0x") || strchr(rest, '@') ? room * 2 / 3 : room / 3;

	return text_width(name) <= width ? TAKE(name) : cut_between(name, room - tail, tail);
}

/* Keeps the words that look like files, each once: they tell a build's processes apart. */
static char *shorten_command(const char *command, size_t width)
{
	AUTO_BUFFER struct buffer files = {0};

	buffer_printf(&files, GAP " ");
	for (const char *at = command + strcspn(command, " "); *(at += strspn(at, " "));) {
		AUTO_FREE char *word = must_strndup(at, strcspn(at, " "));
		const char *name = path_base_name(word), *dot = strrchr(name, '.');
		AUTO_FREE char *spaced = must_asprintf(" %s ", name);

		if (*word != '-' && dot && dot > name && !strstr(buffer_text(&files), spaced))
			buffer_printf(&files, "%s ", name);
		at += strlen(word);
	}
	if (files.size == strlen(GAP " "))
		return shorten(command, width, SHORTEN_END);
	buffer_printf(&files, GAP);
	return shorten(buffer_text(&files), width, SHORTEN_END);
}

char *shorten(const char *text, size_t width, enum shortening how)
{
	width = MAX(width, GAP_WIDTH + 1);
	if (how == SHORTEN_NEVER || text_width(text) <= width)
		return must_strdup(text);
	if (how == SHORTEN_COMMAND)
		return shorten_command(text, width);
	if (how == SHORTEN_LABEL)
		return shorten_label(text, width);
	if (how == SHORTEN_NAME)
		return shorten_name(text, width);
	return how == SHORTEN_END ? cut_between(text, width - GAP_WIDTH, 0)
				  : cut_between(text, 0, width - GAP_WIDTH);
}

struct short_text format_offset(const char *function, uint64_t offset)
{
	struct short_text result;

	snprintf(result.text, sizeof(result.text),
		 strstr(function, "+0x") ? " (+0x%" PRIx64 ")" : "+0x%" PRIx64, offset);
	return result;
}
