#include "search.h"

#include <errno.h>

#include "base/clock.h"
#include "base/compress.h"
#include "base/text.h"

/* More refusals than this are only counted. */
#define LISTED_REFUSALS 8

/* Enough of a build ID to tell two apart. */
#define SHOWN_ID_BYTES 6

enum richness {
	HAS_NOTHING,
	HAS_SYMBOLS,
	HAS_DWARF
};

static enum richness richness_of(const struct elf_file *file)
{
	if (!file)
		return HAS_NOTHING;
	if (debug_section(file, "info"))
		return HAS_DWARF;
	return elf_file_section_of_type(file, SHT_SYMTAB) ? HAS_SYMBOLS : HAS_NOTHING;
}

bool search_has_code(const struct search *search)
{
	return search->object && object_has_code(search->object) &&
	       !search->object->file->is_cut_off;
}

bool search_has_dwarf(const struct search *search)
{
	return search->object && object_dwarf_file(search->object);
}

void search_refuse(struct search *search, enum lead lead, struct error *reason)
{
	if (reason && lead != LEAD_CHANCE &&
	    !strstr(buffer_text(&search->refusals), reason->message)) {
		if (search->refusal_count < LISTED_REFUSALS)
			buffer_printf(&search->refusals, "%s%s", search->refusal_count ? "; " : "",
				      reason->message);
		else if (search->refusal_count == LISTED_REFUSALS)
			buffer_printf(&search->refusals, "; and more");
		search->refusal_count++;
		search->outcome.worth_telling |= lead == LEAD_MEANT;
	}
	error_free(reason);
}

static struct short_text short_id(const struct build_id *id)
{
	return id->size ? format_hex(id->bytes, MIN(id->size, SHOWN_ID_BYTES))
			: (struct short_text){"none"};
}

/* A 64-bit kernel also runs the programs of its 32-bit sibling. */
static bool runs_on(enum arch_id program, enum arch_id kernel)
{
	return program == kernel || kernel == ARCH_UNKNOWN ||
	       (program == ARCH_ARM && kernel == ARCH_AARCH64) ||
	       (program == ARCH_X86 && kernel == ARCH_X86_64);
}

static bool has_right_arch(const struct search *search, const struct elf_file *file)
{
	const struct recording *recording = search->recording;

	if (search->module->arch == file->arch || !recording->runs.count)
		return true;
	array_for_each(run, &recording->runs)
		if (runs_on(file->arch, run->arch))
			return true;
	return false;
}

/* With no identity to compare, a file that was written after the run is the one clear sign. */
static struct error *check_unidentified(const struct search *search, enum lead lead,
					const struct elf_file *file)
{
	const struct run *run = search->perf_run;

	if (lead == LEAD_CHANCE || lead == LEAD_GUESS || search->module->has_file_offsets)
		return error_new("%s cannot be checked, as the recording has no build ID for it",
				 file->path);
	if (lead == LEAD_OWN_PATH && run && run->wall_time && run->duration_ns &&
	    file->status.st_mtime > (int64_t)((run->wall_time + run->duration_ns) / NS_PER_S) + 1)
		return error_new("%s was written after the recording", file->path);
	return NULL;
}

static struct error *check_build(const struct search *search, struct elf_file *file)
{
	const struct identity *wanted = &search->module->identity;
	bool has_id = file->identity.build_id.size;

	if (elf_file_matches(file, wanted))
		return NULL;
	if (search->has_link && !(has_id && wanted->build_id.size) &&
	    checksum_crc32(file->bytes, file->size) == search->link.crc)
		return NULL;
	if (has_id || wanted->build_id.size)
		return error_new("%s is another build (build ID %s, not %s)", file->path,
				 short_id(&file->identity.build_id).text,
				 short_id(&wanted->build_id).text);
	if (elf_file_has_code(file))
		return error_new("%s is another build (its code differs)", file->path);
	return error_new(search->has_link
				 ? "%s is another build (its checksum is not the debug link's)"
				 : "%s cannot be checked: it has no code and no build ID",
			 file->path);
}

static void take(struct search *search, struct elf_file *file)
{
	struct object *object = search->object;

	if (!object) {
		search->object = object = object_create(file);
	} else if (!search_has_code(search) && elf_file_has_code(file) && !file->is_cut_off) {
		struct elf_file *former = object->file;

		object->file = file;
		free(TAKE(object->problem));
		take(search, former);
	} else if (richness_of(file) > MAX(richness_of(object->file), richness_of(object->debug))) {
		elf_file_destroy(object->debug);
		object->debug = file;
	} else {
		elf_file_destroy(file);
	}
	search->has_link = elf_file_debug_link(object->file, &search->link);
}

static struct error *check(struct search *search, enum lead lead, struct elf_file *file)
{
	const char *arch = arch_id_name(file->arch);

	if (!has_right_arch(search, file))
		return error_new("%s is for %s", file->path, arch ? arch : "another architecture");

	struct error *error = identity_is_known(&search->module->identity)
				      ? check_build(search, file)
				      : check_unidentified(search, lead, file);

	/* What is left of a binary may be of use, but never better than what is at hand. */
	if (file->is_cut_off && (error || search->object || !elf_file_has_code(file))) {
		error_free(error);
		search->outcome.worth_telling |= lead != LEAD_CHANCE;
		return error_new("%s is cut off or damaged", file->path);
	}
	search->outcome.path_changed |=
		error && lead == LEAD_OWN_PATH &&
		(identity_is_known(&search->module->identity) || !search->module->has_file_offsets);
	return error;
}

void search_offer(struct search *search, enum lead lead, struct elf_file *file)
{
	struct module *module = search->module;
	struct error *error = check(search, lead, file);

	if (error) {
		search_refuse(search, lead, error);
		elf_file_destroy(file);
		return;
	}
	if (!identity_is_known(&module->identity))
		module->identity = *elf_file_identity(file);
	module->arch = file->arch;
	take(search, file);
}

void search_try(struct search *search, enum lead lead, const char *format, ...)
{
	if (search_has_code(search) && search_has_dwarf(search))
		return;

	AUTO_FREE char *path = FORMAT_ARGUMENTS(format);
	struct elf_file *file;
	struct error *error = elf_file_open(path, &file);

	if (!error)
		search_offer(search, lead, file);
	else if (error->code == ENOENT || error->code == ENOTDIR)
		error_free(error);
	else /* A file in the right place that cannot be used always deserves a word. */
		search_refuse(search, lead == LEAD_OWN_PATH ? LEAD_MEANT : lead, error);
}
