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

void event_warn_of_losses(const struct event *event, uint64_t samples, struct warnings *warnings)
{
	const struct event_totals *totals = &event->totals;

	if (totals->lost)
		WARN(warnings, samples_lost, FIGURE(event, event->name), FIGURE(lost, totals->lost),
		     FIGURE(share, per_mille((double)totals->lost,
					     (double)totals->lost + (double)samples)));
	if (totals->throttles)
		WARN(warnings, sampling_throttled, FIGURE(event, event->name),
		     FIGURE(times, totals->throttles));
}
