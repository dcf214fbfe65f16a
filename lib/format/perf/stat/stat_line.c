#include "stat_line.h"

#include <ctype.h>
#include <json-c/json.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

#define DIGITS "0123456789"
#define BLANKS " \t\r"

/* Between digits: a point, a comma, an apostrophe, or the bytes of a narrow or fixed space. */
static bool is_number(const char *text)
{
	const char *at = text;

	while (isdigit((unsigned char)*at) || (*at && strchr(".,'", *at)) ||
	       (unsigned char)*at >= 0x80)
		at++;
	return isdigit((unsigned char)*text) && !*at;
}

static bool is_count(const char *text)
{
	return is_number(text) || text_starts_with(text, "<not");
}

double stat_number(const char *text)
{
	double value = 0, divisor = 1;
	const char *last = text + strlen(text);

	if (!isdigit((unsigned char)*text))
		return NAN;
	while (last > text && isdigit((unsigned char)last[-1]))
		last--;
	/* perf prints two, six or nine decimals, so three digits are thousands. */
	if (last > text && strchr(".,", last[-1]) && strlen(last) != 3)
		divisor = pow(10, (double)strlen(last));
	for (; *text; text++)
		if (isdigit((unsigned char)*text))
			value = value * 10 + (*text - '0');
	return value / divisor;
}

static const char *join(const struct string_list *words, size_t first, size_t end,
			const char *between, struct arena *arena)
{
	AUTO_BUFFER struct buffer text = {0};

	for (size_t i = first; i < end; i++)
		buffer_printf(&text, "%s%s", i > first ? between : "", words->items[i]);
	return arena_printf(arena, "%s", buffer_text(&text));
}

static const char *json_text(struct json_object *object, const char *key, struct arena *arena)
{
	const char *text = json_object_get_string(json_object_object_get(object, key));

	return text ? arena_printf(arena, "%s", text) : NULL;
}

static bool parse_json(const char *text, struct arena *arena, struct stat_line *line)
{
	static const char *const places[] = {"interval", "cpu",	 "thread",  "core",  "die",
					     "socket",	 "node", "cluster", "cache", "cgroup"};
	struct json_object *object = json_tokener_parse(text);

	line->place = "";
	for (size_t i = 0; i < COUNT_OF(places); i++)
		line->place = arena_printf(arena, "%s %s", line->place,
					   json_text(object, places[i], arena) ?: "");
	line->count = json_text(object, "counter-value", arena);
	line->unit = json_text(object, "unit", arena) ?: "";
	line->event = json_text(object, "event", arena);
	line->running_ns = json_text(object, "event-runtime", arena);
	line->percent = json_text(object, "pcnt-running", arena);
	json_object_put(object);
	return line->count && is_count(line->count) && line->event;
}

static size_t count_slashes(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += *text == '/';
	return count;
}

/* PLACE..., COUNT, UNIT, EVENT, [SPREAD%,] RUNNING, PERCENT, and what perf derived. */
static bool parse_columns(const char *text, const char *separator, struct arena *arena,
			  struct stat_line *line)
{
	AUTO_ARRAY struct string_list fields = {0};
	size_t at = 0;

	for (char *rest = arena_string(arena, text, strcspn(text, "\r")), *field;
	     (field = strsep(&rest, separator));)
		array_push(&fields, field + strspn(field, " "));
	while (at + 2 < fields.count &&
	       !(is_count(fields.items[at]) && !isdigit((unsigned char)*fields.items[at + 1]) &&
		 *fields.items[at + 1] != '<' && isalpha((unsigned char)*fields.items[at + 2])))
		at++;
	if (at + 2 >= fields.count)
		return false;

	size_t end = at + 3;

	/* An event's terms have commas of their own. */
	for (size_t slashes = count_slashes(fields.items[at + 2]);
	     slashes % 2 && end < fields.count; end++)
		slashes += count_slashes(fields.items[end]);
	*line = (struct stat_line){join(&fields, 0, at, " ", arena), fields.items[at],
				   fields.items[at + 1],
				   .event = join(&fields, at + 2, end, separator, arena)};
	end += end < fields.count && text_ends_with(fields.items[end], "%");
	if (end + 1 < fields.count) {
		line->running_ns = fields.items[end];
		line->percent = fields.items[end + 1];
	}
	return true;
}

static bool has_digits(const char *word, size_t least, size_t most)
{
	size_t length = strspn(word, DIGITS);

	return length >= least && length <= most && !word[length];
}

const char *stat_line_percent(const char *text, struct arena *arena)
{
	const char *percent = strrchr(text, '(');

	if (!percent)
		return NULL;
	percent += 1 + strspn(percent + 1, " ");
	return isdigit((unsigned char)*percent)
		       ? arena_string(arena, percent, strcspn(percent, "%)"))
		       : NULL;
}

/* PLACE... COUNT [UNIT] EVENT [[PMU]] [# what perf derived] [(SPREAD)] [(PERCENT%)] */
static bool parse_text(const char *text, struct arena *arena, struct stat_line *line)
{
	AUTO_ARRAY struct string_list words = {0};
	char *plain = arena_string(arena, text, strcspn(text, "#("));
	char *absent = strstr(plain, "<not ");

	if (absent)
		absent[strlen("<not")] = '-';
	parse_words(plain, BLANKS, arena, &words);
	*line = (struct stat_line){.unit = ""};
	if (words.count && **array_last(&words) == '[')
		line->pmu = arena_string(arena, *array_last(&words) + 1,
					 strcspn(*array_last(&words) + 1, "]"));
	words.count -= line->pmu != NULL;
	if (words.count < 2 || !isalpha((unsigned char)**array_last(&words)))
		return false;
	line->event = words.items[--words.count];
	if (words.count > 1 && !is_count(*array_last(&words)))
		line->unit = words.items[--words.count];
	if (!is_count(*array_last(&words)))
		return false;

	size_t first = words.count - 1;

	/* Copied from a page, a locale's spaces between thousands are plain ones. */
	while (first && has_digits(words.items[first], 3, 3) &&
	       has_digits(words.items[first - 1], 1, 3) &&
	       (first < 2 || !strchr("SN", *words.items[first - 2])))
		first--;
	line->count = join(&words, first, words.count, "", arena);
	line->place = join(&words, 0, first, " ", arena);
	line->percent = stat_line_percent(text, arena);
	return true;
}

bool stat_line_parse(const char *text, struct arena *arena, struct stat_line *line)
{
	static const char *const separators[] = {";", "\t", "|", ","};

	*line = (struct stat_line){0};
	text += strspn(text, BLANKS);
	if (*text == '{')
		return parse_json(text, arena, line);
	for (size_t i = 0; *text != '#' && i < COUNT_OF(separators); i++)
		if (parse_columns(text, separators[i], arena, line))
			return true;
	return parse_text(text, arena, line);
}
