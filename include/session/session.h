/* Inputs in, a view of their profile out. */
#pragma once

#include "base/input.h"
#include "profile/filter.h"

struct metric_choice;

/* It must outlive what is loaded with it. */
struct session {
	struct profile_options options;
	struct filter filter;
	const struct metric_choice *metrics; /* if it has any, READ_ONE_EVENT keeps all events */
};

enum read_extent {
	READ_TALLIES,
	READ_SAMPLES,	/* each sample too */
	READ_ONE_EVENT, /* tallies of the first selected event */
	READ_ONE_EVENTS_SAMPLES,
};

/* Merges recordings and folders of them, and adds the warnings of reading. */
struct error *session_load(struct session *session, const struct string_list *paths,
			   enum read_extent extent, struct profile **view);

/* The tallies of one open input, which messages call `path`. */
struct error *session_load_input(struct session *session, struct input *input, const char *path,
				 struct profile **view);

/* Appends a folder's *.data files in the order of their numbers, or else `path` itself. */
struct error *session_list_files(const char *path, struct arena *arena, struct string_list *files);

struct files_by_run {
	struct string_list *items;
	size_t count, capacity;
};

/* Puts the parts of each run together, and every other file by itself. The caller frees all lists.
 */
struct files_by_run session_group_by_run(const struct string_list *files);

void session_free(struct session *session);
