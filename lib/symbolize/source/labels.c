#include "labels.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "short_name.h"

/* Past these, a number tells namesakes apart better than their arguments. */
#define MOST_ADDED_COLUMNS 32
#define MOST_COMPARED 500

static struct source_place place_of(const struct labelled *labelled)
{
	return labelled->entry ? source_entry_place(labelled->entry) : (struct source_place){0};
}

/* "main::lambda@app.cc:12", or without DWARF "main::lambda#2". */
static void name_lambda(const struct labelled *labelled, struct buffer *name, size_t end)
{
	struct source_place place = place_of(labelled);
	bool is_closure = end == name->size;

	name->size = end;
	if (!place.file || !place.line)
		return;
	name->size = (size_t)(short_name_last_part(buffer_text(name)) - buffer_text(name));
	buffer_printf(name, "%s@%s:%" PRIu32, is_closure ? "closure" : "lambda",
		      path_base_name(place.file), place.line);
}

void labels_prepare(struct labelled *labelled, struct recording *recording, bool full_names)
{
	struct source_function *function = &labelled->function;
	AUTO_BUFFER struct buffer name = {0};

	if (labelled->signature) {
		short_name_write(&name, labelled->signature, &(struct reveals){0});

		size_t lambda_end = short_name_lambda_end(buffer_text(&name));

		labelled->is_lambda = lambda_end;
		if (lambda_end)
			name_lambda(labelled, &name, lambda_end);
		buffer_printf(&name, "%s", labelled->clone_suffix);
	}
	function->short_name =
		name.size ? recording_string(recording, buffer_text(&name)) : function->name;
	labelled->stem = full_names ? function->name : function->short_name;
}

static int compare_stems(const void *left, const void *right)
{
	const struct labelled *a = *(struct labelled *const *)left,
			      *b = *(struct labelled *const *)right;

	return COMPARE(a->function.module, b->function.module) ?: COMPARE((uintptr_t)a->stem, (uintptr_t)b->stem) ?: text_compare(a->signature, b->signature) ?: COMPARE(a->address, b->address);
}

static size_t common_length(const char *a, const char *b)
{
	size_t length = 0;

	while (a[length] && a[length] == b[length])
		length++;
	return length;
}

static int compare_offsets(const void *a, const void *b)
{
	return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

/* `shared[i]` is the length that the signatures at i and i + 1 have in common. */
static void find_differences(const size_t *shared, size_t count, size_t index,
			     struct reveals *reveals)
{
	for (size_t i = index, least = SIZE_MAX; i + 1 < count; i++)
		if (shared[i] < least)
			array_push(reveals, least = shared[i]);
	for (size_t i = index, least = SIZE_MAX; i--;)
		if (shared[i] < least)
			array_push(reveals, least = shared[i]);
	array_sort(reveals, compare_offsets);
}

/* Shows in each name the arguments at which it first differs from the others. */
static void label_by_arguments(struct labelled **group, size_t count, struct recording *recording)
{
	AUTO_FREE size_t *shared = must_calloc(count, sizeof(*shared));

	for (size_t i = 0; i + 1 < count; i++)
		shared[i] = common_length(group[i]->signature ?: "", group[i + 1]->signature ?: "");
	for (size_t i = 0; i < count; i++) {
		AUTO_ARRAY struct reveals reveals = {0};
		AUTO_BUFFER struct buffer label = {0};

		if (!group[i]->signature || group[i]->is_lambda)
			continue;
		find_differences(shared, count, i, &reveals);
		short_name_write(&label, group[i]->signature, &reveals);
		buffer_printf(&label, "%s", group[i]->clone_suffix);
		if (label.size <= strlen(group[i]->stem) + MOST_ADDED_COLUMNS)
			group[i]->function.label = recording_string(recording, buffer_text(&label));
	}
}

static void count_labels(struct labelled **group, size_t count, struct map *uses)
{
	map_free(uses, NULL);
	for (size_t i = 0; i < count; i++) {
		uintptr_t label = (uintptr_t)group[i]->function.label;

		map_set(uses, label, map_get(uses, label) + 1);
	}
}

static const char *label_by_place(const struct labelled *labelled, struct recording *recording)
{
	struct source_place place = place_of(labelled);

	if (!place.file)
		return labelled->stem;

	AUTO_FREE char *label =
		labelled->is_lambda && labelled->stem == labelled->function.short_name
			? must_asprintf("%s:%" PRIu32, labelled->stem, place.column)
			: must_asprintf("%s@%s:%" PRIu32, labelled->stem,
					path_base_name(place.file), place.line);

	return recording_string(recording, label);
}

static void label_namesakes(struct labelled **group, size_t count, struct recording *recording,
			    bool full_names)
{
	struct map uses = {0};

	if (!full_names && count <= MOST_COMPARED)
		label_by_arguments(group, count, recording);
	count_labels(group, count, &uses);
	for (size_t i = 0; i < count; i++)
		if (map_get(&uses, (uintptr_t)group[i]->function.label) > 1)
			group[i]->function.label = label_by_place(group[i], recording);
	count_labels(group, count, &uses);
	for (size_t i = 0; i < count; i++) {
		const char **label = &group[i]->function.label;
		AUTO_FREE char *numbered = must_asprintf("%s#%zu", group[i]->stem, i + 1);

		/* The bare stem, typed back, means them all. */
		if (map_get(&uses, (uintptr_t)*label) > 1 || *label == group[i]->stem)
			*label = recording_string(recording, numbered);
	}
	map_free(&uses, NULL);
}

void labels_assign(struct labelled **all, size_t count, struct recording *recording,
		   bool full_names)
{
	array_sort_items(all, count, sizeof(*all), compare_stems);
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first; end < count && all[end]->stem == all[first]->stem &&
				  all[end]->function.module == all[first]->function.module;
		     end++)
			all[end]->function.label = all[end]->stem;
		if (end - first > 1)
			label_namesakes(all + first, end - first, recording, full_names);
	}
}
