/* Decides what is measured: defaults, rates, the fallback, and what --strict refuses. */
#include <inttypes.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/procfs.h"
#include "base/text.h"
#include "events/metric_plan.h"
#include "private.h"

/* The kernel raises a clock's shorter period to this without a word. */
#define SHORTEST_CLOCK_PERIOD 10000
#define FAULTS_PER_SAMPLE 53 /* a prime, so that it falls into step with no loop */

static const char usual_events[] = "task-clock,context-switches,cpu-migrations,page-faults,"
				   "cycles,instructions,branches,branch-misses";

static const char *const detailed_events[] = {
	"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
	("L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,"
	 "iTLB-load-misses"),
	"L1-dcache-prefetches,L1-dcache-prefetch-misses",
};

static struct error *add_events(struct capture *capture, const char *text)
{
	size_t first = capture->selectors.count;

	TRY(selectors_parse(text, &capture->arena, &capture->selectors));
	for (size_t i = first; i < capture->selectors.count; i++)
		TRY(selector_resolve(&capture->selectors.items[i], &capture->pmus));
	return NULL;
}

static bool has_default_events(const struct capture_options *options)
{
	return !options->events.count && !options->metrics;
}

/* On ARM, `branch-misses` includes discarded branches, so its rate needs a count that does too. */
static struct error *add_speculative_branches(struct capture *capture)
{
	const struct core_table *table = pmus_table(&capture->pmus, NULL);

	if (!core_table_find(table, "br_pred"))
		return NULL;
	TRY(add_events(capture, "br_pred"));
	capture->selectors.count -= array_last(&capture->selectors)->status != COUNT_OK;
	return NULL;
}

static struct error *add_all_events(struct capture *capture)
{
	const struct capture_options *options = capture->options;

	if (options->sampling && has_default_events(options))
		return add_events(capture, "cycles");
	if (has_default_events(options))
		TRY(add_events(capture, usual_events) ?: add_speculative_branches(capture));
	array_for_each(text, &options->events)
		TRY(add_events(capture, *text));
	for (size_t i = 0; i < MIN(options->detail, COUNT_OF(detailed_events)); i++)
		TRY(add_events(capture, detailed_events[i]));
	return NULL;
}

/* A recording has each event once. */
static bool is_sampled_already(const struct capture *capture, const char *name)
{
	array_for_each(selector, &capture->selectors)
		if (capture->sampling && !selector->names_pmu &&
		    selector->user == selector->kernel &&
		    metric_events_match(selector->canonical, name))
			return true;
	return false;
}

static struct error *add_metric_events(struct capture *capture, const struct probe *probe)
{
	struct metric_request request = {capture->options->metrics, capture->sampling != NULL};
	struct metric_plan plan = {0};
	struct error *error = metrics_plan(probe, &request, &plan);
	size_t first = capture->selectors.count;

	array_for_each(text, &plan.events)
		if (!error && !is_sampled_already(capture, *text))
			error = add_events(capture, *text);
	array_free(&plan.events);
	TRY(error);
	for (size_t i = capture->sampling ? 0 : first; i < capture->selectors.count; i++)
		capture->selectors.items[i].is_for_metrics = true;
	if (plan.missing && capture->options->strict)
		return error_new("--strict: this machine lacks the events for %s", plan.missing);
	/* `stat` says so beside its figures. */
	if (plan.missing && capture->sampling)
		WARN(capture->warnings, metrics_unavailable, FIGURE(metrics, plan.missing));
	if (plan.usual_counters)
		WARN(capture->warnings, counters_withheld, FIGURE(counters, plan.counters),
		     FIGURE(usual, plan.usual_counters));
	return NULL;
}

static void limit_frequency(struct selector *selector, struct warnings *warnings)
{
	uint64_t allowed = (uint64_t)MAX(kernel_setting("perf_event_max_sample_rate", 100000), 1);
	uint64_t wanted = selector->frequency, limit = allowed;

	if (selector_is_clock(selector))
		limit = MIN(limit, NS_PER_S / SHORTEST_CLOCK_PERIOD);
	selector->frequency = MIN(wanted, limit);
	if (wanted <= limit || wanted == FREQUENCY_MAX)
		return;
	WARN(warnings, rate_lowered, FIGURE(event, selector->name), FIGURE(limit, limit),
	     FIGURE(wanted, wanted), FIGURE(by_timer, limit < allowed),
	     /* The kernel refuses a new limit while it is told not to adjust that itself. */
	     FIGURE(is_locked, kernel_setting("perf_cpu_time_max_percent", 25) % 100 == 0));
}

static void settle_rate(struct selector *selector, const struct sampling_options *sampling,
			struct warnings *warnings)
{
	/* Faults come in bursts, of which a frequency gives too few samples for a ratio. */
	if (selector->is_for_metrics && selector_is_page_fault(selector) && !selector->period &&
	    !selector->frequency)
		selector->period = sampling->period ?: FAULTS_PER_SAMPLE;
	if (!selector->period && !selector->frequency) {
		/* A tracepoint tells of single things that happened, so each is wanted. */
		selector->period = selector->fields && !sampling->frequency ? sampling->period ?: 1
									    : sampling->period;
		if (!selector->period)
			selector->frequency = sampling->frequency ?: DEFAULT_FREQUENCY;
	}
	if (selector->frequency) {
		limit_frequency(selector, warnings);
	} else if (selector_is_clock(selector) && selector->period < SHORTEST_CLOCK_PERIOD) {
		WARN(warnings, period_raised, FIGURE(event, selector->name),
		     FIGURE(limit, SHORTEST_CLOCK_PERIOD), FIGURE(wanted, selector->period));
		selector->period = SHORTEST_CLOCK_PERIOD;
	}
}

/* Warnings about the rate are kept only for an event that will be used. */
static struct error *probe_with_rate(struct capture *capture, const struct probe *probe,
				     struct selector *selector)
{
	struct warnings warnings = {0};

	if (capture->sampling)
		settle_rate(selector, capture->sampling, &warnings);
	if (capture->sampling && capture->sampling->redacts)
		selector->fields = NULL;

	struct error *error = probe_selector(probe, selector);

	if (!error && capture->sampling && selector->fields &&
	    selector->status == COUNT_NOT_PERMITTED && !capture->options->strict) {
		WARN(&warnings, fields_forbidden, FIGURE(event, selector->name),
		     FIGURE(reason, selector->reason));
		selector->fields = NULL;
		selector->status = COUNT_OK;
		error = probe_selector(probe, selector);
	}
	if (selector->status == COUNT_OK)
		warnings_add_all(capture->warnings, &warnings);
	warnings_free(&warnings);
	return error;
}

/* "0,4": the measured CPUs that have the event. The caller frees it. */
static char *name_covered_cpus(const struct capture *capture, const struct selector *selector)
{
	AUTO_BUFFER struct buffer list = {0};

	array_for_each(cpu, &capture->target.cpus)
		if (selector_encoding(selector, *cpu))
			buffer_printf(&list, "%s%" PRIu32, list.size ? "," : "", *cpu);
	return must_strdup(buffer_text(&list));
}

/* Why the event misses some CPUs, and how to keep to the others. */
static const char *explain_missing_cpus(struct capture *capture, const struct selector *selector)
{
	AUTO_FREE char *cpus = name_covered_cpus(capture, selector);

	return arena_printf(
		&capture->arena, "only CPU %s can count it; to measure just there, %s %s", cpus,
		capture->target.whole_cpus ? "give -C" : "pin the workload with taskset -c", cpus);
}

static struct error *fall_back(struct capture *capture, const struct probe *probe)
{
	const struct selector *cycles = &capture->selectors.items[0];

	/* A profile of only some CPUs would pass for the whole. */
	if (cycles->status == COUNT_OK && !cycles->misses_core_type)
		return NULL;

	const char *reason = cycles->reason
				     ?: arena_printf(&capture->arena, "%s and give -e cycles",
						     explain_missing_cpus(capture, cycles));

	if (capture->options->strict)
		return error_new("--strict: cycles would fall back to cpu-clock: %s", reason);
	WARN(capture->warnings, clock_for_cycles, FIGURE(reason, reason));
	capture->selectors.count = 0;
	TRY(add_events(capture, "cpu-clock"));
	return probe_with_rate(capture, probe, &capture->selectors.items[0]);
}

static struct error *check_usable(const struct capture *capture)
{
	const struct selector *refused = NULL;
	bool any_usable = false;

	array_for_each(selector, &capture->selectors) {
		any_usable |= selector->status == COUNT_OK;
		if (!refused && selector->status != COUNT_OK)
			refused = selector;
	}
	if (!refused || (any_usable && !capture->sampling && !capture->options->strict))
		return NULL;
	return error_new("%scannot %s '%s': %s",
			 any_usable && !capture->sampling ? "--strict: " : "",
			 capture->sampling ? "sample" : "count", refused->name, refused->reason);
}

static struct error *check_groups(const struct capture *capture, const struct probe *probe)
{
	const struct selectors *selectors = &capture->selectors;

	for (size_t first = 0, end = 0; first < selectors->count; first = end) {
		while (end < selectors->count && selectors->items[end].group == first)
			end++;
		if (end - first > 1)
			TRY(probe_group(probe, &selectors->items[first], end - first));
	}
	return NULL;
}

static struct error *note_narrowing(struct capture *capture, const struct selector *selector)
{
	if (!selector->narrowed || capture->info.narrowed)
		return NULL;

	AUTO_FREE char *remedy = kernel_permission_remedy(1);

	if (capture->options->strict)
		return error_new("--strict: %s would be narrowed to user code (as with %s:u): %s",
				 selector->name, selector->head, remedy);
	capture->info.narrowed = true;
	capture->info.narrowed_remedy = arena_printf(&capture->arena, "%s", remedy);
	/* A recorder can say more, once it knows how much went unseen. */
	if (!capture->sampling)
		WARN(capture->warnings, counted_user_code, FIGURE(remedy, remedy));
	return NULL;
}

/* An event that the user tied to one PMU is where it was meant to be. */
static struct error *note_missing_cores(struct capture *capture, const struct selector *selector)
{
	if (!selector->misses_core_type || selector->names_pmu ||
	    (selector->is_for_metrics && capture->pmus.core_count > 1))
		return NULL;

	const char *reason = explain_missing_cpus(capture, selector);

	if (capture->options->strict)
		return error_new("--strict: %s sees nothing of what runs on some cores: %s",
				 selector->name, reason);
	WARN(capture->warnings, cores_unseen, FIGURE(event, selector->name),
	     FIGURE(reason, reason));
	return NULL;
}

static void note_data_addresses(struct capture *capture)
{
	const struct selector *first = capture->selectors.items;
	bool is_arm = pmus_cpu(&capture->pmus)->is_arm;

	array_for_each(selector, &capture->selectors)
		if (selector_is_page_fault(selector) || (selector->encodings[0].precise && !is_arm))
			return;
	WARN(capture->warnings, event_without_addresses, FIGURE(event, first->name),
	     FIGURE(arm_core, selector_is_hardware(first) && is_arm));
}

struct error *events_choose(struct capture *capture)
{
	struct target *target = &capture->target;
	struct probe probe = {
		&capture->kernel,   &capture->pmus,
		capture->sampling,  &target->cpus,
		target->whole_cpus, !target->whole_cpus && !capture->options->target.no_inherit};

	TRY(add_all_events(capture));
	TRY(kernel_probe(target->whole_cpus ? target->cpus.items[0] : NO_CPU, &capture->kernel));
	if (capture->options->metrics)
		TRY(add_metric_events(capture, &probe));
	array_for_each(selector, &capture->selectors)
		TRY(probe_with_rate(capture, &probe, selector));
	if (capture->sampling && has_default_events(capture->options))
		TRY(fall_back(capture, &probe));
	TRY(check_usable(capture));
	TRY(check_groups(capture, &probe));
	array_for_each(selector, &capture->selectors) {
		if (selector->status != COUNT_OK)
			continue;
		TRY(note_narrowing(capture, selector));
		TRY(note_missing_cores(capture, selector));
	}
	if (capture->sampling && capture->sampling->data_addresses)
		note_data_addresses(capture);
	return NULL;
}
