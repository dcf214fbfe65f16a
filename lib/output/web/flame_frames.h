/* What the boxes of a flame graph stand for. */
#pragma once

#include "profile/profile.h"

enum frame_kind {
	FRAME_PROGRAM,
	FRAME_LIBRARY,
	FRAME_KERNEL,
	FRAME_JIT,
	FRAME_INLINED,
	FRAME_UNKNOWN,
	FRAME_THREAD,
	FRAME_KIND_COUNT
};

/* A function wherever it stands, a thread's name, or a mark. Strings are not escaped. */
struct flame_frame {
	const char *name;
	const char *full_name, *module; /* NULL for what is not code */
	enum frame_kind kind;
};

/* Set `strings`, and zero the rest. */
struct flame_frames {
	struct string_pool *strings;
	ARRAY(struct flame_frame) list;
	struct map by_function; /* index + 1, like the next */
	struct map by_names;
};

/* Each gives the frame's index. */
uint32_t flame_frames_add_label(struct flame_frames *frames, const char *name,
				enum frame_kind kind);

/*
 * Two builds have only names in common, so an old profile's function is matched by those. Add
 * all of the new profile's first.
 */
uint32_t flame_frames_add_function(struct flame_frames *frames, const struct profile *profile,
				   bool is_old, uint32_t function);

void flame_frames_free(struct flame_frames *frames);

/* Also its class in the style sheets. */
const char *frame_kind_name(enum frame_kind kind);

/* Sets it off from its neighbours. */
unsigned flame_frame_shade(const struct flame_frame *frame);

#define MOST_BRIEFS 2

/* For a narrow box: the name with one scope and then with none, or an address without its file. */
size_t flame_frame_briefs(const struct flame_frame *frame, const char *briefs[MOST_BRIEFS]);
