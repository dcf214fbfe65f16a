#include "pager.h"

#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buffer.h"

struct pager {
	const char *command;
	FILE *stream, *pipe;
	struct buffer held; /* the output so far, while it fits the screen */
	unsigned lines_left;
	void (*previous_sigpipe)(int);
};

static bool is_on_path(const char *program)
{
	for (const char *folder = getenv("PATH"); folder && *folder;) {
		size_t length = strcspn(folder, ":");
		AUTO_FREE char *path = must_asprintf("%.*s/%s", (int)length, folder, program);

		if (!access(path, X_OK))
			return true;
		folder += length + (folder[length] == ':');
	}
	return false;
}

static const char *choose_command(void)
{
	const char *command = getenv("PAGER");

	if (command)
		return *command ? command : NULL;
	return is_on_path("less") ? "less" : NULL;
}

static void release_held(struct pager *pager)
{
	if (pager->held.size)
		fwrite(pager->held.bytes, 1, pager->held.size, pager->pipe ? pager->pipe : stdout);
	buffer_free(&pager->held);
}

static void start(struct pager *pager)
{
	/* Show colours, and leave the text on the screen afterwards. */
	setenv("LESS", "FRX", 0);
	fflush(stdout);
	/* NOLINTNEXTLINE(cert-env33-c): PAGER is a shell command by convention */
	pager->pipe = popen(pager->command, "we");
	/* Leaving the pager early is no failure. */
	if (pager->pipe)
		pager->previous_sigpipe = signal(SIGPIPE, SIG_IGN);
	release_held(pager);
}

static ssize_t take_output(void *context, const char *bytes, size_t size)
{
	struct pager *pager = context;

	if (!pager->lines_left)
		return (ssize_t)fwrite(bytes, 1, size, pager->pipe ? pager->pipe : stdout);
	buffer_put(&pager->held, bytes, size);
	for (size_t i = 0; i < size && pager->lines_left; i++)
		pager->lines_left -= bytes[i] == '\n';
	if (!pager->lines_left)
		start(pager);
	return (ssize_t)size;
}

struct pager *pager_open(unsigned screen_lines, FILE **out)
{
	const char *command = choose_command();

	if (!command)
		return NULL;
	struct pager *pager = NEW(struct pager);

	pager->command = command;
	pager->lines_left = screen_lines;
	pager->stream = fopencookie(pager, "w", (cookie_io_functions_t){.write = take_output});
	if (!pager->stream)
		memory_exhausted();
	*out = pager->stream;
	return pager;
}

static struct error *wait_for(struct pager *pager)
{
	/* Ctrl-C belongs to the pager: ending first would leave it and the shell one terminal. */
	void (*previous_sigint)(int) = signal(SIGINT, SIG_IGN);
	int status = pclose(pager->pipe);

	signal(SIGINT, previous_sigint);
	signal(SIGPIPE, pager->previous_sigpipe);
	if (WIFEXITED(status) && (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127))
		return error_new(
			"cannot run the pager '%s'; correct PAGER, or set it empty for none",
			pager->command);
	return NULL;
}

struct error *pager_close(struct pager *pager)
{
	fclose(pager->stream);
	release_held(pager);
	struct error *error = pager->pipe ? wait_for(pager) : NULL;

	free(pager);
	return error;
}
