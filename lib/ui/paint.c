#include "paint.h"

#include <curses.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define FIRST_COLOUR_CODE 30

bool paint_start_colours(void)
{
	if (!has_colors() || start_color() == ERR)
		return false;

	short background = use_default_colors() == OK ? -1 : COLOR_BLACK;

	for (short colour = COLOR_RED; colour <= COLOR_WHITE; colour++)
		init_pair(colour, colour, background);
	return true;
}

static attr_t with_code(attr_t look, unsigned long code, bool has_colour)
{
	unsigned long colour = code - FIRST_COLOUR_CODE;

	if (colour >= COLOR_RED && colour <= COLOR_WHITE && has_colour)
		return (look & ~A_COLOR) | COLOR_PAIR(colour);
	if (code == 1 || colour == COLOR_RED)
		return look | A_BOLD;
	if (code == 2)
		return look | A_DIM;
	if (code == 7)
		return look | A_REVERSE;
	return code ? look : A_NORMAL;
}

/* Returns the length of what it has dealt with, and leaves `*column` past the edge if it is full.
 */
static size_t put_character(const char *text, unsigned *column, const struct screen_traits *traits)
{
	char shown[8] = "";
	uint32_t code;
	size_t length = utf8_decode(text, &code);

	if (length && !text_is_control(code) && (length == 1 || traits->has_unicode)) {
		memcpy(shown, text, length);
	} else {
		snprintf(shown, sizeof(shown), "\\x%02x", (uint8_t)*text);
		length = 1;
	}
	*column += length == 1 ? strlen(shown) : text_width(shown);
	if (*column <= traits->width)
		addstr(shown);
	return length;
}

static size_t ascii_span(const char *text, size_t most)
{
	size_t span = 0;

	while (span < most && text[span] >= ' ' && text[span] <= '~')
		span++;
	return span;
}

/* Returns the start of the next. */
static const char *paint_line(const char *text, const struct screen_traits *traits)
{
	bool is_selected = text_starts_with(text, SCREEN_SELECTED);
	attr_t look = A_NORMAL;
	unsigned column = 0;

	while (*text && *text != '\n' && column < traits->width) {
		size_t span = ascii_span(text, traits->width - column);
		char *end;

		attrset(is_selected ? A_REVERSE : look);
		if (span) {
			addnstr(text, (int)span);
			text += span;
			column += span;
		} else if (text_starts_with(text, "\033[")) {
			look = with_code(look, strtoul(text + 2, &end, 10), traits->has_colour);
			text = end + (*end == 'm');
		} else {
			text += put_character(text, &column, traits);
		}
	}
	for (; is_selected && column < traits->width; column++)
		addch(' ');
	text = strchrnul(text, '\n');
	return text + (*text != '\0');
}

void paint(const char *text, const struct screen_traits *traits)
{
	erase();
	for (unsigned row = 0; row < traits->height && *text; row++) {
		move((int)row, 0);
		text = paint_line(text, traits);
	}
	attrset(A_NORMAL);
}
