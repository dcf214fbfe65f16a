#include "debug_sections.h"

#include <inttypes.h>

#include "base/compress.h"
#include "base/file.h"
#include "base/text.h"
#include "base/zlib_data.h"
#include "lib/object/elf/library_memory.h"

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

/* Writes a number of `size` bytes in the file's byte order. */
static void put(const struct elf_file *file, struct buffer *out, unsigned size, uint64_t value)
{
	for (unsigned i = 0; i < size; i++)
		buffer_put_u8(out, (uint8_t)(value >> 8 * (file->big_endian ? size - 1 - i : i)));
}

static void put_section_header(const struct elf_file *file, struct buffer *out, GElf_Shdr header)
{
	unsigned word = file->word_size;

	put(file, out, 4, header.sh_name);
	put(file, out, 4, header.sh_type);
	put(file, out, word, 0); /* flags */
	put(file, out, word, 0); /* address */
	put(file, out, word, header.sh_offset);
	put(file, out, word, header.sh_size);
	put(file, out, 8, 0);	 /* link and info */
	put(file, out, word, 1); /* alignment */
	put(file, out, word, 0); /* entry size */
}

/* The last of the sections holds their names. */
static void put_elf_header(const struct elf_file *file, struct buffer *out, uint64_t headers_offset,
			   unsigned section_count)
{
	unsigned word = file->word_size;

	buffer_put(out, file->header.e_ident, EI_NIDENT);
	put(file, out, 2, ET_DYN);
	put(file, out, 2, file->header.e_machine);
	put(file, out, 4, EV_CURRENT);
	put(file, out, word, 0); /* entry point */
	put(file, out, word, 0); /* program headers */
	put(file, out, word, headers_offset);
	put(file, out, 4, file->header.e_flags);
	put(file, out, 2, word == 4 ? sizeof(Elf32_Ehdr) : sizeof(Elf64_Ehdr));
	put(file, out, 4, 0); /* size and count of program headers */
	put(file, out, 2, word == 4 ? sizeof(Elf32_Shdr) : sizeof(Elf64_Shdr));
	put(file, out, 2, section_count);
	put(file, out, 2, section_count - 1);
}

static void pad(struct buffer *image)
{
	do
		buffer_put_u8(image, 0); /* at least one, which ends any unterminated string */
	while (image->size % sizeof(uint64_t));
}

static struct error *build_image(const struct elf_file *file, const char *const *names,
				 struct buffer *image)
{
	AUTO_BUFFER struct buffer start = {0};
	AUTO_BUFFER struct buffer headers = {0};
	AUTO_BUFFER struct buffer strings = {0};
	unsigned count = 2;

	memset(buffer_grow(image, sizeof(Elf64_Ehdr)), 0, sizeof(Elf64_Ehdr));
	buffer_put_u8(&strings, 0);
	put_section_header(file, &headers, (GElf_Shdr){0});
	for (; *names; names++, count++) {
		GElf_Shdr header = {.sh_name = (uint32_t)strings.size,
				    .sh_type = SHT_PROGBITS,
				    .sh_offset = image->size};

		TRY(debug_section_read(file, *names, image));
		header.sh_size = image->size - header.sh_offset;
		pad(image);
		put_section_header(file, &headers, header);
		buffer_printf(&strings, PLAIN_PREFIX "%s", *names);
		buffer_put_u8(&strings, 0);
	}
	put_section_header(file, &headers,
			   (GElf_Shdr){.sh_type = SHT_STRTAB,
				       .sh_offset = image->size,
				       .sh_size = strings.size});
	buffer_put(image, strings.bytes, strings.size);
	pad(image);
	put_elf_header(file, &start, image->size, count);
	buffer_put(image, headers.bytes, headers.size);
	memcpy(image->bytes, start.bytes, start.size);
	return NULL;
}

/* libdw's own handler exits with status 1, which means something else here. */
static __attribute__((noreturn)) void on_exhaustion(void)
{
	memory_exhausted();
}

void dwarf_watch_memory(Dwarf *dwarf)
{
	dwarf_new_oom_handler(dwarf, on_exhaustion);
}

/* On the file `fd`, or if that is -1 on the handle's image. */
static struct error *begin(struct dwarf_handle *handle, int fd)
{
	WATCH_LIBRARY_MEMORY();

	handle->elf = fd < 0 ? elf_memory((char *)handle->image.bytes, handle->image.size)
			     : elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	handle->dwarf = dwarf_begin_elf(handle->elf, DWARF_C_READ, NULL);
	if (!handle->dwarf)
		return error_new("%s", dwarf_errmsg(-1));
	dwarf_watch_memory(handle->dwarf);
	return NULL;
}

struct error *dwarf_handle_open_sections(const struct elf_file *file, const char *const *names,
					 struct dwarf_handle *handle)
{
	TRY(build_image(file, names, &handle->image));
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
	elf_end(handle->elf);
	buffer_free(&handle->image);
	*handle = (struct dwarf_handle){0};
}
