#include "file_command.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char for_each_path[] =
	"command=$1; shift; status=0; "
	"for path do /bin/sh -c \"$command\" --on-file \"$path\" || status=$?; done; exit $status";

static bool uses_arguments(const char *command)
{
	static const char *const uses[] = {"$1", "${1", "$@", "${@", "$*"};

	for (size_t i = 0; i < COUNT_OF(uses); i++)
		if (strstr(command, uses[i]))
			return true;
	return false;
}

/* In a group of its own, so that the Ctrl-C that ends the recording does not cut an upload. */
static int spawn(char **arguments, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none, ignored_here;

	sigemptyset(&none);
	sigemptyset(&ignored_here);
	sigaddset(&ignored_here, SIGPIPE);
	sigaddset(&ignored_here, SIGXFSZ);
	if (posix_spawn_file_actions_init(&actions) || posix_spawnattr_init(&attributes))
		memory_exhausted();
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setsigdefault(&attributes, &ignored_here);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
						      POSIX_SPAWN_SETPGROUP);

	/* Standard input and output are the workload's. */
	int code = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)
		?: posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO)
		?: posix_spawn(pid, "/bin/sh", &actions, &attributes, arguments, environ);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return code;
}

struct error *file_command_start(const char *command, const struct string_list *paths, pid_t *pid)
{
	AUTO_FREE char *text =
		must_asprintf("%s%s", command, uses_arguments(command) ? "" : " \"$1\"");
	const char *const first[] = {"sh", "-c", for_each_path, "--on-file", text};
	AUTO_ARRAY struct string_list arguments = {0};

	for (size_t i = 0; i < COUNT_OF(first); i++)
		array_push(&arguments, first[i]);
	array_for_each(path, paths)
		array_push(&arguments, *path);
	array_push(&arguments, NULL);

	int code = spawn((char **)arguments.items, pid);

	return code ? error_errno(code, "cannot start /bin/sh") : NULL;
}

bool file_command_has_ended(pid_t pid, int *status)
{
	int outcome = 0;

	if (!waitpid(pid, &outcome, WNOHANG))
		return false;
	*status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : 128 + WTERMSIG(outcome);
	return true;
}
