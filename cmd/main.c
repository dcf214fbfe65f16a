/* Picks the command and runs it. */
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

#include "capture/witness.h"
#include "command.h"

enum {
	MOST_COMMANDS = 32
};

static struct ranked_command {
	unsigned rank;
	const struct command *command;
} commands[MOST_COMMANDS];
static size_t command_count;

const char *argp_program_version = "armprof " ARMPROF_VERSION;

void command_register(unsigned rank, const struct command *command)
{
	size_t place = command_count++;

	for (; place && commands[place - 1].rank > rank; place--)
		commands[place] = commands[place - 1];
	commands[place] = (struct ranked_command){rank, command};
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < command_count; i++)
		if (strcmp(commands[i].command->name, name) == 0)
			return commands[i].command;
	return NULL;
}

static void print_help(FILE *out)
{
	fputs("Usage: armprof COMMAND [OPTION...]\n"
	      "A sampling profiler for Linux on ARM, AArch64 and x86-64.\n\n"
	      "Commands:\n",
	      out);
	for (size_t i = 0; i < command_count; i++)
		fprintf(out, "  %-9s %s\n", commands[i].command->name,
			commands[i].command->summary);
	fputs("\nTo begin:\n"
	      "  armprof record -- ./app\n"
	      "  armprof report\n\n"
	      "See `armprof COMMAND --help`, `armprof --version` and `man armprof`.\n",
	      out);
}

static int run_command(const struct command *command, int argc, char **argv)
{
	static char title[64];

	/* argp and getopt take the name in their messages from these. */
	snprintf(title, sizeof(title), "armprof %s", command->name);
	argv[0] = program_invocation_short_name = title;
	command_begin(command->failure_status);
	return command->run(argc, argv);
}

static bool is_one_of(const char *word, const char *name, const char *option, const char *letter)
{
	return strcmp(word, name) == 0 || strcmp(word, option) == 0 || strcmp(word, letter) == 0;
}

/*
 * A file must not take a closed standard descriptor's number, or messages would be written into it.
 * The placeholder fails as a closed one does, and a workload does not inherit it.
 */
static void reserve_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 &&
		    open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC) < 0)
			return;
}

/* glibc reserves 64 MiB of address space for each thread's own heap, which `ulimit -v` counts. */
static void share_one_heap(void)
{
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}

int main(int argc, char **argv)
{
	static char help_option[] = "--help";
	bool wants_help = argc > 1 && is_one_of(argv[1], "help", help_option, "-h");
	const char *name = argc > 1 + wants_help ? argv[1 + wants_help] : NULL;
	const struct command *command = name ? find_command(name) : NULL;

	witness_serve_if_asked(argv[0]);
	reserve_standard_descriptors();
	share_one_heap();
	if (command && (wants_help || (argc > 2 && strcmp(argv[2], "-h") == 0)))
		return run_command(command, 2, (char *[]){NULL, help_option, NULL});
	if (command)
		return run_command(command, argc - 1, argv + 1);

	command_begin(EXIT_NO_RESULT);
	if (!name) {
		print_help(wants_help ? stdout : stderr);
		return wants_help ? 0 : EXIT_NO_RESULT;
	}
	if (is_one_of(name, "version", "--version", "-V")) {
		puts(argp_program_version);
		return 0;
	}
	return command_fail(error_new("'%s' is not a command; `armprof --help` lists them", name));
}
