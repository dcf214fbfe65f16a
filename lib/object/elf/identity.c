/* Which build a file is, and which other files it says belong to it. */
#include "base/file.h"
#include "base/hash.h"
#include "elf_file.h"
#include "object/build_id.h"

#define FINGERPRINT_BYTES 4096

static bool take_build_id(struct cursor *cursor, uint64_t size, struct build_id *id)
{
	const uint8_t *bytes = cursor_take(cursor, size);

	if (!bytes || !size)
		return false;
	*id = (struct build_id){.size = (uint8_t)MIN(size, sizeof(id->bytes))};
	memcpy(id->bytes, bytes, id->size);
	return true;
}

bool build_id_from_notes(struct cursor notes, struct build_id *id)
{
	while (notes.left) {
		uint64_t name_size = cursor_u32(&notes), size = cursor_u32(&notes);
		uint32_t type = cursor_u32(&notes);
		const uint8_t *name = cursor_take(&notes, roundup(name_size, 4));

		if (name && type == NT_GNU_BUILD_ID && name_size == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			return take_build_id(&notes, size, id);
		cursor_take(&notes, roundup(size, 4));
	}
	return false;
}

/* DWARF 5's .debug_sup is in both files: it names the supplement, or says "I am it". */
static bool read_debug_sup(struct elf_file *file, bool is_supplement, struct debug_link *link)
{
	struct cursor bytes = elf_file_section_cursor(file, elf_file_section(file, ".debug_sup"));

	cursor_u16(&bytes); /* the version */
	if (cursor_u8(&bytes) != is_supplement)
		return false;
	link->name = cursor_string(&bytes);
	return take_build_id(&bytes, cursor_varint(&bytes), &link->build_id);
}

static void find_build_id(struct elf_file *file)
{
	struct build_id *id = &file->identity.build_id;
	struct debug_link own;

	/* Sections come first: in a debug file, the segments' offsets mean nothing. */
	array_for_each(section, &file->sections)
		if (section->header.sh_type == SHT_NOTE &&
		    build_id_from_notes(elf_file_section_cursor(file, section), id))
			return;
	array_for_each(segment, &file->segments)
		if (segment->p_type == PT_NOTE &&
		    build_id_from_notes(elf_file_cursor(file, segment->p_offset, segment->p_filesz),
					id))
			return;
	if (read_debug_sup(file, true, &own))
		*id = own.build_id;
}

static uint64_t hash_code(uint64_t hash, uint64_t elf_vaddr, struct cursor bytes)
{
	return bytes.left ? hash_bytes(bytes.at, bytes.left, hash_u64(hash ^ elf_vaddr)) | 1 : hash;
}

/* For a file without section headers. The ELF header is left out, as stripping changes it. */
static uint64_t hash_segments(const struct elf_file *file)
{
	const GElf_Ehdr *header = &file->header;
	uint64_t headers_end = header->e_phoff + (uint64_t)header->e_phnum * header->e_phentsize;
	uint64_t hash = 0;

	array_for_each(segment, &file->segments) {
		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;

		struct cursor bytes = elf_file_cursor(file, segment->p_offset, segment->p_filesz);

		if (segment->p_offset < headers_end)
			cursor_take(&bytes, headers_end - segment->p_offset);
		hash = hash_code(hash, segment->p_vaddr, bytes);
	}
	return hash;
}

/* By section where possible: strip may rewrite the padding between them. */
static uint64_t hash_all_code(const struct elf_file *file)
{
	uint64_t hash = 0;

	if (!elf_file_has_code(file))
		return 0;
	array_for_each(section, &file->sections)
		if (section->header.sh_flags & SHF_EXECINSTR)
			hash = hash_code(hash, section->header.sh_addr,
					 elf_file_section_cursor(file, section));
	return hash ? hash : hash_segments(file);
}

/* The two ends of a file hold its build ID and all its headers. */
static uint64_t take_fingerprint(const struct elf_file *file)
{
	size_t size = MIN(file->size, FINGERPRINT_BYTES);

	return hash_bytes(file->bytes + file->size - size, size, hash_bytes(file->bytes, size, 0));
}

void elf_file_identify(struct elf_file *file)
{
	file->fingerprint = take_fingerprint(file);
	find_build_id(file);
}

const struct identity *elf_file_identity(struct elf_file *file)
{
	if (!file->identity.build_id.size && !file->identity.code_hash)
		file->identity.code_hash = hash_all_code(file);
	return &file->identity;
}

bool elf_file_matches(struct elf_file *file, const struct identity *identity)
{
	/* Only a file that may be this one is worth hashing. */
	if (!identity->code_hash || file->identity.build_id.size || !elf_file_has_code(file))
		return identity_matches(identity, &file->identity);
	return identity_matches(identity, elf_file_identity(file)) ||
	       identity_matches(identity, &(struct identity){.code_hash = hash_segments(file)});
}

static bool code_has_changed(struct elf_file *file)
{
	struct stat status;
	bool is_at_path = !stat(file->path, &status) && status.st_dev == file->status.st_dev &&
			  status.st_ino == file->status.st_ino;
	uint64_t version = is_at_path ? file_version(&status) : 0;

	if (version && version == file->checked_version)
		return false;
	if (hash_all_code(file) != file->identity.code_hash)
		return true;
	file->checked_version = version;
	return false;
}

bool elf_file_has_changed(struct elf_file *file)
{
	if (take_fingerprint(file) != file->fingerprint)
		return true;
	/* Go's own build ID is in the first page too. */
	return file->identity.code_hash && !elf_file_section(file, ".note.go.buildid") &&
	       code_has_changed(file);
}

static bool keep_name(struct elf_file *file, struct debug_link *link)
{
	if (!link->name || !*link->name)
		return false;
	link->name = arena_string(&file->arena, link->name, strnlen(link->name, PATH_MAX));
	return true;
}

bool elf_file_debug_link(struct elf_file *file, struct debug_link *link)
{
	struct cursor bytes =
		elf_file_section_cursor(file, elf_file_section(file, ".gnu_debuglink"));
	size_t size = bytes.left;

	*link = (struct debug_link){.name = cursor_string(&bytes)};
	cursor_take(&bytes, (bytes.left - size) % 4);
	link->crc = cursor_u32(&bytes);
	return !bytes.failed && keep_name(file, link) && !strchr(link->name, '/');
}

bool elf_file_supplement_link(struct elf_file *file, struct debug_link *link)
{
	struct cursor bytes =
		elf_file_section_cursor(file, elf_file_section(file, ".gnu_debugaltlink"));

	*link = (struct debug_link){.name = cursor_string(&bytes)};
	return (take_build_id(&bytes, bytes.left, &link->build_id) ||
		read_debug_sup(file, false, link)) &&
	       keep_name(file, link);
}
