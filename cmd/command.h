/* What all commands share. Each is called with its name as argv[0], and returns the exit status. */
#pragma once

#include <argp.h>
#include <stdio.h>

#include "base/error.h"
#include "model/warning.h"

enum {
	EXIT_GATE_FAILED = 1,
	EXIT_NO_RESULT = 2,
	EXIT_PARTIAL = 3,
	EXIT_MEASURE_FAILED = 125,
	EXIT_NOT_EXECUTABLE = 126,
	EXIT_NOT_FOUND = 127,
};

struct command {
	const char *name, *summary;
	int (*run)(int argc, char **argv);
	int failure_status; /* for usage errors, lack of memory and a failed write to stdout */
};

/* Registers a command with main(), which lists them by `rank`. */
#define COMMAND(rank, ...)                                                                         \
	static const struct command this_command = {__VA_ARGS__};                                  \
	__attribute__((constructor)) static void register_this_command(void)                       \
	{                                                                                          \
		command_register(rank, &this_command);                                             \
	}

void command_register(unsigned rank, const struct command *command);

/* For main(): sets what a usage error, lack of memory and a failed write lead to. */
void command_begin(int status_on_failure);

/* Prints "armprof: MESSAGE" on standard error, escaped. */
PRINTF_LIKE(1) void command_note(const char *format, ...);

/* Prints and frees the error, and returns the running command's failure status. */
int command_fail(struct error *error);

/* Ends the program with a usage error if `error` is not NULL. `option` may be NULL. */
void command_check_option(const char *option, struct error *error);

/* Prints the warnings from index `first` on to standard error. */
void command_print_warnings(const struct warnings *warnings, size_t first);

enum output_format {
	FORMAT_TEXT,
	FORMAT_CSV,
	FORMAT_JSON
};

/* The value of --format; a wrong one is a usage error. */
enum output_format command_parse_format(const char *text);
