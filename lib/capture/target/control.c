#include "control.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "base/text.h"

#define LAST_ANSWER_WAIT_MS 500

static const char *const command_names[] = {
	[CONTROL_ENABLE] = "enable", [CONTROL_DISABLE] = "disable", [CONTROL_STOP] = "stop",
	[CONTROL_PING] = "ping",     [CONTROL_DUMP] = "dump",
};

static struct error *open_fifo(const char *path, int *fd)
{
	struct stat status;

	if (stat(path, &status) || !S_ISFIFO(status.st_mode))
		return error_new("'%s' is not a FIFO; make one with mkfifo", path);
	/* Holding both ends lets scripts come and go. */
	*fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	return *fd < 0 ? error_errno(errno, "cannot open '%s'", path) : NULL;
}

static struct error *open_inherited(const char *text, int *fd)
{
	uint64_t number;

	TRY(parse_count(text, 0, INT_MAX, &number));
	/* One that would close on exec is this program's own. */
	if (fcntl((int)number, F_GETFD) != 0)
		return error_new("descriptor %s is not open", text);
	*fd = fcntl((int)number, F_DUPFD_CLOEXEC, 0);
	return *fd < 0 ? error_errno(errno, "cannot use descriptor %s", text) : NULL;
}

struct error *control_open(const char *text, struct control *control)
{
	bool is_fifo = text_starts_with(text, "fifo:");

	if (!is_fifo && !text_starts_with(text, "fd:"))
		return error_new("'%s' is not fifo:CTL[,ACK] or fd:CTL[,ACK]", text);

	struct error *(*open_one)(const char *, int *) = is_fifo ? open_fifo : open_inherited;
	AUTO_FREE char *names = must_strdup(strchr(text, ':') + 1);
	char *ack = names;

	strsep(&ack, ",");
	if (ack && !strcmp(names, ack))
		return error_new("commands and acknowledgements need a channel each");
	TRY(open_one(names, &control->fd));
	if (fcntl(control->fd, F_SETOWN, getpid()) ||
	    fcntl(control->fd, F_SETFL, fcntl(control->fd, F_GETFL) | O_ASYNC))
		return error_errno(errno, "cannot watch '%s'", names);
	return ack && *ack ? open_one(ack, &control->ack_fd) : NULL;
}

static bool is_ready(int fd, short events)
{
	return fd >= 0 && poll(&(struct pollfd){fd, events, 0}, 1, 0) > 0;
}

bool control_has_input(const struct control *control)
{
	return is_ready(control->fd, POLLIN);
}

static enum control_command take_line(struct control *control)
{
	while (control->length && isspace((unsigned char)control->line[control->length - 1]))
		control->length--;
	control->line[control->length] = '\0';
	control->length = 0;
	for (enum control_command command = CONTROL_ENABLE; command < CONTROL_UNKNOWN; command++)
		if (!strcmp(control->line, command_names[command]))
			return command;
	return CONTROL_UNKNOWN;
}

static bool holds_command(const struct control *control)
{
	struct control copy = *control;

	return take_line(&copy) != CONTROL_UNKNOWN;
}

enum control_command control_next(struct control *control)
{
	/* Bounded, so that a flood cannot keep signals from being served. */
	for (size_t taken = 0; taken < PIPE_BUF && control_has_input(control); taken++) {
		char letter = '\0';

		if (read(control->fd, &letter, 1) != 1) {
			close(control->fd);
			control->fd = -1;
		}
		if (letter && letter != '\n' && control->length < sizeof(control->line) - 1)
			control->line[control->length++] = letter;
		else if ((!letter || letter == '\n') && control->length)
			return take_line(control);
	}
	/* `printf enable` sends no newline. */
	return holds_command(control) ? take_line(control) : CONTROL_NONE;
}

/* A script that opens the FIFO only after this process has gone would wait for ever. */
static void wait_until_read(int fd)
{
	int unread = 0;

	for (int ms = 0; ms < LAST_ANSWER_WAIT_MS && !ioctl(fd, FIONREAD, &unread) && unread; ms++)
		poll(NULL, 0, 1);
}

static void answer(const struct control *control, const char *line)
{
	if (is_ready(control->ack_fd, POLLOUT))
		error_free(file_write_all(control->ack_fd, line, strlen(line)));
}

void control_refuse(const struct control *control)
{
	answer(control, "failed\n");
}

void control_acknowledge(const struct control *control, enum control_command command)
{
	/* A script that waits for an answer must get one, even to a misspelt command. */
	answer(control, command == CONTROL_UNKNOWN ? "unknown\n" : "ack\n");
	if (command == CONTROL_STOP)
		wait_until_read(control->ack_fd);
}

void control_close(struct control *control)
{
	close_at_scope_end(&control->fd);
	close_at_scope_end(&control->ack_fd);
	*control = NO_CONTROL;
}
