#include "model/event.h"

#include <linux/perf_event.h>
#include <string.h>

#include "base/parse.h"
#include "base/text.h"
#include "model/generic_events.h"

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

/* Without the modifiers that only choose a scope or a way to sample. The caller frees it. */
static char *plain_name(const char *name)
{
	const char *end = strchr(name, '/') ? strrchr(name, '/') + 1 : strrchr(name, ':');
	bool has_modifiers = end && !end[strspn(end, ":ukpPSDW")];
	char *plain = must_strndup(name, has_modifiers ? (size_t)(end - name) : strlen(name));
	AUTO_FREE char *head = must_strndup(plain, strcspn(plain, "/"));
	struct generic_event generic;

	if ((end && !has_modifiers) || !generic_event_find(head, &generic))
		return plain;
	free(plain);
	return must_strdup(generic.name);
}

/* A tracepoint's number changes with the boot, and terms can set more than `config`. */
static bool is_known_by_number(const struct event *event)
{
	return event->type >= PERF_TYPE_RAW && event->type != PERF_TYPE_BREAKPOINT && event->pmu &&
	       !strchr(event->name, '=');
}

bool events_are_alike(const struct event *a, const struct event *b)
{
	if (names_match(a->name, b->name))
		return true;
	if (is_known_by_number(a) && is_known_by_number(b) && a->config == b->config &&
	    !strcmp(a->pmu, b->pmu))
		return true;

	AUTO_FREE char *plain_a = plain_name(a->name), *plain_b = plain_name(b->name);

	return names_match(plain_a, plain_b);
}

void event_totals_add(struct event_totals *sum, const struct event_totals *part)
{
	sum->count += part->count;
	sum->enabled_ns += part->enabled_ns;
	sum->running_ns += part->running_ns;
	sum->lost += part->lost;
	sum->lost_in_kernel += part->lost_in_kernel;
	sum->lost_in_queue += part->lost_in_queue;
	sum->throttles += part->throttles;
}

static void warn_of_loss(const struct event *event, uint64_t samples, uint64_t lost,
			 const struct warning_kind *kind, struct warnings *warnings)
{
	double all = (double)event->totals.lost + (double)samples;

	if (lost)
		warnings_raise(warnings, kind,
			       FIGURES(FIGURE(event, event->name), FIGURE(lost, lost),
				       FIGURE(share, per_mille((double)lost, all))));
}

void event_warn_of_losses(const struct event *event, uint64_t samples, struct warnings *warnings)
{
	const struct event_totals *totals = &event->totals;
	uint64_t in_queue = MIN(totals->lost_in_queue, totals->lost);
	uint64_t in_kernel = MIN(totals->lost_in_kernel, totals->lost - in_queue);

	warn_of_loss(event, samples, totals->lost - in_queue - in_kernel,
		     KIND_OF_WARNING(samples_lost), warnings);
	warn_of_loss(event, samples, in_queue, KIND_OF_WARNING(samples_lost_in_queue), warnings);
	warn_of_loss(event, samples, in_kernel,
		     in_kernel < samples / 100 ? KIND_OF_WARNING(few_samples_discarded)
					       : KIND_OF_WARNING(samples_discarded),
		     warnings);
	if (totals->throttles)
		WARN(warnings, sampling_throttled, FIGURE(event, event->name),
		     FIGURE(times, totals->throttles));
}
