#include "hybrid.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/text.h"

/* Pooled strings. Both are NULL unless the event is tied to one core PMU. */
struct tied_event {
	const char *pmu, *name;
};

static bool is_core_pmu(const char *name)
{
	return text_starts_with(name, "cpu_") || text_starts_with(name, "armv") ||
	       text_starts_with(name, "apple_");
}

/* "cpu_atom/cycles/P" is "cycles:P" on cpu_atom. */
static struct tied_event split_name(struct recording *recording, const char *name)
{
	const char *first = strchr(name, '/'), *last = strrchr(name, '/');

	if (first == last || !is_core_pmu(name))
		return (struct tied_event){0};

	AUTO_FREE char *common = must_asprintf("%.*s%s%s", (int)(last - first - 1), first + 1,
					       last[1] && last[1] != ':' ? ":" : "", last + 1);

	return (struct tied_event){string_pool_add_span(&recording->strings, name, first - name),
				   recording_string(recording, common)};
}

static bool is_generic(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

/* A generic event has its PMU's number in the upper half of its code. */
static struct tied_event split(struct recording *recording,
			       const struct perf_described_event *event)
{
	struct tied_event named =
		event->name ? split_name(recording, event->name) : (struct tied_event){0};

	if (named.pmu || !is_generic(&event->attr) || !(event->attr.config >> 32))
		return named;

	AUTO_FREE char *pmu = must_asprintf("pmu%" PRIu32, (uint32_t)(event->attr.config >> 32));

	return (struct tied_event){recording_string(recording, pmu), event->name};
}

static bool count_the_same(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	return a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel &&
	       (!is_generic(a) ||
		(a->type == b->type && (uint32_t)a->config == (uint32_t)b->config));
}

static void join(struct perf_described_event *event, struct tied_event part, uint32_t first_part)
{
	event->name = part.name;
	event->core_type = part.pmu;
	event->first_part = first_part;
	if (is_generic(&event->attr))
		event->attr.config &= UINT32_MAX;
}

static bool has_part_on(const struct perf_description *description, uint32_t first_part,
			const char *pmu)
{
	array_for_each(event, &description->events) {
		if (event->core_type == pmu && event->first_part == first_part)
			return true;
	}
	return false;
}

void perf_join_core_types(struct perf_description *description)
{
	struct perf_described_event *events = description->events.items;
	struct tied_event parts[LIMIT_EVENTS];

	for (uint32_t i = 0; i < description->events.count; i++) {
		parts[i] = split(description->recording, &events[i]);
		events[i].first_part = i;
		for (uint32_t first = 0; parts[i].pmu && first < i; first++) {
			if (events[first].first_part != first || !parts[first].pmu ||
			    parts[first].pmu == parts[i].pmu ||
			    parts[first].name != parts[i].name ||
			    !count_the_same(&events[first].attr, &events[i].attr) ||
			    has_part_on(description, first, parts[i].pmu))
				continue;
			join(&events[first], parts[first], first);
			join(&events[i], parts[i], first);
			break;
		}
	}
}
