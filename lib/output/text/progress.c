#include "output/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <termios.h>
#include <unistd.h>

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"

/* 0 in the background, and while a program has the terminal to itself, as editors do. */
static size_t usable_columns(void)
{
	const char *kind = getenv("TERM");
	struct winsize size = {0};
	struct termios settings;

	if (tcgetattr(STDERR_FILENO, &settings) || !(settings.c_lflag & ICANON) ||
	    (kind && strcmp(kind, "dumb") == 0))
		return 0;

	pid_t foreground = tcgetpgrp(STDERR_FILENO);

	if (foreground > 0 && foreground != getpgrp())
		return 0;
	ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
	return size.ws_col ? size.ws_col : 80;
}

/* At the right edge and with the cursor put back, it leaves a workload's prompt alone. */
void progress_show(struct progress_line *line, const char *text)
{
	size_t width = MAX(line->width, strlen(text)), columns = usable_columns();

	if (width >= columns)
		return;
	fprintf(stderr, SAVE_CURSOR "\r\033[%zuC%*s" RESTORE_CURSOR, columns - width - 1,
		(int)width, text);
	line->width = width;
}

void progress_clear(struct progress_line *line)
{
	if (line->width)
		progress_show(line, "");
	line->width = 0;
}
