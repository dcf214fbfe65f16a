/*
 * Changes its own mappings, one step for each argument:
 *   load=LIBRARY  run=MILLISECONDS  unload   load and use a build of hot.c
 *   nameless=LIBRARY  loads a copy that is only in memory
 *   wait          until the input ends
 *   sh=COMMAND    exec=PROGRAM
 *   fork          a child takes the remaining steps
 *   twice=A,B     runs A, and then B under the same process ID
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void *library;
static void (*run)(long);

static void load(const char *path)
{
	library = dlopen(path, RTLD_NOW);
	if (!library)
		errx(1, "%s", dlerror());
	run = dlsym(library, "run");
	printf("%p\n", (void *)run);
	fflush(stdout);
}

static void load_nameless(const char *path)
{
	int copy = memfd_create("plugin", 0);
	char name[32];

	if (sendfile(copy, open(path, O_RDONLY), NULL, 1 << 24) <= 0)
		err(1, "%s", path);
	snprintf(name, sizeof(name), "/proc/self/fd/%d", copy);
	load(name);
}

static void become(const char *program)
{
	execl(program, program, NULL);
	err(1, "%s", program);
}

/* A `pid` of 0 is any. */
static pid_t run_as(pid_t pid, const char *program)
{
	struct clone_args args = {.exit_signal = SIGCHLD};

	if (pid) {
		args.set_tid = (uintptr_t)&pid;
		args.set_tid_size = 1;
	}

	pid_t child = (pid_t)syscall(SYS_clone3, &args, sizeof(args));

	if (child < 0)
		err(1, "clone3");
	if (!child)
		become(program);
	waitpid(child, NULL, 0);
	return child;
}

static void take_step(const char *step, char *value)
{
	if (!strcmp(step, "load")) {
		load(value);
	} else if (!strcmp(step, "nameless")) {
		load_nameless(value);
	} else if (!strcmp(step, "wait")) {
		getchar();
	} else if (!strcmp(step, "run") && run) {
		run(strtol(value, NULL, 10));
	} else if (!strcmp(step, "unload") && library) {
		dlclose(library);
	} else if (!strcmp(step, "sh")) {
		if (system(value)) /* NOLINT(cert-env33-c): running a command is the step */
			errx(1, "%s failed", value);
	} else if (!strcmp(step, "exec")) {
		become(value);
	} else if (!strcmp(step, "fork")) {
		if (fork())
			_exit(wait(NULL) < 0);
	} else if (!strcmp(step, "twice") && strchr(value, ',')) {
		pid_t pid = run_as(0, strsep(&value, ","));

		run_as(pid, value);
	} else {
		errx(1, "cannot %s", step);
	}
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		char *value = argv[i];
		const char *step = strsep(&value, "=");

		take_step(step, value ? value : argv[i]);
	}
	/* Without destructors: a test may have overwritten the library. */
	_exit(0);
}
