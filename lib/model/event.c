#include "model/event.h"

#include "base/text.h"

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

void event_warn_of_losses(const struct event *event, uint64_t samples, struct warnings *warnings)
{
	const struct event_totals *totals = &event->totals;

	if (totals->lost)
		warnings_add(
			warnings, WARNING_LOST_SAMPLES,
			"%s samples of %s (%.1f%%) were lost because the recorder fell behind; "
			"use a larger ring (-m), a lower rate (-F, -c) or a smaller stack copy "
			"(--call-graph)",
			format_count(totals->lost).text, event->name,
			100.0 * (double)totals->lost / ((double)totals->lost + (double)samples));
	if (totals->throttles)
		warnings_add(
			warnings, WARNING_THROTTLED,
			"the kernel paused the sampling of %s %s times because it came too fast, "
			"so busy moments are under-counted; use a lower rate (-F, -c)",
			event->name, format_count(totals->throttles).text);
}
