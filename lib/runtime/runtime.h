/* What an interpreter's support implements. runtimes.c has the table of them. */
#pragma once

#include "model/runtime_reader.h"
#include "object/object.h"

struct runtime_version {
	char text[32];
	bool is_known;
};

struct runtime {
	const char *name;
	const char *known_versions; /* in words */

	/* Whether the file holds this interpreter. Every file in a chain is asked, once. */
	bool (*recognise)(struct object *object, struct runtime_version *version);

	/* For a process that has a known version at that bias. Its notes are as in notes.h. */
	struct runtime_reader (*open)(struct object *object, uint64_t bias, enum arch_id kernel);
};
