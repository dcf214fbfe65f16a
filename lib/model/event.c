#include "model/event.h"

const char *event_scope_name(enum event_scope scope)
{
	if (scope == SCOPE_USER)
		return "user";
	return scope == SCOPE_KERNEL ? "kernel" : "all";
}

const char *event_unit(const struct event *event)
{
	return event->counts_ns ? "ns" : "count";
}

void event_totals_add(struct event_totals *sum, const struct event_totals *part)
{
	sum->count += part->count;
	sum->enabled_ns += part->enabled_ns;
	sum->running_ns += part->running_ns;
	sum->lost += part->lost;
	sum->throttles += part->throttles;
}
