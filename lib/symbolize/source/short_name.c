#include "short_name.h"

#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"

#define DEEPEST_NESTING 32

struct shortener {
	struct buffer *out;
	const char *text;
	const struct reveals *reveals;
};

static bool is_word_character(char character)
{
	return isalnum((unsigned char)character) || character == '_';
}

/* The length of an operator's name that has brackets of its own, or 0. */
static size_t operator_length(const char *text, size_t at)
{
	static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
					    "<=",  ">=",  "->",	 "<",	">",  "()"};
	const size_t word = strlen("operator");

	if (text[at] != 'o' || !text_starts_with(text + at, "operator") ||
	    (at && is_word_character(text[at - 1])))
		return 0;
	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (text_starts_with(text + at + word, signs[i]))
			return word + strlen(signs[i]);
	return 0;
}

/* The first of `stops` outside brackets, or else `end`. */
static size_t find_outside(const char *text, size_t at, size_t end, const char *stops)
{
	for (size_t depth = 0; at < end; at++) {
		size_t skipped = operator_length(text, at) ?: text_starts_with(text + at, "->") * 2;

		if (skipped)
			at += skipped - 1;
		else if (!depth && strchr(stops, text[at]))
			return at;
		else if (strchr("<({[", text[at]))
			depth++;
		else if (depth && strchr(">)}]", text[at]))
			depth--;
	}
	return end;
}

/* Both ends count. */
static bool is_revealed(const struct shortener *name, size_t first, size_t last)
{
	const struct reveals *reveals = name->reveals;
	size_t before = COUNT_BEFORE(i, reveals->count, reveals->items[i] < first);

	return before < reveals->count && reveals->items[before] <= last;
}

static void put_range(const struct shortener *name, size_t at, size_t end, unsigned depth);

static void put_arguments(const struct shortener *name, size_t open, size_t close, unsigned depth)
{
	bool last_was_shown = true;

	buffer_put_u8(name->out, name->text[open]);
	for (size_t at = open + 1, end; at < close; at = end + 1) {
		end = find_outside(name->text, at, close, ",");
		bool is_first = at == open + 1;
		bool is_shown = is_revealed(name, at - is_first, end);

		if (is_shown || last_was_shown)
			buffer_printf(name->out, "%s%s", is_first ? "" : ", ",
				      is_shown ? "" : "..");
		if (is_shown)
			put_range(name, at + (name->text[at] == ' '), end, depth + 1);
		last_was_shown = is_shown;
	}
	while (name->out->bytes[name->out->size - 1] == ' ')
		name->out->size--;
	buffer_put_u8(name->out, name->text[close]);
}

static void put_last_part(const struct shortener *name, size_t at, size_t end, unsigned depth)
{
	for (size_t colon; (colon = find_outside(name->text, at, end, ":")) < end;) {
		if (is_revealed(name, at, colon) ||
		    name->text[colon + 1 + (colon + 2 < end)] == '<')
			break;
		at = colon + 1;
	}
	put_range(name, at, end, depth + 1);
}

/* Rust's <Type as Trait>::method has its meaning in the brackets. */
static void put_rust_type(const struct shortener *name, size_t close, unsigned depth)
{
	size_t split = 1;

	while ((split = find_outside(name->text, split, close, " ")) < close &&
	       !text_starts_with(name->text + split, " as "))
		split++;
	if (split >= close) {
		put_range(name, 1, close, depth + 1);
		return;
	}
	buffer_put_u8(name->out, '<');
	put_last_part(name, 1, split, depth);
	buffer_printf(name->out, " as ");
	put_last_part(name, split + strlen(" as "), close, depth);
	buffer_put_u8(name->out, '>');
}

/* "{lambda(int)#2}" keeps its number, which a place may replace later. */
static void put_braces(const struct shortener *name, size_t open, size_t close)
{
	const char *inside = name->text + open + 1;
	const char *number = memrchr(inside, '#', close - open - 1);
	int length = number ? (int)(name->text + close - number) : 0;

	if (text_starts_with(inside, "lambda"))
		buffer_printf(name->out, "lambda%.*s", length, number ?: "");
	else if (text_starts_with(inside + (*inside == '{'), "closure"))
		buffer_printf(name->out, "closure%.*s", length, number ?: "");
	else
		buffer_put(name->out, inside - 1, close - open + 1);
}

static size_t qualifiers_length(const char *text)
{
	static const char *const words[] = {" const", " volatile", " &&", " &"};
	size_t length = 0;

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (text_starts_with(text + length, words[i]))
			length += strlen(words[i]);
	return length;
}

/* Returns where the name goes on. */
static size_t put_group(const struct shortener *name, size_t open, size_t end, unsigned depth)
{
	const char *text = name->text;
	size_t close = find_outside(text, open + 1, end, ">)}]");
	size_t qualifiers =
		close < end && text[open] == '(' ? qualifiers_length(text + close + 1) : 0;
	bool shows_qualifiers = qualifiers && is_revealed(name, close + 1, close + qualifiers);
	struct buffer *out = name->out;

	if (close == end || depth > DEEPEST_NESTING) {
		buffer_put(out, text + open, end - open);
		return end;
	}
	if (text[open] == '{')
		put_braces(name, open, close);
	else if (!open && text[open] == '<')
		put_rust_type(name, close, depth);
	else if (is_revealed(name, open, close + (text[open] == '(') + qualifiers) ||
		 (depth && text[open] == '(' && text[open - 1] == ' '))
		put_arguments(name, open, close, depth);
	else if (out->size >= 2 && !memcmp(out->bytes + out->size - 2, "::", 2))
		out->size -= 2; /* Rust's f::<T> and a::<impl T>::f */
	else if (out->size && out->bytes[out->size - 1] == ' ')
		out->size--; /* operator< <T> */
	if (shows_qualifiers)
		buffer_put(out, text + close + 1, qualifiers);
	return close + 1 + qualifiers;
}

/* What says nothing about which function it is. */
static size_t noise_length(const char *text)
{
	static const char *const noises[] = {"(anonymous namespace)::", "__cxx11::", "__1::"};

	for (size_t i = 0; i < COUNT_OF(noises); i++)
		if (*text == *noises[i] && text_starts_with(text, noises[i]))
			return strlen(noises[i]);
	return text_starts_with(text, "[abi:") && strchr(text, ']') ? strcspn(text, "]") + 1 : 0;
}

static void put_range(const struct shortener *name, size_t at, size_t end, unsigned depth)
{
	const char *text = name->text;

	while (at < end) {
		/* A lambda around this function needs no more than its own word. */
		bool is_outer_lambda = at && text[at - 1] == '}' &&
				       text_starts_with(text + at, "::operator()") &&
				       memmem(text + at + 2, end - at - 2, "::{", 3);
		size_t noise = is_outer_lambda ? strlen("::operator()") : noise_length(text + at),
		       word = operator_length(text, at) ?: 1;

		if (noise) {
			at += noise;
		} else if (word == 1 && strchr("<({", text[at])) {
			at = put_group(name, at, end, depth);
		} else {
			while (word == 1 && at + 1 < end && is_word_character(text[at]) &&
			       is_word_character(text[at + 1]))
				buffer_put_u8(name->out, text[at++]);
			buffer_put(name->out, text + at, word);
			at += word;
		}
	}
}

void short_name_write(struct buffer *out, const char *signature, const struct reveals *reveals)
{
	put_range(&(struct shortener){out, signature, reveals}, 0, strlen(signature), 0);
}

static const char *part_before(const char *name, const char *end)
{
	while (end > name && end[-1] != ':')
		end--;
	return end;
}

const char *short_name_last_part(const char *short_name)
{
	return part_before(short_name, short_name + strlen(short_name));
}

size_t short_name_lambda_end(const char *short_name)
{
	const char *last = short_name_last_part(short_name);

	if (!strcmp(last, "closure") || text_starts_with(last, "closure#"))
		return strlen(short_name);
	if (strcmp(last, "operator()") != 0 || last < short_name + 3)
		return 0;

	const char *type = part_before(short_name, last - 2);
	/* clang calls a lambda's type $_N unless another file could see it. */
	bool is_lambda = text_starts_with(type, "lambda:") || text_starts_with(type, "lambda#") ||
			 text_starts_with(type, "$_");

	return is_lambda ? (size_t)(last - 2 - short_name) : 0;
}
