#include "output/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

struct destination {
	const char *path; /* as the user gave it */
	FILE *stream;
	char *draft, *target; /* the first is renamed to the second; NULL when writing in place */
};

static char *volatile draft_in_progress;

static void remove_draft_and_end(int number)
{
	if (draft_in_progress)
		unlink(draft_in_progress);
	signal(number, SIG_DFL);
	raise(number);
}

static void remove_draft_on_signals(char *draft)
{
	static const int endings[] = {SIGHUP, SIGINT, SIGTERM};

	draft_in_progress = draft;
	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		if (signal(endings[i], remove_draft_and_end) == SIG_IGN)
			signal(endings[i], SIG_IGN);
	}
	/* At `ulimit -f`, the write fails instead. */
	signal(SIGXFSZ, SIG_IGN);
}

static bool is_standard_stream(const char *path)
{
	return !path || !strcmp(path, "-");
}

struct error *destination_check_inputs(const char *path, const struct recording *recording)
{
	struct stat output, input;

	if (is_standard_stream(path) || stat(path, &output) || !S_ISREG(output.st_mode))
		return NULL;
	for (size_t i = 0; i < recording->runs.count; i++) {
		const struct run *run = &recording->runs.items[i];

		if (is_standard_stream(run->path) ? fstat(STDIN_FILENO, &input)
						  : stat(run->path, &input))
			continue;
		if (input.st_dev == output.st_dev && input.st_ino == output.st_ino)
			return error_new("%s: is the recording being read; give -o another name",
					 path);
	}
	return NULL;
}

static mode_t default_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* The draft lies beside the file that a symbolic link leads to, so that the link stays. */
static int open_draft(struct destination *destination, const struct stat *old)
{
	if (old && access(destination->path, W_OK))
		return -1;
	destination->target =
		old ? realpath(destination->path, NULL) : must_strdup(destination->path);
	if (!destination->target)
		return -1;

	int folder_length = path_base_name(destination->target) - destination->target;
	AUTO_FREE char *draft =
		must_asprintf("%.*s.armprof-XXXXXX", folder_length, destination->target);
	int fd = mkostemp(draft, O_CLOEXEC);

	if (fd < 0)
		return -1;
	destination->draft = TAKE(draft);
	remove_draft_on_signals(destination->draft);
	/* A file system without modes, such as FAT, refuses this and is still fine to write to. */
	(void)fchmod(fd, old ? old->st_mode & 0777 : default_mode());
	return fd;
}

static int open_file(struct destination *destination)
{
	const char *path = destination->path;
	struct stat old;

	if (lstat(path, &old))
		return open_draft(destination, NULL);
	/* /dev/stdout may lead to a regular file, but means the shell's descriptor. */
	if (!strcmp(path, "/dev/stdout"))
		return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	if (!stat(path, &old) && S_ISREG(old.st_mode))
		return open_draft(destination, &old);
	return open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
}

static struct error *open_stream(struct destination *destination)
{
	if (is_standard_stream(destination->path)) {
		destination->stream = stdout;
		return NULL;
	}

	int fd = open_file(destination);

	if (fd < 0)
		return error_errno(errno, "cannot write %s", destination->path);
	destination->stream = fdopen(fd, "w");
	if (!destination->stream)
		memory_exhausted();
	return NULL;
}

struct error *destination_open(const char *path, bool allow_terminal,
			       const struct recording *recording, struct destination **destination)
{
	AUTO(destination) *opened = NEW(struct destination);

	opened->path = path;
	TRY(destination_check_inputs(path, recording));
	TRY(open_stream(opened));
	if (!allow_terminal && isatty(fileno(opened->stream)))
		return error_new("this format is not for a terminal; give -o FILE, or a pipe");
	*destination = TAKE(opened);
	return NULL;
}

FILE *destination_stream(const struct destination *destination)
{
	return destination->stream;
}

struct error *destination_commit(struct destination *destination)
{
	if (destination->stream == stdout)
		return NULL;

	/* An earlier write that failed left its cause in errno. */
	int code = fflush(destination->stream) || ferror(destination->stream) ? errno ?: EIO : 0;

	if (fclose(TAKE(destination->stream)) && !code)
		code = errno;
	if (!code && destination->draft && rename(destination->draft, destination->target))
		code = errno;
	if (code)
		return error_errno(code, "cannot write %s", destination->path);
	draft_in_progress = NULL;
	free(TAKE(destination->draft));
	return NULL;
}

void destination_destroy(struct destination *destination)
{
	if (destination->stream && destination->stream != stdout)
		fclose(destination->stream);
	if (destination->draft)
		unlink(destination->draft);
	draft_in_progress = NULL;
	free(destination->draft);
	free(destination->target);
	free(destination);
}
