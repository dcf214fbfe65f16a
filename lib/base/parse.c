#include "base/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/limits.h"

#define BLANKS " \t\r\n"
#define FRACTION_SCALE UINT64_C(1000000000)

struct unit_suffix {
	const char *suffix;
	uint64_t factor;
};

/* A decimal number, kept exact: timestamps have more digits than a double. */
struct decimal {
	uint64_t whole, billionths;
	bool overflowed;
};

static int digit_value(char character, unsigned base)
{
	if (isdigit((unsigned char)character))
		return character - '0';
	if (base == 16 && isxdigit((unsigned char)character))
		return tolower((unsigned char)character) - 'a' + 10;
	return -1;
}

/* Returns what follows the number and any blanks, or NULL if there is no number. */
static const char *read_decimal(const char *text, struct decimal *number)
{
	unsigned base = 10, digits = 0;
	int digit;

	*number = (struct decimal){0};
	text += strspn(text, BLANKS);
	text += *text == '+';
	if (strncasecmp(text, "0x", 2) == 0) {
		base = 16;
		text += 2;
	}
	for (; (digit = digit_value(*text, base)) >= 0; text++, digits++)
		number->overflowed |= __builtin_mul_overflow(number->whole, base, &number->whole) ||
				      __builtin_add_overflow(number->whole, digit, &number->whole);
	if (base == 10 && *text == '.') {
		uint64_t place = FRACTION_SCALE / 10;

		for (text++; (digit = digit_value(*text, base)) >= 0; text++, digits++, place /= 10)
			number->billionths += digit * place;
	}
	return digits ? text + strspn(text, BLANKS) : NULL;
}

static bool is_suffix(const char *rest, const char *suffix)
{
	size_t length = strlen(suffix);

	return strncasecmp(rest, suffix, length) == 0 &&
	       !rest[length + strspn(rest + length, BLANKS)];
}

struct quantity {
	const char *noun, *examples;
	const struct unit_suffix *units; /* up to one without a suffix */
	uint64_t bare_factor, min, max;
	bool must_be_whole;
};

static struct error *parse_quantity(const char *text, const struct quantity *quantity,
				    uint64_t *result)
{
	struct decimal number;
	const char *rest = read_decimal(text, &number);
	uint64_t factor = rest && !*rest ? quantity->bare_factor : 0, value;

	for (const struct unit_suffix *unit = quantity->units; rest && unit->suffix; unit++)
		if (is_suffix(rest, unit->suffix))
			factor = unit->factor;

	uint64_t below_scale = number.billionths * (factor % FRACTION_SCALE);
	uint64_t fraction =
		number.billionths * (factor / FRACTION_SCALE) + below_scale / FRACTION_SCALE;

	if (!factor || (quantity->must_be_whole && below_scale % FRACTION_SCALE))
		return error_new("'%s' is not %s, such as %s", text, quantity->noun,
				 quantity->examples);
	if (number.overflowed || __builtin_mul_overflow(number.whole, factor, &value) ||
	    __builtin_add_overflow(value, fraction, &value))
		return error_new("'%s' is too large", text);
	if (value < quantity->min)
		return error_new("'%s' is below the minimum of %" PRIu64, text, quantity->min);
	if (value > quantity->max)
		return error_new("'%s' is above the maximum of %" PRIu64, text, quantity->max);
	*result = value;
	return NULL;
}

struct error *parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count)
{
	static const struct unit_suffix units[] = {
		{"k", 1000}, {"m", 1000000}, {"g", 1000000000}, {0}};

	return parse_quantity(
		text,
		&(struct quantity){"a whole number", "100, 0x1F or 2k", units, 1, min, max, true},
		count);
}

struct error *parse_size(const char *text, uint64_t min, uint64_t max, uint64_t *bytes)
{
	static const struct unit_suffix units[] = {
		{"b", 1},
		{"k", 1 << 10},
		{"kb", 1 << 10},
		{"kib", 1 << 10},
		{"m", 1 << 20},
		{"mb", 1 << 20},
		{"mib", 1 << 20},
		{"g", 1 << 30},
		{"gb", 1 << 30},
		{"gib", 1 << 30},
		{0},
	};

	return parse_quantity(
		text, &(struct quantity){"a size", "512, 32k or 1.5M", units, 1, min, max, false},
		bytes);
}

static struct error *parse_one_time(const char *text, uint64_t bare_unit_ns, uint64_t *ns)
{
	static const struct unit_suffix units[] = {
		{"ns", 1},
		{"us", NS_PER_US},
		{"ms", NS_PER_MS},
		{"s", NS_PER_S},
		{"m", 60 * NS_PER_S},
		{"min", 60 * NS_PER_S},
		{"h", 3600 * NS_PER_S},
		{"d", 86400 * NS_PER_S},
		{0},
	};

	/* The maximum leaves room to add a clock reading. */
	return parse_quantity(text,
			      &(struct quantity){"a time", "250ms, 1.5s or 1m30s", units,
						 bare_unit_ns, 0, INT64_MAX, false},
			      ns);
}

/* The length of the first term of "1m30s": up to a digit that follows a unit. */
static size_t term_length(const char *text)
{
	size_t length = strspn(text, BLANKS "+.0123456789");

	return length + strcspn(text + length, ".0123456789");
}

struct error *parse_duration(const char *text, uint64_t bare_unit_ns, uint64_t *ns)
{
	uint64_t sum = 0, term = 0;

	if (!text[term_length(text)] || strcasestr(text, "0x"))
		return parse_one_time(text, bare_unit_ns, ns);
	for (const char *rest = text; *rest; rest += term_length(rest)) {
		AUTO_FREE char *piece = must_strndup(rest, term_length(rest));
		/* Each needs its unit: the 30 of 1m30 could be anything. */
		struct error *error = parse_one_time(piece, 0, &term);

		/* The whole text is no single time either, and the error then quotes it. */
		if (error)
			return error_first(parse_one_time(text, 0, &term), error);
		sum += term;
		if (sum > INT64_MAX)
			return error_new("'%s' is too large", text);
	}
	*ns = sum;
	return NULL;
}

struct error *parse_time_or_size(const char *text, struct time_or_size *amount)
{
	struct time_or_size read = {0};
	struct error *as_time = parse_duration(text, 0, &read.ns);
	struct error *as_size = parse_size(text, 0, INT64_MAX, &read.bytes);
	bool has_unit = strpbrk(text, "bBkKmMgG") && !strcasestr(text, "0x");
	/* As in perf, m is minutes and M is mebibytes. */
	bool is_size = !as_size && has_unit && (as_time || strchr(text, 'M'));
	bool is_time = !as_time && !is_size;

	error_free(as_time);
	error_free(as_size);
	if (!is_time && !is_size)
		return error_new(
			"'%s' is neither a time, such as 30s, 5m or 1m30s, nor a size, such "
			"as 512k or 5M",
			text);
	*amount = is_size ? (struct time_or_size){.bytes = read.bytes}
			  : (struct time_or_size){.ns = read.ns};
	return NULL;
}

struct error *parse_percent(const char *text, double max, double *percent)
{
	struct decimal number;
	const char *rest = read_decimal(text, &number);
	double value = (double)number.whole + (double)number.billionths / FRACTION_SCALE;

	if (!rest || (*rest && !is_suffix(rest, "%")))
		return error_new("'%s' is not a percentage, such as 5 or 0.5%%", text);
	if (number.overflowed || value > max)
		return error_new("'%s' is above the maximum of %g%%", text, max);
	*percent = value;
	return NULL;
}

static int compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static struct error *parse_id_range(char *range, uint32_t max, struct id_list *ids)
{
	char *dash = strchr(range + 1, '-');
	uint64_t first = 0, last = 0;

	if (dash)
		*dash = '\0';
	TRY(parse_count(range, 0, max, &first));
	TRY(parse_count(dash ? dash + 1 : range, 0, max, &last));
	if (last < first)
		return error_new("the range %" PRIu64 "-%" PRIu64 " runs backwards", first, last);
	if (ids->count + (last - first) >= LIMIT_LIST_IDS)
		return error_new("the list is longer than the limit of %u", LIMIT_LIST_IDS);
	for (uint64_t id = first; id <= last; id++)
		array_push(ids, id);
	return NULL;
}

struct error *parse_id_list(const char *text, uint32_t max, struct id_list *ids)
{
	AUTO_FREE char *copy = must_strdup(text);
	size_t before = ids->count, kept = 0;
	char *rest = copy, *range;

	while ((range = strsep(&rest, "," BLANKS)))
		if (*range)
			TRY(parse_id_range(range, max, ids));
	if (ids->count == before)
		return error_new("the list is empty; expected numbers such as 1,2 or 0-3");
	array_sort(ids, compare_ids);
	array_for_each(id, ids)
		if (!kept || *id != ids->items[kept - 1])
			ids->items[kept++] = *id;
	ids->count = kept;
	return NULL;
}

void parse_words(const char *text, const char *separators, struct arena *arena,
		 struct string_list *words)
{
	while (*text) {
		text += strspn(text, BLANKS);

		size_t span = strcspn(text, separators), length = span;

		while (length && strchr(BLANKS, text[length - 1]))
			length--;
		if (length)
			array_push(words, arena_string(arena, text, length));
		text += span + (text[span] != '\0');
	}
}

char name_letter(char character)
{
	return (char)(character == '_' ? '-' : tolower((unsigned char)character));
}

bool names_match(const char *a, const char *b)
{
	while (*a && name_letter(*a) == name_letter(*b)) {
		a++;
		b++;
	}
	return !*a && !*b;
}

bool id_list_has(const struct id_list *ids, uint32_t id)
{
	return ids->count && bsearch(&id, ids->items, ids->count, sizeof(id), compare_ids);
}
