/* One thread of a profile for the Firefox Profiler. */
#pragma once

#include "firefox_tables.h"

struct firefox_thread {
	uint32_t run, pid, tid;
	/* The key ends here. */
	const char *name;		      /* its last */
	ARRAY(const struct sample *) samples; /* in time order */
};

struct firefox_export {
	struct profile *profile;
	const struct event *event;
	uint64_t longest_piece; /* of a wait, so that a selection of time gets its part */
};

#define FIREFOX_WAIT_MARKER "Wait"

void firefox_write_thread(struct json *json, const struct firefox_export *export,
			  const struct firefox_thread *thread, const char *process_name);
