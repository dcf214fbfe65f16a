/* Gives functions the shortest names that tell them apart. */
#pragma once

#include "object/source_entry.h"
#include "symbolize/source_functions.h"

struct labelled {
	struct source_function function;
	const char *signature; /* the name without a return type; NULL unless it is C++ or Rust */
	const char *stem;      /* the label, unless another function has the same */
	const char *clone_suffix;   /* such as ".cold", where that is kept; else "" */
	struct source_entry *entry; /* or NULL */
	uint64_t address;
	bool is_lambda;
};

/* Sets the short name and the stem from the other names. */
void labels_prepare(struct labelled *labelled, struct recording *recording, bool full_names);

/* Sets the label of each, and reorders them. */
void labels_assign(struct labelled **all, size_t count, struct recording *recording,
		   bool full_names);
