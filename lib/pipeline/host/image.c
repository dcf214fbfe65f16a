#include "image.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/limits.h"
#include "object/object.h"

/* Where process `name` has the mapping called `path`; 0 if it has none, or is gone. */
static uint64_t find_mapping(const char *name, const char *path)
{
	AUTO_FREE char *maps_path = must_asprintf("/proc/%s/maps", name);
	AUTO_FREE char *ending = must_asprintf(" %s\n", path);
	AUTO_BUFFER struct buffer maps = {0};

	error_free(file_read(maps_path, 64 << 20, &maps));

	const char *text = buffer_text(&maps), *line = strstr(text, ending);

	while (line && line > text && line[-1] != '\n')
		line--;
	return line ? strtoull(line, NULL, 16) : 0;
}

static bool read_mapping(const char *name, const struct raw_mapping *mapping, struct buffer *bytes)
{
	/* Opened first: after an exec it reads nothing, rather than the new program's bytes. */
	AUTO_FREE char *memory_path = must_asprintf("/proc/%s/mem", name);
	AUTO_CLOSE int memory = open(memory_path, O_RDONLY | O_CLOEXEC);
	uint64_t address = memory < 0 ? 0 : find_mapping(name, mapping->path);

	bytes->size = 0;
	return address && pread(memory, buffer_grow(bytes, mapping->size), mapping->size,
				(off_t)address) == (ssize_t)mapping->size;
}

static bool identify(struct module *module, const struct buffer *bytes)
{
	AUTO(object) *object = NULL;

	if (module->kind != MODULE_VDSO) {
		module->identity.code_hash = hash_bytes(bytes->bytes, bytes->size, 0);
		return true;
	}
	error_free(object_open_image(module->path, bytes->bytes, bytes->size, &object));
	if (!object || object_arch(object) != module->arch)
		return false;
	module->identity = *object_identity(object);
	return true;
}

void image_capture(uint32_t pid, const struct raw_mapping *mapping, struct module *module,
		   struct buffer *bytes)
{
	AUTO_FREE char *target = must_asprintf("%" PRIu32, pid);

	if (mapping->size > LIMIT_MODULE_IMAGE)
		return;
	/* Processes of one architecture share these pages, and this one is sure to be alive. */
	if (!(module->arch == arch_id_native() && read_mapping("self", mapping, bytes)) &&
	    !read_mapping(target, mapping, bytes))
		return;
	if (identify(module, bytes)) {
		module->image = bytes->bytes;
		module->image_size = bytes->size;
	}
}
