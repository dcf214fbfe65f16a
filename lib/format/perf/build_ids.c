#include "build_ids.h"

#include "base/text.h"
#include "file.h"
#include "format/perf_record.h"

static bool is_kernel_module_path(const char *path)
{
	return path[0] == '[' ? strcmp(path, PERF_KERNEL_NAME) != 0 : strstr(path, ".ko") != NULL;
}

/* Before Linux 5.11, perf padded a short ID with zeroes and did not give its size. */
static size_t padded_build_id_size(const uint8_t *bytes)
{
	static const uint8_t zeroes[4];
	size_t size = ABI_BUILD_ID_SIZE;

	while (size && memcmp(bytes + size - sizeof(zeroes), zeroes, sizeof(zeroes)) == 0)
		size -= sizeof(zeroes);
	return size;
}

static void read_build_id(struct perf_build_ids *list, struct cursor *contents)
{
	cursor_u32(contents); /* type */

	uint16_t misc = cursor_u16(contents), size = cursor_u16(contents);
	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct cursor entry = cursor_split(contents, (uint64_t)size - ABI_RECORD_HEADER_SIZE);

	cursor_u32(&entry); /* pid */

	const uint8_t *bytes = cursor_take(&entry, ABI_BUILD_ID_SIZE + 4);
	const char *path = cursor_string(&entry);

	if (!bytes || !path) {
		cursor_fail(contents);
		return;
	}

	struct build_id id = {.size = misc & PERF_MISC_BUILD_ID_SIZE ? bytes[ABI_BUILD_ID_SIZE]
								     : padded_build_id_size(bytes)};

	if (mode > PERF_RECORD_MISC_USER || !id.size || id.size > ABI_BUILD_ID_SIZE)
		return;
	/* perf lists the kernel by the path of its vmlinux, if it found one. */
	if (mode == PERF_RECORD_MISC_KERNEL && !is_kernel_module_path(path))
		path = PERF_KERNEL_NAME;
	memcpy(id.bytes, bytes, id.size);
	array_push(&list->ids, id);
	map_set(&list->by_path, hash_bytes(path, strlen(path), 0), list->ids.count);
}

struct error *perf_build_ids_read(struct perf_build_ids *list, struct cursor *contents)
{
	while (contents->left) {
		if (list->ids.count == LIMIT_PERF_BUILD_IDS)
			return error_new("it has more build IDs than the limit of %u",
					 LIMIT_PERF_BUILD_IDS);
		read_build_id(list, contents);
		if (contents->failed)
			break;
	}
	return NULL;
}

void perf_build_ids_identify(const struct perf_build_ids *list, enum arch_id arch,
			     struct raw_mapping *mapping)
{
	const char *path = mapping->path;

	if (mapping->build_id.size)
		return;
	if (mapping->in_kernel && text_starts_with(path, PERF_KERNEL_NAME))
		path = PERF_KERNEL_NAME;
	/* A 32-bit process on a 64-bit kernel maps another vDSO under the same name. */
	if (arch != ARCH_ARM && mapping->start <= UINT32_MAX && strcmp(path, "[vdso]") == 0)
		path = "[vdso32]";

	uint64_t number = map_get(&list->by_path, hash_bytes(path, strlen(path), 0));

	if (number)
		mapping->build_id = list->ids.items[number - 1];
}

void perf_build_ids_free(struct perf_build_ids *list)
{
	array_free(&list->ids);
	map_free(&list->by_path, NULL);
}
