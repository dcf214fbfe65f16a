#include "base/content.h"

#include <elf.h>
#include <string.h>

#include "base/memory.h"

static const struct {
	const char *magic;
	enum content content;
} magics[] = {
	{RECORDING_MAGIC, CONTENT_RECORDING},
	{PERF_MAGIC, CONTENT_PERF_DATA},
	{PERF_SWAPPED_MAGIC, CONTENT_PERF_DATA},
	{PERF_OBSOLETE_MAGIC, CONTENT_PERF_DATA},
	{ELFMAG, CONTENT_ELF},
};

enum content content_detect(const void *bytes, size_t size)
{
	if (!size)
		return CONTENT_EMPTY;
	for (size_t i = 0; i < COUNT_OF(magics); i++) {
		size_t length = strlen(magics[i].magic);

		if (size >= length && !memcmp(bytes, magics[i].magic, length))
			return magics[i].content;
	}
	return memchr(bytes, '\0', MIN(size, CONTENT_PEEK_SIZE)) ? CONTENT_BINARY : CONTENT_TEXT;
}
