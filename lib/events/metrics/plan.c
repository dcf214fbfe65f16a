#include "events/metric_plan.h"

#include <string.h>

#include "base/buffer.h"
#include "events/trial.h"
#include "model/generic_events.h"
#include "packing.h"

/* The events of one core PMU, as far as they have been tried. */
struct core_trial {
	const struct probe *probe;
	const struct pmu *pmu;
	struct selectors tried;
	const char *refusal; /* the first that tells of the machine, not of one event */
};

static bool is_basic(const char *name)
{
	return !strcmp(name, "cycles") || !strcmp(name, "instructions");
}

/* Each kind of core has its own formulas, so where there are several an event names its PMU. */
static const char *spell(const struct core_trial *trial, const char *name)
{
	struct pmus *pmus = trial->probe->pmus;

	if (pmus->core_count > 1 && trial->pmu && !metric_event_is_software(name))
		return arena_printf(&pmus->arena, "%s/%s/", trial->pmu->name, name);
	return arena_printf(&pmus->arena, "%s", name);
}

static const struct selector *try_event(struct core_trial *trial, const char *name)
{
	struct pmus *pmus = trial->probe->pmus;
	const char *text = spell(trial, name);

	array_for_each(known, &trial->tried)
		if (!strcmp(known->name, text))
			return known;
	error_free(selectors_parse(text, &pmus->arena, &trial->tried));

	struct selector *selector = array_last(&trial->tried);

	selector->frequency = 1;

	struct error *error =
		selector_resolve(selector, pmus) ?: probe_selector(trial->probe, selector);

	if (error)
		selector->status = COUNT_NOT_SUPPORTED;
	if (is_basic(name) && selector->status != COUNT_OK && !trial->refusal)
		trial->refusal = selector->reason;
	error_free(error);
	return selector;
}

static bool machine_has(void *context, const char *name)
{
	struct core_trial *trial = context;
	struct generic_event generic;

	if (!strcmp(name, METRIC_ELAPSED))
		return true;
	/* A table says just what each event counts, which a generic name leaves open. */
	if (pmus_table(trial->probe->pmus, trial->pmu) && !is_basic(name) &&
	    !metric_event_is_software(name) && generic_event_find(name, &generic))
		return false;
	return try_event(trial, name)->status == COUNT_OK;
}

static void choose(struct core_trial *trial, const struct metric_request *request,
		   struct metric_set *set)
{
	struct pmus *pmus = trial->probe->pmus;
	struct event_supply supply = {
		{pmus_table(pmus, trial->pmu), pmus_slots(pmus, trial->pmu)}, machine_has, trial};

	metrics_choose(request, &supply, set);
}

void metrics_on_pmu(const struct probe *probe, const struct pmu *pmu,
		    const struct metric_request *request, struct metric_set *set)
{
	struct core_trial trial = {probe, .pmu = pmu};

	choose(&trial, request, set);
	array_free(&trial.tried);
}

static bool table_has(void *context, const char *name)
{
	return is_basic(name) || metric_event_is_software(name) || core_table_find(context, name);
}

void metrics_on_table(const struct core_table *table, const struct metric_request *request,
		      struct metric_set *set)
{
	metrics_choose(
		request,
		&(struct event_supply){{table, table->slots.count}, table_has, (void *)table}, set);
}

static void add_groups(struct core_trial *trial, const struct metric_set *set, size_t capacity,
		       struct metric_plan *plan)
{
	struct packing packing = {.capacity = capacity};

	array_for_each(metric, &set->metrics)
		packing_add(&packing, metric);
	array_for_each(group, &packing.groups) {
		AUTO_BUFFER struct buffer text = {0};

		array_for_each(name, group)
			buffer_printf(&text, ",%s", spell(trial, *name));
		array_push(&plan->events, arena_printf(&trial->probe->pmus->arena, "{%s%s}",
						       spell(trial, "cycles"), buffer_text(&text)));
		array_free(group);
	}
	array_free(&packing.groups);
}

/* 0 if there are to be no groups. */
static size_t find_capacity(struct core_trial *trial, size_t wanted, struct metric_plan *plan)
{
	const struct core_table *table = pmus_table(trial->probe->pmus, trial->pmu);

	/* Samples are not taken at one instant anyway. */
	if (trial->probe->sampling || !wanted || !machine_has(trial, "cycles"))
		return 0;

	size_t capacity =
		trial_counters(trial->probe, try_event(trial, "cycles")->encodings, wanted);

	if (table && capacity < MIN(wanted, table->counters)) {
		plan->counters = capacity;
		plan->usual_counters = table->counters;
	}
	return capacity;
}

/* A profile is ranked by its first event, so the time comes first. */
static void list_events(const struct metric_set *set, struct string_list *names)
{
	static const char *const times[] = {"cycles", "task-clock", NULL};

	for (size_t pass = 0; pass < COUNT_OF(times); pass++)
		array_for_each(metric, &set->metrics)
			for (size_t i = 0; i < metric->event_count; i++)
				if (times[pass]
					    ? metric_events_match(metric->events[i].name,
								  times[pass])
					    : strcmp(metric->events[i].name, METRIC_ELAPSED) != 0)
					names_add_once(names, metric->events[i].name);
}

/* A software event is of all kinds of core, so what it is divided by must be too. */
static void add_sums(const struct core_trial *trial, const struct metric_set *set,
		     struct metric_plan *plan)
{
	array_for_each(metric, &set->metrics)
		for (size_t i = 0; metric_has_software_event(metric) && i < metric->event_count;
		     i++)
			if (strcmp(metric->events[i].name, METRIC_ELAPSED) != 0)
				names_add_once(&plan->events,
					       arena_printf(&trial->probe->pmus->arena, "%s",
							    metric->events[i].name));
}

static void plan_core(struct core_trial *trial, const struct metric_set *set, bool is_alike,
		      struct metric_plan *plan)
{
	struct pmus *pmus = trial->probe->pmus;
	AUTO_ARRAY struct string_list names = {0};
	size_t wanted = 0;

	list_events(set, &names);
	array_for_each(name, &names)
		wanted += event_takes_counter(*name);

	size_t capacity = find_capacity(trial, wanted, plan);

	if (capacity)
		add_groups(trial, set, capacity, plan);
	array_for_each(name, &names)
		if (!capacity || metric_event_is_software(*name))
			names_add_once(&plan->events,
				       is_alike ? arena_printf(&pmus->arena, "%s", *name)
						: spell(trial, *name));
	if (pmus->core_count > 1)
		add_sums(trial, set, plan);
}

/* Whether every kind of core has the same formulas. */
static bool are_cores_alike(const struct probe *probe, const struct pmu_list *cores,
			    const struct metric_request *request)
{
	AUTO_METRIC_SET struct metric_set first = {0};
	bool is_alike = true;

	for (size_t i = 0; cores->count > 1 && i < cores->count; i++) {
		AUTO_METRIC_SET struct metric_set other = {0};

		metrics_on_pmu(probe, cores->items[i], request, i ? &other : &first);
		is_alike = is_alike && (!i || metric_sets_are_alike(&first, &other));
	}
	return is_alike;
}

struct error *metrics_plan(const struct probe *probe, const struct metric_request *request,
			   struct metric_plan *plan)
{
	AUTO_ARRAY struct pmu_list cores = {0};
	AUTO_METRIC_SET struct metric_set set = {0};
	const char *refusal = NULL;

	pmus_cores(probe->pmus, &cores);

	/* Samples tell their CPU, so one event can serve every kind of core. */
	bool is_alike = probe->sampling && are_cores_alike(probe, &cores, request);

	array_for_each(pmu, &cores) {
		struct core_trial trial = {probe, .pmu = *pmu};

		set.metrics.count = 0;
		choose(&trial, request, &set);
		/* Or else only the one that ranks the profile does. */
		if (probe->sampling && !is_alike && set.metrics.count &&
		    machine_has(&trial, "cycles"))
			names_add_once(&plan->events, "cycles");
		plan_core(&trial, &set, is_alike, plan);
		if (!plan->events.count && machine_has(&trial, "cycles"))
			machine_has(&trial, "instructions");
		refusal = refusal ?: trial.refusal;
		array_free(&trial.tried);
	}
	if (metric_set_missing(&set))
		plan->missing = arena_printf(&probe->pmus->arena, "%s", metric_set_missing(&set));
	if (plan->events.count)
		return NULL;
	return error_new(
		"cannot %s the events of -M %s: %s", probe->sampling ? "sample" : "count",
		request->text,
		refusal ?: "this core lacks them; `armprof list metrics` shows what it has");
}
