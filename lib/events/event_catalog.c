#include "events/event_catalog.h"

#include <fnmatch.h>
#include <string.h>

#include "base/procfs.h"
#include "events/metric_plan.h"
#include "events/sampling.h"
#include "events/tracefs.h"
#include "model/generic_events.h"

struct survey {
	struct event_catalog *catalog;
	const char *pattern; /* folded */
	struct pmus pmus;
	struct kernel kernel;
	struct id_list cpus;
	const char *refusal; /* why nothing can be opened */
};

static const char *keep(struct survey *survey, const char *text)
{
	return text ? arena_printf(&survey->catalog->arena, "%s", text) : NULL;
}

static char *fold(struct survey *survey, const char *text)
{
	char *folded = arena_printf(&survey->pmus.arena, "%s", text);

	for (char *at = folded; *at; at++)
		*at = name_letter(*at);
	return folded;
}

static bool is_wanted(struct survey *survey, const struct listed_event *entry)
{
	const char *texts[] = {entry->name, entry->alias, entry->pmu};

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		if (texts[i] && (strstr(fold(survey, texts[i]), survey->pattern) ||
				 !fnmatch(survey->pattern, fold(survey, texts[i]), 0)))
			return true;
	return false;
}

static struct error *try_event(struct survey *survey, struct selector selector,
			       struct listed_event *entry)
{
	const struct pmu *pmu = selector.encodings[0].pmu;
	struct probe probe = {&survey->kernel, &survey->pmus, NULL, &survey->cpus,
			      .whole_cpus = pmu && pmu->is_uncore};

	TRY(probe_selector(&probe, &selector));
	entry->can_count = selector.status == COUNT_OK;
	entry->needs_cpus = probe.whole_cpus;
	entry->scope = selector_scope(&selector);
	probe.sampling = &(struct sampling_options){0};
	selector.frequency = 1;
	TRY(probe_selector(&probe, &selector));
	entry->can_sample = selector.status == COUNT_OK;
	entry->reason = entry->can_sample ? NULL : keep(survey, selector.reason);
	return NULL;
}

/* With `pmu`, the event is that PMU's; else it is found by its name, as -e would. */
static struct error *add_entry(struct survey *survey, struct listed_event entry,
			       const struct pmu *pmu)
{
	struct term term = {.key = entry.name};
	struct selector selector = {entry.name, pmu ? pmu->name : entry.name, &term,
				    .term_count = pmu != NULL};

	if (!is_wanted(survey, &entry))
		return NULL;
	entry.name = keep(survey, entry.name);
	entry.pmu = keep(survey, entry.pmu);
	entry.description = keep(survey, entry.description);
	if (!entry.reason) {
		struct error *error = selector_resolve(&selector, &survey->pmus);

		entry.reason = error ? keep(survey, error->message) : survey->refusal;
		error_free(error);
	}
	if (selector.encoding_count &&
	    (selector.encodings[0].type >= PERF_TYPE_RAW || selector.fields))
		entry.code = selector.encodings[0].config[0];
	if (!entry.reason)
		TRY(try_event(survey, selector, &entry));
	array_push(&survey->catalog->entries, entry);
	return NULL;
}

static struct error *add_generic_events(struct survey *survey)
{
	struct generic_event event;

	for (size_t i = 0; generic_event_at(i, &event); i++) {
		struct listed_event entry = {event.name, event.alias, "cache", event.config,
					     .description = event.description};

		if (event.type != PERF_TYPE_HW_CACHE)
			entry.pmu = event.type == PERF_TYPE_SOFTWARE ? "software" : "hardware";
		TRY(add_entry(survey, entry, NULL));
	}
	return NULL;
}

static struct error *add_table(struct survey *survey, const struct core_table *table,
			       const struct pmu *pmu, const char *reason)
{
	struct core_event_position position = {0};

	if (!table)
		return NULL;
	for (const struct core_event *event; (event = core_table_next(table, &position));) {
		struct listed_event entry = {
			.name = event->name,
			.pmu = pmu && !survey->catalog->core ? pmu->name : table->name,
			.code = event->code,
			.description = event->description,
			.reason = reason,
		};

		TRY(add_entry(survey, entry, pmu));
	}
	return NULL;
}

static struct error *add_pmu(struct survey *survey, struct pmu *pmu)
{
	const struct string_list *events = pmu_events(&survey->pmus, pmu);
	/* Of a core that has no table of its own, only what it advertises is known. */
	bool is_listed = pmu_lists_truly(&survey->pmus, pmu);
	const struct core_table *table =
		is_listed && pmu->table && !pmu->table->id && pmu->table->common ? NULL
										 : pmu->table;

	TRY(add_table(survey, table, pmu, NULL));
	array_for_each(name, events) {
		const struct core_event *known =
			pmu->table && pmu->table->common ? architected_event_named(*name) : NULL;
		struct listed_event entry = {*name, .pmu = pmu->name,
					     .code = known ? known->code : 0,
					     .description = known ? known->description : NULL};

		if (!core_table_find(table, *name) && is_listed)
			TRY(add_entry(survey, entry, pmu));
	}
	return NULL;
}

/* Closing a tracepoint takes the kernel long, and all are alike, so only the first is tried. */
static struct error *add_tracepoints(struct survey *survey)
{
	struct event_catalog *catalog = survey->catalog;
	AUTO_ARRAY struct string_list names = {0};
	struct error *error = tracepoints_list(&catalog->arena, &names);
	size_t first = catalog->entries.count;

	if (error)
		catalog->tracepoints_refusal = keep(survey, error->message);
	error_free(error);
	array_for_each(name, &names) {
		struct listed_event entry = {*name, .pmu = "tracepoint"};
		struct tracepoint tracepoint;

		if (catalog->entries.count == first) {
			TRY(add_entry(survey, entry, NULL));
		} else if (is_wanted(survey, &entry) &&
			   tracepoint_find(*name, &survey->pmus.arena, &tracepoint)) {
			entry = catalog->entries.items[first];
			entry.name = *name;
			entry.code = tracepoint.id;
			array_push(&catalog->entries, entry);
		}
	}
	return NULL;
}

static void add_metrics(struct survey *survey, const struct pmu *pmu,
			const struct core_table *table)
{
	struct probe probe = {&survey->kernel, &survey->pmus, .cpus = &survey->cpus};
	const char *group;

	for (size_t i = 0; (group = metric_group_at(i, NULL)); i++) {
		AUTO_METRIC_SET struct metric_set set = {0};
		const char *core =
			pmu && survey->pmus.core_count > 1 ? keep(survey, pmu->name) : NULL;

		if (table)
			metrics_on_table(table, &(struct metric_request){.text = group}, &set);
		else if (!survey->refusal)
			metrics_on_pmu(&probe, pmu, &(struct metric_request){.text = group}, &set);
		array_for_each(metric, &set.metrics)
			if (is_wanted(survey, &(struct listed_event){metric->kind->name, group,
								     .pmu = "metrics"}))
				array_push(&survey->catalog->metrics,
					   (struct listed_metric){*metric, core});
	}
}

static struct error *add_machine(struct survey *survey)
{
	AUTO_ARRAY struct pmu_list cores = {0};

	pmus_cores(&survey->pmus, &cores);
	array_for_each(pmu, &cores)
		add_metrics(survey, *pmu, NULL);
	TRY(add_generic_events(survey));
	if (!survey->pmus.core_count)
		TRY(add_table(survey, pmus_table(&survey->pmus, NULL), NULL, NULL));
	array_for_each(pmu, &survey->pmus.all)
		TRY(add_pmu(survey, pmu));
	return *survey->pattern ? add_tracepoints(survey) : NULL;
}

static struct error *add_core(struct survey *survey, const char *name)
{
	const struct core_table *table;

	TRY(core_option_parse(name, &table));
	survey->catalog->core = table->title;
	add_metrics(survey, NULL, table);
	array_for_each(pmu, &survey->pmus.all)
		if (pmus_table(&survey->pmus, pmu) == table)
			return add_table(survey, table, pmu, NULL);
	return add_table(
		survey, table, NULL,
		pmus_table(&survey->pmus, NULL) == table ? NULL : "this machine has another core");
}

struct error *event_catalog_read(const char *core, const char *pattern,
				 struct event_catalog *catalog)
{
	struct survey survey = {catalog, .pmus.folder = PMU_FOLDER};
	struct error *error = kernel_probe(NO_CPU, &survey.kernel);

	if (error) {
		survey.refusal = keep(&survey, error->message);
		error_free(error);
	} else if (!survey.kernel.allows_kernel_mode) {
		AUTO_FREE char *remedy = kernel_permission_remedy(1);

		catalog->narrowed_remedy = keep(&survey, remedy);
	}
	survey.pattern = fold(&survey, pattern ? pattern : "");
	read_cpu_list("online", &survey.cpus);
	pmus_scan(&survey.pmus);
	catalog->cpu_name = keep(&survey, pmus_cpu(&survey.pmus)->name);
	error = core ? add_core(&survey, core) : add_machine(&survey);
	array_free(&survey.cpus);
	pmus_free(&survey.pmus);
	return error;
}

void event_catalog_free(struct event_catalog *catalog)
{
	array_free(&catalog->entries);
	array_free(&catalog->metrics);
	arena_free(&catalog->arena);
}
