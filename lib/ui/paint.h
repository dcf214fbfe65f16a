/* Puts styled text into curses' window. */
#pragma once

#include "ui/screen.h"

/* False if the terminal has none. */
bool paint_start_colours(void);

/* As screen_show() describes the text. What does not fit is cut off. */
void paint(const char *text, const struct screen_traits *traits);
