/* Commands from a script, as with perf's --control. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum control_command {
	CONTROL_NONE,
	CONTROL_ENABLE,
	CONTROL_DISABLE,
	CONTROL_STOP,
	CONTROL_PING,
	CONTROL_DUMP,
	CONTROL_UNKNOWN
};

struct control {
	int fd, ack_fd; /* each -1 if there is none */
	char line[32];
	size_t length;
};

#define NO_CONTROL ((struct control){.fd = -1, .ack_fd = -1})

/* `text` is "fifo:CTL[,ACK]" or "fd:CTL[,ACK]". Input then raises SIGIO, which must be blocked. */
struct error *control_open(const char *text, struct control *control);

bool control_has_input(const struct control *control);

/* The next whole command, without waiting. */
enum control_command control_next(struct control *control);

/* Call it once the command has taken effect. */
void control_acknowledge(const struct control *control, enum control_command command);

/* Call it instead if it has failed. */
void control_refuse(const struct control *control);

void control_close(struct control *control);
