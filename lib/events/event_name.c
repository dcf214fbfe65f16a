#include "events/event_name.h"

#include <string.h>

#include "base/text.h"
#include "model/generic_events.h"

struct event_name event_name_split(const char *name, struct string_pool *strings)
{
	const char *slash = strchr(name, '/');
	size_t length = strcspn(name, ":/");
	struct event_name parts = {NULL, string_pool_add_span(strings, name, length),
				   slash ? strrchr(name, '/') + 1 : name + length};

	/* These are terms that any event takes. */
	if (slash && !text_starts_with(slash, "/period=") && !text_starts_with(slash, "/freq=")) {
		parts.pmu = parts.event;
		parts.event = string_pool_add_span(strings, slash + 1, strcspn(slash + 1, ",/"));
	}
	return parts;
}

bool pmu_name_is_of_core(const char *pmu)
{
	return pmu && (text_starts_with(pmu, "armv") || text_starts_with(pmu, "cpu") ||
		       text_starts_with(pmu, "apple_"));
}

static const char *name_of_code(const char *text, const struct core_table *table)
{
	bool is_raw = *text == 'r' && text[1];
	char *end;

	if (!is_raw && !text_starts_with(text, "event=") && !text_starts_with(text, "config="))
		return NULL;

	uint64_t code =
		is_raw ? strtoull(text + 1, &end, 16) : strtoull(strchr(text, '=') + 1, &end, 0);
	const struct core_event *event = *end ? NULL : core_table_find_code(table, code);

	return event ? event->name : NULL;
}

const char *event_name_canonical(struct event_name name, const struct core_table *table,
				 struct string_pool *strings)
{
	struct generic_event generic;

	/* Another PMU's "cycles" are not the core's. */
	if (name.pmu && !pmu_name_is_of_core(name.pmu))
		return NULL;
	if (generic_event_find(name.event, &generic))
		return string_pool_add(strings, generic.name);
	for (const struct core_table *any = core_tables; any->name; any++) {
		const struct core_event *event = core_table_find(any, name.event);

		if (event)
			return event->name;
	}
	return name_of_code(name.event, table);
}
