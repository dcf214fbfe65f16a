/* The format is in the kernel's tools/perf/Documentation/jitdump-specification.txt. */
#include "jit_dump.h"

#include <errno.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/limits.h"
#include "base/text.h"

#define MAGIC 0x4a695444
#define HEADER_SIZE 40
#define FLAG_CPU_COUNTER 1
#define RECORD_HEAD 16
#define LOAD_HEAD (RECORD_HEAD + 40)
#define LINE_HEAD 16 /* address, line and column */
#define RECORD_ALIGNMENT 8
#define USUAL_RECORD_START 512

/* V8 signs its header so, and adds the size of the ELF header that `perf inject` would write. */
#define V8_PADDING 0xdeadbeef
#define V8_LINE_SHIFT 0x40

enum {
	CODE_LOAD,
	CODE_MOVE,
	CODE_LINES
};

struct error *jit_dump_read_header(int fd, struct jit_dump_header *header)
{
	uint8_t bytes[HEADER_SIZE] = {0};
	struct cursor in = cursor_over(bytes, sizeof(bytes), HOST_IS_BIG_ENDIAN);

	if (pread(fd, bytes, sizeof(bytes), 0) != sizeof(bytes))
		return error_errno(EAGAIN, "it is empty");
	if (cursor_u32(&in) != MAGIC)
		return error_new("it is no jitdump file");
	cursor_u32(&in); /* the version */
	header->size = cursor_u32(&in);
	cursor_u32(&in); /* the machine */
	header->line_shift = cursor_u32(&in) == V8_PADDING ? V8_LINE_SHIFT : 0;
	cursor_take(&in, sizeof(uint32_t) + sizeof(uint64_t)); /* the process and the time */
	if (cursor_u64(&in) & FLAG_CPU_COUNTER)
		return error_new("its times are the CPU's own; unset JITDUMP_USE_ARCH_TIMESTAMP");
	return header->size < HEADER_SIZE ? error_new("its header is damaged") : NULL;
}

static struct cursor peek_record(struct log_reader *reader, size_t wanted)
{
	size_t size;
	const uint8_t *bytes = log_reader_peek(reader, wanted, &size);

	return cursor_over(bytes, MIN(size, wanted), HOST_IS_BIG_ENDIAN);
}

/* The code follows the name, and a runtime may pad the record after it. */
static bool parse_load(struct log_reader *reader, uint32_t size, struct code_entry *entry)
{
	struct cursor in = peek_record(reader, MIN(size, USUAL_RECORD_START));

	cursor_take(&in, RECORD_HEAD + 2 * sizeof(uint32_t) + sizeof(uint64_t));
	entry->first_address = entry->address = cursor_u64(&in);
	entry->size = cursor_u64(&in);
	cursor_u64(&in); /* its number */
	entry->name = cursor_string(&in);
	if (!entry->name) {
		in = peek_record(reader, MIN(size, LIMIT_STRING));
		cursor_take(&in, LOAD_HEAD);
		entry->name = cursor_string(&in);
		reader->skipped_name |= !entry->name && size > LIMIT_STRING;
	}
	if (!entry->name || !*entry->name)
		return false;

	size_t head = LOAD_HEAD + strlen(entry->name) + 1;

	entry->code_offset = entry->size <= size - head ? reader->at + head : 0;
	return true;
}

static bool parse_move(struct cursor in, struct code_entry *entry)
{
	cursor_take(&in, 2 * sizeof(uint32_t) + sizeof(uint64_t));
	entry->first_address = cursor_u64(&in);
	entry->address = cursor_u64(&in);
	entry->size = cursor_u64(&in);
	return !in.failed;
}

/* Lines come before their code, so a stretch that ends between the two is read again. */
bool jit_dump_syntax(struct log_reader *reader, struct code_entry *entry)
{
	uint64_t lines_offset = 0, lines_address = 0;

	for (;;) {
		struct cursor in = peek_record(reader, LOAD_HEAD);
		uint32_t kind = cursor_u32(&in), size = cursor_u32(&in);

		*entry = (struct code_entry){.when = cursor_u64(&in)};
		if (in.failed || size < RECORD_HEAD || size > reader->end - reader->at)
			break;
		if (kind == CODE_LINES) {
			lines_offset = reader->at;
			lines_address = cursor_u64(&in);
		}

		bool is_entry = kind == CODE_MOVE
					? parse_move(in, entry)
					: kind == CODE_LOAD && parse_load(reader, size, entry);

		reader->at += size;
		if (is_entry && entry->size) {
			entry->lines_offset = lines_address == entry->address ? lines_offset : 0;
			return true;
		}
	}
	reader->at = lines_offset ?: reader->at;
	return false;
}

static bool read_at(int fd, uint64_t offset, uint64_t size, struct buffer *bytes)
{
	return offset && size <= LIMIT_MODULE_IMAGE &&
	       pread(fd, buffer_grow(bytes, size), size, (off_t)offset) == (ssize_t)size;
}

bool jit_dump_read_code(int fd, const struct code_entry *entry, struct buffer *code)
{
	return read_at(fd, entry->code_offset, entry->size, code);
}

/*
 * node writes file names from memory that it has freed, so they may be garbage of the right length.
 * The code's name ends in " SCRIPT:LINE:COLUMN": this gives SCRIPT if `size` is that of `count`
 * lines in it, else NULL. The caller frees it.
 */
static char *only_script(const char *name, uint64_t count, size_t size)
{
	const char *column = name ? strrchr(name, ':') : NULL;
	const char *end = column ? memrchr(name, ':', (size_t)(column - name)) : NULL;

	for (const char *start = name; end && count && start < end; start++) {
		size_t length = (size_t)(end - start) - 1, each = LINE_HEAD + length + 1;

		if (*start == ' ' && size / each == count && size % each < RECORD_ALIGNMENT)
			return must_strndup(start + 1, length);
	}
	return NULL;
}

/* NULL where the name cannot be trusted, nor the place of the next line. */
static const char *read_v8_file(struct cursor *in, const char *script)
{
	if (!script) {
		const char *name = cursor_string(in);

		return name && (name[0] == '/' || text_starts_with(name, "node:") ||
				text_starts_with(name, "file:"))
			       ? name
			       : NULL;
	}

	size_t size = strlen(script) + 1;
	const char *name = (const char *)cursor_take(in, size);

	/* An inlined function's script can be as long. */
	return !name || (name[0] == '/' && strnlen(name, size) == size - 1) ? name : script;
}

void jit_dump_read_lines(int fd, const struct jit_dump_header *header,
			 const struct code_entry *entry, struct line_visitor visitor)
{
	AUTO_BUFFER struct buffer record = {0};
	const char *file = "";
	uint32_t head[2];

	if (pread(fd, head, sizeof(head), (off_t)entry->lines_offset) != sizeof(head) ||
	    !read_at(fd, entry->lines_offset, head[1], &record))
		return;

	struct cursor in = cursor_over(record.bytes, record.size, HOST_IS_BIG_ENDIAN);

	cursor_take(&in, RECORD_HEAD + sizeof(uint64_t));

	uint64_t count = cursor_u64(&in);
	bool is_v8 = header->line_shift;
	AUTO_FREE char *script = is_v8 ? only_script(entry->name, count, in.left) : NULL;

	for (; count; count--) {
		uint64_t offset = cursor_u64(&in) - header->line_shift - entry->first_address;
		uint32_t line = cursor_u32(&in);

		cursor_u32(&in); /* the column */

		const char *name = is_v8 ? read_v8_file(&in, script) : cursor_string(&in);

		if (!name)
			return;
		file = strcmp(name, "\xff") == 0 ? file : name;
		if (offset < entry->size)
			visitor.visit(visitor.context, offset, line, file);
	}
}
