#include "replacing.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/compress.h"
#include "base/content.h"
#include "base/file.h"
#include "base/input.h"
#include "result_text.h"

enum {
	HEAD_SIZE = 4096
};

static bool is_recording(enum content content)
{
	return content == CONTENT_RECORDING || content == CONTENT_PERF_DATA;
}

static bool is_perf_export(const uint8_t *head, size_t size)
{
	return size >= PERF_EXPORT_MARK_OFFSET + strlen(PERF_EXPORT_MARK) &&
	       !memcmp(head + PERF_EXPORT_MARK_OFFSET, PERF_EXPORT_MARK, strlen(PERF_EXPORT_MARK));
}

/* What a power cut can leave of a recording. It must not stop a board from making the next. */
static bool is_unwritten(const uint8_t *head, size_t size)
{
	return size && !head[0] && !memcmp(head, head + 1, size - 1);
}

/* Of a compressed file: CONTENT_EMPTY for a pprof export, as that too may be replaced. */
static enum content unpacked_content(const uint8_t *head, size_t head_size)
{
	/* The first strings of its table. */
	static const char pprof[] = "\x32\0\x32\7samples\x32\5count";
	AUTO(input) *input = NULL;
	const uint8_t *bytes = NULL;
	size_t size = 0;

	error_free(input_open_memory(head, head_size, &input)
			   ?: input_peek(input, CONTENT_PEEK_SIZE, &bytes, &size));
	if (size >= sizeof(pprof) && !memcmp(bytes, pprof, sizeof(pprof) - 1))
		return CONTENT_EMPTY;
	return is_recording(content_detect(bytes, size)) ? CONTENT_RECORDING : CONTENT_BINARY;
}

/* `content` is CONTENT_TEXT only for text that is no earlier result. */
static struct error *check_content(int fd, enum output_kind kind, enum content *content)
{
	uint8_t head[HEAD_SIZE];
	ssize_t size = read(fd, head, sizeof(head));

	if (size < 0)
		return error_cause(errno);

	*content = is_unwritten(head, size) ? CONTENT_RECORDING : content_detect(head, size);
	if (*content == CONTENT_RECORDING && flock(fd, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK)
		return error_new("another armprof is recording to it");
	if (kind == OUTPUT_RESULT && compression_detect(head, size) == COMPRESSION_GZIP)
		*content = unpacked_content(head, size);
	if (*content == CONTENT_EMPTY ||
	    (*content == CONTENT_PERF_DATA && is_perf_export(head, size)))
		return NULL;
	if (kind == OUTPUT_RECORDING)
		return is_recording(*content) ? NULL : error_new("it is not a recording");
	if (is_recording(*content))
		return error_new("it is a recording");
	if (*content != CONTENT_TEXT)
		return error_new("it is not an earlier result");
	if (is_result_text(fd))
		*content = CONTENT_BINARY;
	return NULL;
}

/* Found only on renaming, this would cost the user a run of the workload. */
static bool is_pinned(int folder, const struct stat *file)
{
	struct stat parent;
	uid_t user = geteuid();

	return !fstat(folder, &parent) && (parent.st_mode & S_ISVTX) && user &&
	       user != file->st_uid && user != parent.st_uid;
}

static struct error *check_name(int folder, const char *name, const struct output_options *options,
				enum content *content)
{
	struct stat earlier;

	*content = CONTENT_EMPTY;
	if (fstatat(folder, name, &earlier, AT_SYMLINK_NOFOLLOW))
		return errno == ENOENT ? NULL : error_cause(errno);
	if (!S_ISREG(earlier.st_mode))
		return error_new("it is %s", file_kind_name(earlier.st_mode));
	if (!options->append && is_pinned(folder, &earlier))
		return error_new("it is another user's");
	if (options->kind != OUTPUT_RECORDING && faccessat(folder, name, W_OK, 0))
		return error_cause(errno);

	AUTO_CLOSE int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0)
		return check_content(fd, options->kind, content);
	/* What `sudo armprof record` left in this user's folder. */
	if (errno == EACCES && options->kind == OUTPUT_RECORDING && earlier.st_uid != geteuid()) {
		*content = CONTENT_RECORDING;
		return NULL;
	}
	return error_cause(errno);
}

/* What has the backup's name may be the user's too, so it is never replaced. */
static struct error *name_text_backup(const struct output_path *path, char **backup)
{
	AUTO_FREE char *name = must_asprintf("%s.old", path->name);
	struct stat taken;

	if (!fstatat(path->folder, name, &taken, AT_SYMLINK_NOFOLLOW))
		return error_new("it is not an earlier result, and %s is taken", name);
	if (errno != ENOENT)
		return error_errno(errno, "it cannot be kept as %s", name);
	*backup = TAKE(name);
	return NULL;
}

struct error *replacing_check(const struct output_path *path, const struct output_options *options,
			      char **backup)
{
	enum content content;

	*backup = NULL;
	TRY(check_name(path->folder, path->name, options, &content));
	if (content == CONTENT_TEXT && !options->append)
		return name_text_backup(path, backup);
	if (options->kind != OUTPUT_RECORDING || content == CONTENT_EMPTY || options->no_backup)
		return NULL;

	AUTO_FREE char *name = must_asprintf("%s.old", path->name);

	TRY(error_wrap(check_name(path->folder, name,
				  &(struct output_options){.kind = OUTPUT_RECORDING}, &content),
		       "the earlier recording cannot be kept as %s", name));
	*backup = TAKE(name);
	return NULL;
}
