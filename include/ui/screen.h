/* The terminal, taken over whole. There is one, and only one thread uses it. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

/* A key is its byte, or one of these. */
enum {
	PRESS_NONE,
	PRESS_TAB = '\t',
	PRESS_ENTER = '\n',
	PRESS_ESCAPE = 27,
	PRESS_UP = 0x100,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_BACKSPACE,
	PRESS_HELP,
	PRESS_REDRAW, /* the size has changed, or what was drawn is gone */
	PRESS_HANG_UP,
};

struct screen_traits {
	unsigned width, height;
	bool has_colour, has_unicode;
};

/* Whether standard output is a terminal that can move its cursor, and there is a keyboard. */
bool screen_is_possible(void);

/*
 * Call it before creating threads. Until screen_close(), a signal that ends the process first puts
 * the terminal back as it was. Signals that are blocked stay so.
 */
struct error *screen_open(void);

struct screen_traits screen_traits(void);

/* Waits for a key, for `fd` unless it is -1, or for that long; for good if that is -1. */
void screen_wait(int fd, int timeout_ms);

/* Does not wait. */
int screen_key(void);

/*
 * Shows lines of escaped text with the styles of terminal_style(), and sends only what has changed.
 * SCREEN_SELECTED at its start marks a whole line, and SCREEN_REVERSE works like a style.
 */
void screen_show(const char *text);
#define SCREEN_SELECTED "\033[8m"
#define SCREEN_REVERSE "\033[7m"

/* Unblocks the signals by which a user ends a program. */
void screen_heed_signals(void);

/* Both do nothing unless it is open. The second is safe in any state, before an _exit(). */
void screen_close(void);
void screen_abandon(void);
