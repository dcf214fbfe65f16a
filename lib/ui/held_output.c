#include "ui/held_output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

#define MOST_HELD (16U << 10)
#define PIPE_BYTES (64U << 10)

struct error *held_output_begin(struct held_output *output)
{
	AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	int ends[2];

	if (nothing < 0 || pipe2(ends, O_CLOEXEC))
		return error_errno(errno, "cannot take the command's output");
	*output = (struct held_output){.is_open = true, .fd = ends[0]};
	fcntl(output->fd, F_SETFL, O_NONBLOCK);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		output->originals[fd] = isatty(fd) ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
		if (output->originals[fd] >= 0)
			dup2(fd == STDIN_FILENO ? nothing : ends[1], fd);
	}
	close(ends[1]);
	return NULL;
}

void held_output_leave_to_child(struct held_output *output)
{
	for (int fd = STDIN_FILENO; output->is_open && fd <= STDERR_FILENO; fd++) {
		if (output->originals[fd] >= 0)
			dup2(output->originals[fd], fd);
		close_at_scope_end(&output->originals[fd]);
	}
}

int held_output_read(struct held_output *output)
{
	struct buffer *text = &output->text;

	if (!output->is_open)
		return -1;

	ssize_t got = read(output->fd, buffer_grow(text, PIPE_BYTES), PIPE_BYTES);

	text->size -= PIPE_BYTES - MAX(got, 0);
	if (text->size > MOST_HELD) {
		output->dropped += text->size - MOST_HELD;
		memmove(text->bytes, text->bytes + text->size - MOST_HELD, MOST_HELD);
		text->size = MOST_HELD;
	}
	return got ? output->fd : -1;
}

void held_output_print(struct held_output *output)
{
	if (!output->is_open)
		return;
	held_output_read(output);
	if (output->dropped)
		fprintf(stderr,
			"armprof: the command's first %s of output are left out; redirect it to "
			"keep all\n",
			format_size(output->dropped).text);
	fwrite(output->text.bytes, 1, output->text.size, stderr);
	close(output->fd);
	buffer_free(&output->text);
	output->is_open = false;
}
