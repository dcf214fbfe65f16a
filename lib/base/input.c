#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/compress.h"
#include "base/file.h"

enum {
	READ_STEP = 256 << 10,
	MAGIC_SIZE = 6
};

struct input {
	int fd;		      /* -1 for memory */
	struct cursor memory; /* what is left of it */
	bool is_regular, ended, damaged;
	struct decompressor *decompressor;
	struct buffer packed;	 /* compressed bytes that were read */
	struct cursor unpacking; /* what is left of them */
	struct buffer ready;
	size_t consumed; /* of `ready` */
	uint64_t position;
};

static struct error *read_source(struct input *input, struct buffer *into, size_t *got)
{
	if (input->fd >= 0)
		return file_read_some(input->fd, READ_STEP, into, got);
	*got = MIN(input->memory.left, READ_STEP);
	buffer_put(into, cursor_take(&input->memory, *got), *got);
	return NULL;
}

static struct error *unpack_more(struct input *input)
{
	size_t before = input->ready.size, got;
	struct error *damage =
		decompressor_run(input->decompressor, &input->unpacking, READ_STEP, &input->ready);

	if (damage) {
		/* What came before the damage is still worth reading. */
		input->ended = input->damaged = true;
		if (!input->position && !input->ready.size)
			return damage;
		error_free(damage);
	} else if (input->ready.size == before) {
		input->packed.size = 0;
		TRY(read_source(input, &input->packed, &got));
		input->unpacking = cursor_over(input->packed.bytes, got, false);
		input->ended = !got;
		input->damaged = !got && !decompressor_is_finished(input->decompressor);
	}
	return NULL;
}

static struct error *read_more(struct input *input)
{
	size_t got;

	if (input->decompressor)
		return unpack_more(input);
	TRY(read_source(input, &input->ready, &got));
	input->ended = !got;
	return NULL;
}

struct error *input_peek(struct input *input, size_t wanted, const uint8_t **bytes, size_t *size)
{
	struct buffer *ready = &input->ready;

	if (ready->size - input->consumed < wanted && !input->ended && input->consumed) {
		ready->size -= input->consumed;
		memmove(ready->bytes, ready->bytes + input->consumed, ready->size);
		input->consumed = 0;
	}
	while (ready->size - input->consumed < wanted && !input->ended)
		TRY(read_more(input));
	*bytes = buffer_grow(ready, 0) - ready->size + input->consumed;
	*size = ready->size - input->consumed;
	return NULL;
}

static struct error *detect_compression(struct input *input)
{
	const uint8_t *magic;
	size_t size;

	TRY(input_peek(input, MAGIC_SIZE, &magic, &size));

	enum compression kind = compression_detect(magic, size);

	if (kind != COMPRESSION_NONE) {
		input->decompressor = decompressor_create(kind);
		input->packed = input->ready;
		input->unpacking = cursor_over(input->packed.bytes, input->packed.size, false);
		input->ready = (struct buffer){0};
		input->ended = false;
	}
	return NULL;
}

struct error *input_open(const char *path, struct input **input)
{
	AUTO(input) *opened = NEW(struct input);
	struct stat status;

	opened->fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
					    : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (opened->fd < 0 || fstat(opened->fd, &status))
		return error_cause(errno);
	if (S_ISDIR(status.st_mode))
		return error_cause(EISDIR);
	if (isatty(opened->fd))
		return error_new("is a terminal; pipe a recording in, or name a file");
	opened->is_regular = S_ISREG(status.st_mode) && lseek(opened->fd, 0, SEEK_CUR) == 0;
	TRY(detect_compression(opened));
	*input = TAKE(opened);
	return NULL;
}

struct error *input_open_memory(const void *bytes, size_t size, struct input **input)
{
	AUTO(input) *opened = NEW(struct input);

	opened->fd = -1;
	opened->memory = cursor_over(bytes, size, false);
	TRY(detect_compression(opened));
	*input = TAKE(opened);
	return NULL;
}

void input_consume(struct input *input, size_t size)
{
	input->consumed += size;
	input->position += size;
}

uint64_t input_position(const struct input *input)
{
	return input->position;
}

int input_seekable_fd(const struct input *input)
{
	return input->is_regular && !input->decompressor ? input->fd : -1;
}

bool input_is_damaged(const struct input *input)
{
	return input->damaged;
}

void input_destroy(struct input *input)
{
	close_at_scope_end(&input->fd);
	if (input->decompressor)
		decompressor_destroy(input->decompressor);
	buffer_free(&input->packed);
	buffer_free(&input->ready);
	free(input);
}
