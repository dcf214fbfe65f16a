#include "packing.h"

#include <string.h>

static bool contains(const struct string_list *list, const char *name)
{
	array_for_each(item, list)
		if (!strcmp(*item, name))
			return true;
	return false;
}

void names_add_once(struct string_list *list, const char *name)
{
	if (!contains(list, name))
		array_push(list, name);
}

/* Into the group that needs the fewest more counters for them, or else into a new one. */
static void pack(struct packing *packing, const char *const *names, size_t count)
{
	struct string_list *best = NULL;
	size_t fewest = SIZE_MAX;

	array_for_each(group, &packing->groups) {
		size_t added = 0;

		for (size_t i = 0; i < count; i++)
			added += !contains(group, names[i]);
		if (group->count + added <= packing->capacity && added < fewest) {
			best = group;
			fewest = added;
		}
	}
	if (!best) {
		array_push(&packing->groups, (struct string_list){0});
		best = array_last(&packing->groups);
	}
	for (size_t i = 0; i < count; i++)
		names_add_once(best, names[i]);
}

bool event_takes_counter(const char *name)
{
	return strcmp(name, "cycles") != 0 && strcmp(name, METRIC_ELAPSED) != 0 &&
	       !metric_event_is_software(name);
}

void packing_add(struct packing *packing, const struct metric *metric)
{
	const char *names[MOST_METRIC_EVENTS];
	size_t count = 0;

	for (size_t i = 0; i < metric->event_count; i++)
		if (event_takes_counter(metric->events[i].name))
			names[count++] = metric->events[i].name;
	for (size_t first = 0; first < count; first += packing->capacity)
		pack(packing, &names[first], MIN(count - first, packing->capacity));
}
