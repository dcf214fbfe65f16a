/* What to say about a name that no PMU here has. */
#include "events/selector.h"

#include <string.h>

#include "events/tracefs.h"
#include "model/generic_events.h"

#define LONGEST_NAME 63

struct nearest {
	const char *wanted;
	char name[LONGEST_NAME + 1];
	size_t distance;
};

/* Letters to add, drop or change. `b` has at most LONGEST_NAME. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t row[LONGEST_NAME + 1], length = strlen(b);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t changed = diagonal + (name_letter(*a) != name_letter(b[j - 1]));

			diagonal = row[j];
			row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

static void consider(struct nearest *nearest, const char *name)
{
	if (!name || strlen(name) > LONGEST_NAME)
		return;

	size_t distance = edit_distance(nearest->wanted, name);

	if (distance < nearest->distance) {
		nearest->distance = distance;
		memcpy(nearest->name, name, strlen(name) + 1);
	}
}

static void consider_table(struct nearest *nearest, const struct core_table *table)
{
	struct core_event_position position = {0};

	for (const struct core_event *event; (event = core_table_next(table, &position));)
		consider(nearest, event->name);
}

/* The name is empty if none is near. */
static struct nearest find_nearest(struct pmus *pmus, const char *name)
{
	struct nearest nearest = {name, .distance = MIN(strlen(name), LONGEST_NAME) / 3 + 2};
	struct generic_event generic;

	for (size_t i = 0; generic_event_at(i, &generic); i++) {
		consider(&nearest, generic.name);
		consider(&nearest, generic.alias);
	}
	consider_table(&nearest, pmus_table(pmus, NULL));
	array_for_each(pmu, &pmus->all) {
		const struct string_list *events = pmu_events(pmus, pmu);

		consider(&nearest, pmu->name);
		consider_table(&nearest, pmus_table(pmus, pmu));
		array_for_each(event, events)
			consider(&nearest, *event);
	}
	return nearest;
}

static struct error *tracepoint_error(struct pmus *pmus, const char *name)
{
	const char *system = arena_string(&pmus->arena, name, strcspn(name, ":")), *folder;

	TRY(error_wrap(tracefs_find(&pmus->arena, &folder), "cannot look up tracepoint '%s'",
		       name));
	return error_new("unknown tracepoint '%s'; `armprof list %s` shows this kernel's", name,
			 tracepoints_exist(system, &pmus->arena) ? system : "tracepoint");
}

struct error *unknown_event_error(struct pmus *pmus, const char *name)
{
	const struct core_table *own = pmus_table(pmus, pmus->core_count ? pmus->all.items : NULL);
	const char *core = own ? own->title : pmus_cpu(pmus)->name;

	if (strchr(name, ':'))
		return tracepoint_error(pmus, name);
	for (const struct core_table *table = core_tables; table->name; table++)
		if (core_table_find(table, name))
			return error_new("event '%s' belongs to %s cores, and this one is %s; "
					 "`armprof list` shows its events",
					 name, table->title, core ? core : "of another kind");

	struct nearest nearest = find_nearest(pmus, name);

	if (*nearest.name)
		return error_new("unknown event '%s'; did you mean '%s'? `armprof list` shows all",
				 name, nearest.name);
	return error_new("unknown event '%s'; `armprof list` shows this machine's", name);
}
