#include "loaded_copy.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"
#include "model/process_maps.h"

#define HEADERS_SIZE 4096
#define COPY_STEP (64U << 10)

/* The copy is in RAM, which a board has little of. */
#define PARTS_OF_MEMORY 8

#define CLEAR_SECTIONS(type, bytes)                                                                \
	(((type *)(bytes))->e_shoff = ((type *)(bytes))->e_shnum = ((type *)(bytes))->e_shstrndx = \
		 0)

struct copying {
	uint32_t pid;
	int fd;
	uint64_t bias;
};

/* The mapping of the file's start, where its headers are. */
static const struct raw_mapping *find_start(const struct process_maps *maps,
					    const struct raw_mapping *mapping)
{
	const struct raw_mapping *now = process_maps_find(maps, mapping->start);

	if (!now || !mapped_paths_match(now->path, mapping->path) ||
	    (mapping->inode && mapping->inode != now->inode))
		return NULL;
	for (size_t i = (size_t)(now - maps->items) + 1; i--;)
		if (maps->items[i].inode == now->inode && !maps->items[i].file_offset)
			return &maps->items[i];
	return NULL;
}

static bool copy_segment(const struct copying *copying, const GElf_Phdr *segment)
{
	AUTO_FREE uint8_t *bytes = must_malloc(COPY_STEP);

	for (uint64_t done = 0; done < segment->p_filesz; done += COPY_STEP) {
		size_t size = (size_t)MIN(segment->p_filesz - done, COPY_STEP);

		if (read_process_memory(copying->pid, copying->bias + segment->p_vaddr + done,
					bytes, size) != size ||
		    pwrite(copying->fd, bytes, size, (off_t)(segment->p_offset + done)) !=
			    (ssize_t)size)
			return false;
	}
	return true;
}

static bool is_address_tag(uint64_t tag)
{
	return tag == DT_HASH || tag == DT_GNU_HASH || tag == DT_STRTAB || tag == DT_SYMTAB ||
	       tag == DT_VERSYM || tag == DT_PLTGOT || tag == DT_JMPREL || tag == DT_REL ||
	       tag == DT_RELA;
}

/* glibc's loader adds the bias to the addresses in the dynamic section; others leave them. */
static bool undo_relocation(const struct copying *copying, const GElf_Phdr *dynamic, unsigned word)
{
	uint8_t entry[2 * sizeof(uint64_t)];

	for (uint64_t at = dynamic->p_offset; at < dynamic->p_offset + dynamic->p_filesz;
	     at += 2 * word) {
		struct cursor fields = cursor_over(entry, sizeof(entry), HOST_IS_BIG_ENDIAN);

		if (pread(copying->fd, entry, 2 * word, (off_t)at) != 2 * (ssize_t)word)
			return false;

		uint64_t tag = cursor_word(&fields, word), value = cursor_word(&fields, word);
		uint64_t wide = value - copying->bias;
		uint32_t narrow = (uint32_t)wide;

		if (is_address_tag(tag) && value >= copying->bias &&
		    pwrite(copying->fd, word == 4 ? (void *)&narrow : &wide, word,
			   (off_t)(at + word)) != (ssize_t)word)
			return false;
	}
	return true;
}

/* The process's variables are of no use, and none of our business. */
static bool is_wanted(const GElf_Phdr *segment)
{
	return segment->p_type == PT_DYNAMIC ||
	       (segment->p_type == PT_LOAD && (segment->p_flags & (PF_W | PF_X)) != PF_W);
}

static bool copy_segments(struct copying *copying, const struct elf_file *headers, uint64_t start)
{
	uint64_t room = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / PARTS_OF_MEMORY;
	const GElf_Phdr *first = elf_file_segment(headers, PT_LOAD);
	const GElf_Phdr *dynamic = elf_file_segment(headers, PT_DYNAMIC);
	uint64_t size = 0, used = 0;

	if (!first)
		return false;
	copying->bias = start - (first->p_vaddr - first->p_offset);
	array_for_each(segment, &headers->segments) {
		if (segment->p_offset > room || segment->p_filesz > room)
			return false;
		size = MAX(size, segment->p_offset + segment->p_filesz);
		used += is_wanted(segment) ? segment->p_filesz : 0;
	}
	if (used > room || ftruncate(copying->fd, (off_t)size))
		return false;
	array_for_each(segment, &headers->segments)
		if (is_wanted(segment) && !copy_segment(copying, segment))
			return false;
	return !dynamic || undo_relocation(copying, dynamic, headers->word_size);
}

struct elf_file *loaded_copy_open(uint32_t pid, const struct raw_mapping *mapping)
{
	AUTO_MAPS struct process_maps maps = process_maps_read(pid);
	const struct raw_mapping *start = find_start(&maps, mapping);
	AUTO_FREE uint8_t *bytes = must_malloc(HEADERS_SIZE);
	AUTO(elf_file) *headers = NULL;
	AUTO(elf_file) *file = NULL;

	/* A file that is still in its place was refused for a reason, as being rewritten. */
	if (!start || !text_ends_with(start->path, DELETED_SUFFIX) ||
	    read_process_memory(pid, start->start, bytes, HEADERS_SIZE) != HEADERS_SIZE)
		return NULL;
	if (bytes[EI_CLASS] == ELFCLASS32)
		CLEAR_SECTIONS(Elf32_Ehdr, bytes);
	else
		CLEAR_SECTIONS(Elf64_Ehdr, bytes);
	error_free(elf_file_open_image(mapping->path, bytes, HEADERS_SIZE, &headers));

	AUTO_CLOSE int fd = headers ? memfd_create("loaded", MFD_CLOEXEC) : -1;

	if (fd < 0 ||
	    !copy_segments(&(struct copying){.pid = pid, .fd = fd}, headers, start->start) ||
	    pwrite(fd, bytes, sizeof(Elf64_Ehdr), 0) != sizeof(Elf64_Ehdr))
		return NULL;
	error_free(elf_file_open_fd(mapping->path, fd, &file));
	if (file && mapping->build_id.size &&
	    !build_id_equal(&file->identity.build_id, &mapping->build_id))
		return NULL;
	return TAKE(file);
}
