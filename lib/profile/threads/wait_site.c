#include "wait_site.h"

#include "base/text.h"

/* About as many as a row shows. */
#define CALLERS_TOLD_APART 3

static bool starts_with_any(const char *text, const char *const *prefixes)
{
	while (*prefixes && !text_starts_with(text, *prefixes))
		prefixes++;
	return *prefixes;
}

/* By name too, for programs that are linked statically. */
static bool is_library(const struct profile *profile, uint32_t location)
{
	static const char *const files[] = {"libc.",	  "libc-",  "libpthread", "ld-",
					    "libstdc++.", "libc++", "libuClibc",  NULL};
	static const char *const functions[] = {"__",		"_start",   "pthread_",
						"start_thread", "std::sys", "runtime.",
						"internal/",	"syscall",  NULL};
	const struct module *module = recording_module(
		profile->recording, recording_location(profile->recording, location)->module);

	if (module->kind != MODULE_FILE)
		return module->kind != MODULE_JIT && module->kind != MODULE_UNKNOWN;
	return starts_with_any(module->name, files) ||
	       starts_with_any(profile_shown_symbol(profile, location)->label, functions);
}

static uint32_t function_at(const struct profile *profile, uint32_t location)
{
	const uint32_t *ids;

	source_functions_at(profile->functions, location, &ids);
	return *ids + 1;
}

struct wait_site wait_site_find(const struct profile *profile, uint32_t stack)
{
	const struct recording *recording = profile->recording;
	struct wait_site site = {0};
	uint32_t callee = 0, last = stack;
	unsigned depth = 0;

	if (recording_stack(recording, stack)->caller == STACK_UNSEEN)
		return site;
	for (; !stack_is_empty(stack); stack = recording_stack(recording, stack)->caller) {
		uint32_t location = recording_stack(recording, stack)->location;

		last = stack;
		if (is_library(profile, location)) {
			callee = location;
			continue;
		}
		site.outermost = function_at(profile, location);
		if (!depth)
			site = (struct wait_site){stack, callee, site.outermost, site.outermost,
						  location};
		else if (depth <= CALLERS_TOLD_APART)
			site.path = hash_u64(site.path) + site.outermost;
		depth++;
	}
	if (depth)
		return site;

	/* With no frame of its own, the outermost says most. */
	uint32_t function = function_at(profile, callee);

	return (struct wait_site){last, 0, function, function, callee};
}
