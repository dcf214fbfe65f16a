#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/output_file.h"
#include "support/unit.h"

/* The path is relative, since qemu-user gives another folder for "/". */
static void write_until_terminated(const char *folder)
{
	struct output_file *file;

	signal(SIGTERM, SIG_DFL);
	if (chdir(folder) || output_file_open("graph.svg", &(struct output_options){0}, &file) ||
	    output_file_create(file))
		_exit(1);
	fputs("half a result", output_file_stream(file));
	fflush(output_file_stream(file));
	raise(SIGTERM);
	_exit(1);
}

static void a_signal_leaves_no_file(void **state)
{
	char folder[] = "/tmp/armprof-test-XXXXXX";
	int status;

	(void)state;
	assert_non_null(mkdtemp(folder));

	pid_t child = fork();

	if (!child)
		write_until_terminated(folder);
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
	assert_int_equal(rmdir(folder), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(a_signal_leaves_no_file)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
