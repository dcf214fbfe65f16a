/* Finds and reads the source files that debug information names. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "object/source_sums.h"
#include "profile/profile.h"

struct source_file {
	const char *named; /* by the debug information */
	char *path;	   /* on this machine; NULL if it was not found */
	int64_t modified;  /* in seconds since 1970 */
	uint8_t sum[SOURCE_SUM_SIZE];
	struct buffer text;
	ARRAY(const char *) lines;
};

/* Set `dirs` and `maps` (OLD=NEW), and zero the rest. */
struct source_files {
	const struct string_list *dirs, *maps;
	struct map by_name;
};

/* `named` is a pooled string. Never NULL; looks for each file once. */
const struct source_file *source_files_get(struct source_files *files, const char *named);

/* Counted from 1, and not escaped. NULL if there is no such line. */
const char *source_file_line(const struct source_file *file, uint32_t line);

enum source_check {
	SOURCE_SAME,
	SOURCE_DIFFERS,
	SOURCE_OLDER, /* there is only its date to go by */
	SOURCE_NEWER
};

/* Whether the sources of the code at `location` can be checked by more than their dates. */
bool source_has_sum(const struct profile *profile, uint32_t location);

/* Compares a file that was found with that code's binary or, if it has none, with the recording. */
enum source_check source_file_check(const struct source_file *file, const struct profile *profile,
				    uint32_t location);

void source_files_free(struct source_files *files);
