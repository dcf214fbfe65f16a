/* What an object's headers say. */
#include "object/file_offset.h"
#include "state.h"

const char *object_path(const struct object *object)
{
	return object->file->path;
}

int64_t object_modified(const struct object *object)
{
	return object->file->status.st_mtime;
}

bool object_has_changed(struct object *object)
{
	if (!object->changed)
		object->changed = elf_file_has_changed(object->file) ||
				  (object->debug && elf_file_has_changed(object->debug));
	return object->changed;
}

bool object_has_code(const struct object *object)
{
	return elf_file_has_code(object->file);
}

enum arch_id object_arch(const struct object *object)
{
	return object->file->arch;
}

const struct identity *object_identity(struct object *object)
{
	return elf_file_identity(object->file);
}

uint64_t object_entry(const struct object *object)
{
	return object->file->header.e_entry;
}

void object_note_problem(struct object *object, struct error *error)
{
	if (error && !object->problem)
		object->problem = must_strdup(error->message);
	error_free(error);
}

bool object_lacks_file(const struct object *object)
{
	return object->lacks_file;
}

const char *object_problem(const struct object *object)
{
	return object->problem;
}

/*
 * Neighbouring segments can share a file page, so the offset alone does not say which is mapped.
 * The one with the mapping's permission wins, and then the one that it holds most of. 0: no fit.
 */
static uint64_t fit(const GElf_Phdr *segment, const struct raw_mapping *mapping)
{
	const uint64_t same_permission = UINT64_C(1) << 63;
	uint64_t start = MAX(segment->p_offset, mapping->file_offset);
	uint64_t end = MIN(segment->p_offset + MAX(segment->p_filesz, 1),
			   mapping->file_offset + mapping->size);

	if (segment->p_type != PT_LOAD || start >= end)
		return 0;
	return (end - start) |
	       (!!(segment->p_flags & PF_X) == mapping->executable ? same_permission : 0);
}

bool object_load_bias(const struct object *object, const struct raw_mapping *mapping,
		      uint64_t *bias)
{
	uint64_t best = 0;

	if (!object_has_code(object))
		return false;
	array_for_each(segment, &object->file->segments) {
		uint64_t score = fit(segment, mapping);

		if (score > best) {
			best = score;
			*bias = mapping->start - mapping->file_offset -
				(segment->p_vaddr - segment->p_offset);
		}
	}
	return best;
}

bool object_holds_address(const struct object *object, uint64_t elf_vaddr)
{
	array_for_each(segment, &object->file->segments)
		if (segment->p_type == PT_LOAD && elf_vaddr - segment->p_vaddr < segment->p_memsz)
			return true;
	return false;
}

bool object_window(const struct object *object, const GElf_Phdr *segment, struct code *window)
{
	return !object->changed && object_has_code(object) &&
	       elf_file_window(object->file, segment, window);
}

bool object_code(const struct object *object, uint64_t elf_vaddr, struct code *code)
{
	if (!object_window(object, elf_file_segment_at(object->file, elf_vaddr, PF_X), code))
		return false;
	code->memo = (struct map *)&object->code_memo;
	return true;
}

bool object_read_word(const struct object *object, uint64_t elf_vaddr, uint64_t *value)
{
	struct code window;

	if (!object_window(object, elf_file_segment_at(object->file, elf_vaddr, PF_R), &window))
		return false;

	struct cursor in = code_cursor(&window, elf_vaddr, object->file->big_endian);

	*value = cursor_word(&in, object->file->word_size);
	return !in.failed;
}

bool object_find_segment(const struct object *object, uint64_t elf_vaddr,
			 struct loaded_segment *segment)
{
	array_for_each(header, &object->file->segments) {
		if (header->p_type == PT_LOAD && (header->p_flags & PF_X) &&
		    elf_vaddr - header->p_vaddr < header->p_memsz) {
			*segment = (struct loaded_segment){header->p_vaddr, header->p_memsz,
							   header->p_offset};
			return true;
		}
	}
	return false;
}

bool object_is_position_dependent(const struct object *object)
{
	return object->file->header.e_type == ET_EXEC;
}

struct elf_file *object_file_with(const struct object *object, const char *section)
{
	if (debug_section(object->file, section))
		return object->file;
	return object->debug && debug_section(object->debug, section) ? object->debug : NULL;
}

struct elf_file *object_dwarf_file(const struct object *object)
{
	return object_file_with(object, "info");
}

bool object_has_dwarf(const struct object *object)
{
	return object_dwarf_file(object);
}
