#include "debug_sections.h"

#include <inttypes.h>

#include "base/compress.h"
#include "base/file.h"
#include "base/text.h"
#include "base/zlib_data.h"
#include "lib/object/elf/library_memory.h"
#include "lib/object/elf/new_elf.h"
#include "lib/object/elf/truncation.h"

#define PLAIN_PREFIX ".debug_"
#define OLD_COMPRESSED_PREFIX ".zdebug_"

/* From the gABI; older <elf.h> files lack it. */
#define COMPRESSED_WITH_ZSTD 2

const struct section *debug_section(const struct elf_file *file, const char *name)
{
	AUTO_FREE char *plain = must_asprintf(PLAIN_PREFIX "%s", name);
	AUTO_FREE char *compressed = must_asprintf(OLD_COMPRESSED_PREFIX "%s", name);
	const struct section *section = elf_file_section(file, plain);

	return section ? section : elf_file_section(file, compressed);
}

static bool is_compressed(const struct section *section)
{
	return (section->header.sh_flags & SHF_COMPRESSED) ||
	       text_starts_with(section->name, OLD_COMPRESSED_PREFIX);
}

/* Steps over the header, and returns the method. */
static uint32_t read_compression_header(const struct elf_file *file, const struct section *section,
					struct cursor *bytes, uint64_t *size)
{
	if (!(section->header.sh_flags & SHF_COMPRESSED)) {
		cursor_take(bytes, strlen("ZLIB"));
		bytes->big_endian = true;
		*size = cursor_u64(bytes);
		return ELFCOMPRESS_ZLIB;
	}

	uint32_t method = cursor_u32(bytes);

	cursor_take(bytes, file->word_size - sizeof(method));
	*size = cursor_word(bytes, file->word_size);
	cursor_word(bytes, file->word_size); /* the alignment */
	return method;
}

static struct error *inflate_section(const struct elf_file *file, const struct section *section,
				     struct buffer *contents)
{
	struct cursor bytes = elf_file_section_cursor(file, section);
	size_t before = contents->size;
	uint64_t size;
	uint32_t method = read_compression_header(file, section, &bytes, &size);

	if (bytes.failed || (method != ELFCOMPRESS_ZLIB && method != COMPRESSED_WITH_ZSTD))
		return error_new("unknown compression");
	if (size > LIMIT_INFLATED_SECTION)
		return error_new("%" PRIu64 " bytes is over the limit of %s", size,
				 format_size(LIMIT_INFLATED_SECTION).text);
	if (method == ELFCOMPRESS_ZLIB)
		return zlib_data_inflate(bytes.at, bytes.left, (size_t)size, contents);
	TRY(decompress(COMPRESSION_ZSTD, bytes.at, bytes.left, (size_t)size, contents));
	return contents->size - before == size ? NULL : error_new("shorter than its header says");
}

struct error *debug_section_read(const struct elf_file *file, const char *name,
				 struct buffer *contents)
{
	const struct section *section = debug_section(file, name);
	size_t before = contents->size;

	if (!section)
		return NULL;
	if (!is_compressed(section)) {
		struct cursor bytes = elf_file_section_cursor(file, section);

		buffer_put(contents, bytes.at, bytes.left);
		return NULL;
	}

	struct error *error = inflate_section(file, section, contents);

	if (error)
		contents->size = before;
	return error_wrap(error, "%s", section->name);
}

/* It is never written out: libdw reads the sections where they are. */
static struct error *build_image(const struct elf_file *file, const char *const *names,
				 struct dwarf_handle *handle)
{
	AUTO_BUFFER struct buffer strings = {0};

	handle->elf = new_elf_in_memory();
	new_elf_begin(handle->elf, &file->header);
	buffer_put_u8(&strings, 0);
	for (; *names; names++) {
		GElf_Shdr header = {.sh_name = (uint32_t)strings.size, .sh_type = SHT_PROGBITS};
		AUTO_BUFFER struct buffer contents = {0};

		TRY(debug_section_read(file, *names, &contents));
		/* The zero after a text ends any unterminated string. */
		new_elf_add(handle->elf, header, ELF_T_BYTE, buffer_text(&contents), contents.size);
		array_push(&handle->contents, TAKE(contents.bytes));
		buffer_printf(&strings, PLAIN_PREFIX "%s", *names);
		buffer_put_u8(&strings, 0);
	}
	new_elf_add_names(handle->elf, 0, strings.bytes, strings.size);
	array_push(&handle->contents, TAKE(strings.bytes));
	return NULL;
}

/* libdw's own handler exits with status 1, which means something else here. */
static __attribute__((noreturn)) void on_exhaustion(void)
{
	memory_exhausted();
}

void dwarf_handle_adopt(const struct dwarf_handle *handle, Dwarf *split)
{
	dwarf_new_oom_handler(split, on_exhaustion);
	truncation_guard(dwarf_getelf(split), handle->elf);
}

/* On the file `fd`, or if that is -1 on the handle's image. */
static struct error *begin(struct dwarf_handle *handle, int fd)
{
	WATCH_LIBRARY_MEMORY();

	if (fd >= 0)
		handle->elf = truncation_begin(fd, ELF_C_READ_MMAP_PRIVATE);
	handle->dwarf = dwarf_begin_elf(handle->elf, DWARF_C_READ, NULL);
	if (!handle->dwarf)
		return error_new("%s", dwarf_errmsg(-1));
	dwarf_new_oom_handler(handle->dwarf, on_exhaustion);
	return NULL;
}

struct error *dwarf_handle_open_sections(const struct elf_file *file, const char *const *names,
					 struct dwarf_handle *handle)
{
	TRY(build_image(file, names, handle));
	return begin(handle, -1);
}

/* libdw looks for .dwo files beside a file only if it is given the descriptor. */
static bool begin_by_path(const struct elf_file *file, struct dwarf_handle *handle)
{
	AUTO_CLOSE int fd = -1;
	struct stat now;

	error_free(file_open_regular(file->path, 0, &fd, &now));
	if (fd < 0 || now.st_dev != file->status.st_dev || now.st_ino != file->status.st_ino)
		return false;
	error_free(begin(handle, fd));
	elf_cntl(handle->elf, ELF_C_FDDONE);
	if (!handle->dwarf)
		dwarf_handle_close(handle);
	return handle->dwarf;
}

struct error *dwarf_handle_open(const struct elf_file *file, const char *const *names,
				struct dwarf_handle *handle)
{
	bool any_compressed = false;

	array_for_each(section, &file->sections)
		any_compressed |= is_compressed(section);
	if (!any_compressed && file->status.st_ino && begin_by_path(file, handle))
		return NULL;
	return dwarf_handle_open_sections(file, names, handle);
}

Elf_Data *dwarf_handle_section(const struct dwarf_handle *handle, const char *name)
{
	Elf_Data *data = elf_getdata(elf_section_named(handle->elf, name), NULL);

	return data && data->d_buf ? data : NULL;
}

void dwarf_handle_close(struct dwarf_handle *handle)
{
	dwarf_end(handle->dwarf);
	truncation_end(handle->elf);
	array_for_each(bytes, &handle->contents)
		free(*bytes);
	array_free(&handle->contents);
	*handle = (struct dwarf_handle){0};
}
