/* Fills a kind's words with a warning's figures. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "model/warning.h"

static void put_number(struct buffer *out, uint64_t number, const char *form)
{
	if (!strcmp(form, "count"))
		buffer_printf(out, "%s", format_count(number).text);
	else if (!strcmp(form, "size"))
		buffer_printf(out, "%s", format_size(number).text);
	else if (!strcmp(form, "duration"))
		buffer_printf(out, "%s", format_duration(number).text);
	else if (!strcmp(form, "percent"))
		buffer_printf(out, "%.1f%%", (double)number / 10);
	else if (!strcmp(form, "share"))
		buffer_printf(out, "%.0f%%", (double)number / 10);
	else if (!strcmp(form, "s"))
		buffer_printf(out, "%s", number == 1 ? "" : "s");
	else
		buffer_printf(out, "%" PRIu64, number);
}

static void put_figure(struct buffer *out, struct figure figure, const char *form)
{
	const char *slash = figure.text && !strcmp(form, "file") ? strrchr(figure.text, '/') : NULL;

	if (figure.text)
		buffer_printf(out, "%s", slash ? slash + 1 : figure.text);
	else
		put_number(out, figure.number, form);
}

static const char *fill(struct buffer *out, const struct warning *warning, const char *words,
			const char *stops);

/* `words` follows an opening brace. Returns what follows the closing one. */
static const char *fill_braces(struct buffer *out, const struct warning *warning, const char *words)
{
	AUTO_FREE char *name = must_strndup(words, strcspn(words, ":?}"));
	struct figure figure = warning_figure(warning, name);
	bool is_set = figure.text || figure.number;

	words += strlen(name);
	if (*words == '?') {
		words = fill(is_set ? out : NULL, warning, words + 1, "{|}");
		if (*words == '|')
			words = fill(is_set ? NULL : out, warning, words + 1, "{}");
	} else {
		words += *words == ':';

		AUTO_FREE char *form = must_strndup(words, strcspn(words, "}"));

		if (out)
			put_figure(out, figure, form);
		words += strlen(form);
	}
	return words + (*words == '}');
}

/* Goes up to the first of `stops` that opens no brace. Without `out`, it only skips. */
static const char *fill(struct buffer *out, const struct warning *warning, const char *words,
			const char *stops)
{
	for (;;) {
		size_t plain = strcspn(words, stops);

		if (out)
			buffer_put(out, words, plain);
		words += plain;
		if (*words != '{')
			return words;
		words = fill_braces(out, warning, words + 1);
	}
}

static char *word(const struct warning *warning, const char *words)
{
	AUTO_BUFFER struct buffer text = {0};

	if (warning->origin)
		buffer_printf(&text, "%s: ", warning->origin);
	fill(&text, warning, words, "{");
	return must_strdup(buffer_text(&text));
}

char *warning_text(const struct warning *warning)
{
	return word(warning, warning->kind->text);
}

char *warning_brief(const struct warning *warning)
{
	return word(warning, warning->kind->brief);
}
