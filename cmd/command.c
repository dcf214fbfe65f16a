#include "command.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/output_file.h"
#include "base/parse.h"
#include "base/text.h"
#include "ui/screen.h"

static int failure_status = EXIT_NO_RESULT;

/* Any thread can get here, in any state, so nothing is allocated or flushed. */
static void exit_for_lack_of_memory(void)
{
	static const char message[] = "armprof: out of memory; free some, or raise `ulimit -v`\n";

	screen_abandon();
	(void)!write(STDERR_FILENO, message, sizeof(message) - 1);
	output_file_remove_draft();
	_exit(failure_status);
}

static bool reader_has_gone(void)
{
	struct pollfd output = {.fd = STDOUT_FILENO};

	return poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP));
}

/* A result that did not arrive is a failure, unless its reader simply had enough. */
static void check_standard_output(void)
{
	if ((fflush(stdout) == 0 && !ferror(stdout)) || reader_has_gone())
		return;

	/* If the write that failed was an earlier one, errno may by now be about something else. */
	bool has_cause = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO ||
			 errno == EBADF;

	fprintf(stderr, "armprof: cannot write to standard output%s%s\n", has_cause ? ": " : "",
		has_cause ? strerror(errno) : "");
	_exit(failure_status);
}

void command_begin(int status_on_failure)
{
	failure_status = argp_err_exit_status = status_on_failure;
	memory_on_exhaustion(exit_for_lack_of_memory);
	if (atexit(check_standard_output))
		memory_exhausted();
}

/* Messages quote users' text, which must not act on the terminal. */
static void print_message(const char *label, const char *message)
{
	AUTO_FREE char *escaped = text_escape(message);

	fprintf(stderr, "armprof: %s%s\n", label, escaped);
}

void command_note(const char *format, ...)
{
	AUTO_FREE char *message = FORMAT_ARGUMENTS(format);

	print_message("", message);
}

int command_fail(struct error *error)
{
	print_message("", error->message);
	error_free(error);
	return failure_status;
}

void command_check_option(const char *option, struct error *error)
{
	if (error)
		exit(command_fail(option ? error_wrap(error, "%s", option) : error));
}

void command_print_warnings(const struct warnings *warnings, size_t first)
{
	for (size_t i = first; i < warnings->count; i++) {
		AUTO_FREE char *message = warning_text(&warnings->items[i]);
		AUTO_FREE char *text = must_asprintf("%s [%s]", message, warnings->items[i].code);

		print_message("warning: ", text);
	}
}

enum output_format command_parse_format(const char *text)
{
	if (names_match(text, "csv"))
		return FORMAT_CSV;
	if (names_match(text, "json"))
		return FORMAT_JSON;
	if (!names_match(text, "text"))
		command_check_option("--format", error_new("'%s' is not text, csv or json", text));
	return FORMAT_TEXT;
}
