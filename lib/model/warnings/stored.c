/* A warning as bytes: its kind, its code, and its figures by name. Strings end in a NUL. */
#include <inttypes.h>
#include <string.h>

#include "model/warning.h"

#define MOST_FIGURES 32

enum figure_type {
	FIGURE_IS_NUMBER,
	FIGURE_IS_TEXT
};

static void put_text(struct buffer *out, const char *text)
{
	buffer_put(out, text, strlen(text) + 1);
}

void warning_encode(const struct warning *warning, struct buffer *out)
{
	put_text(out, warning->kind->name);
	put_text(out, warning->code);
	buffer_put_varint(out, warning->figures.count);
	array_for_each(figure, &warning->figures) {
		put_text(out, figure->name);
		buffer_put_u8(out, figure->text ? FIGURE_IS_TEXT : FIGURE_IS_NUMBER);
		if (figure->text)
			put_text(out, figure->text);
		else
			buffer_put_varint(out, figure->number);
	}
}

static void add_unknown(struct warnings *warnings, const char *kind, const struct warning *warning)
{
	AUTO_BUFFER struct buffer text = {0};

	buffer_printf(&text, "%s", kind);
	array_for_each(figure, &warning->figures) {
		if (figure->text)
			buffer_printf(&text, ", %s %s", figure->name, figure->text);
		else
			buffer_printf(&text, ", %s %" PRIu64, figure->name, figure->number);
	}
	buffer_printf(&text, "; a newer armprof can explain this");
	warnings_add_prose(warnings, warning->code, buffer_text(&text));
}

void warning_decode(struct cursor *in, struct warnings *warnings)
{
	struct figure figures[MOST_FIGURES] = {0};
	const char *kind = cursor_string(in);
	struct warning warning = {.code = (char *)cursor_string(in), .figures.items = figures};
	uint64_t count = cursor_varint(in);

	if (count > MOST_FIGURES)
		cursor_fail(in);
	while (!in->failed && warning.figures.count < count) {
		struct figure *figure = &figures[warning.figures.count++];

		figure->name = cursor_string(in);
		if (cursor_u8(in) == FIGURE_IS_TEXT)
			figure->text = cursor_string(in);
		else
			figure->number = cursor_varint(in);
	}
	if (in->failed)
		return;
	warning.kind = warning_kinds();
	while (warning.kind && strcmp(warning.kind->name, kind) != 0)
		warning.kind = warning.kind->next;
	if (warning.kind)
		warnings_add_copy(warnings, &warning, NULL);
	else
		add_unknown(warnings, kind, &warning);
}
