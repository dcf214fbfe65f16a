#include "output/folded.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

struct folded_line {
	const char *stack; /* pooled, so equal stacks are equal pointers */
	uint64_t weight;
};

struct folder {
	struct profile *profile;
	struct profile_frames frames;
	struct map safe_names; /* by the address of the name */
	struct string_pool stacks;
	struct buffer text;
};

static void put_name(struct folder *folder, const char *name)
{
	char *safe = map_get_pointer(&folder->safe_names, (uintptr_t)name);

	if (!safe) {
		safe = text_escape(name && *name ? name : "[unknown]");
		for (char *at = strchr(safe, ';'); at; at = strchr(at, ';'))
			*at = ':';
		map_set_pointer(&folder->safe_names, (uintptr_t)name, safe);
	}
	if (folder->text.size)
		buffer_put_u8(&folder->text, ';');
	buffer_put(&folder->text, safe, strlen(safe));
}

static const char *fold(struct folder *folder, const struct tally *tally)
{
	enum stack_end end =
		profile_expand_stack(folder->profile, tally->stack, false, &folder->frames);

	folder->text.size = 0;
	put_name(folder, recording_thread(folder->profile->recording, tally->thread)->comm);
	if (stack_end_is_truncated(end))
		put_name(folder, TRUNCATED_FRAME);
	for (size_t i = folder->frames.count; i--;)
		put_name(folder, folder->frames.items[i].source->function);
	return string_pool_add(&folder->stacks, buffer_text(&folder->text));
}

static int compare_lines(const void *left, const void *right)
{
	const struct folded_line *a = left, *b = right;

	return a->stack == b->stack ? 0 : strcmp(a->stack, b->stack);
}

void export_folded(struct profile *profile, uint32_t event, bool count_samples, FILE *out)
{
	struct folder folder = {.profile = profile};
	AUTO_ARRAY ARRAY(struct folded_line) lines = {0};
	uint64_t weight = 0;

	array_for_each(tally, &profile->tallies) {
		if (tally->event == event)
			array_push(&lines, (struct folded_line){fold(&folder, tally),
								count_samples ? tally->samples
									      : tally->weight});
	}
	array_sort(&lines, compare_lines);
	array_for_each(line, &lines) {
		weight += line->weight;
		if (line == array_last(&lines) || line[1].stack != line->stack) {
			fprintf(out, "%s %" PRIu64 "\n", line->stack, weight);
			weight = 0;
		}
	}
	array_free(&folder.frames);
	map_free(&folder.safe_names, free);
	string_pool_free(&folder.stacks);
	buffer_free(&folder.text);
}
