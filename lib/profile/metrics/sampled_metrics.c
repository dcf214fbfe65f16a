/* Finds the formulas that a profile has the events for, on each kind of core. */
#include "profile/sampled_metrics.h"

#include <string.h>

#include "base/text.h"
#include "events/event_name.h"
#include "model/generic_events.h"

static const struct core_type *find_cpu(const struct run *run, uint32_t cpu)
{
	/* They are in order, and usually all there. */
	if (cpu < run->cpu_count && run->cpus[cpu].cpu == cpu)
		return &run->cpus[cpu];
	for (uint32_t i = 0; i < run->cpu_count; i++)
		if (run->cpus[i].cpu == cpu)
			return &run->cpus[i];
	return NULL;
}

static struct sampled_core *core_for(struct sampled_metrics *metrics, const struct tally *tally,
				     const struct core_table *named)
{
	const struct profile *profile = metrics->profile;
	const struct core_type *cpu =
		find_cpu(&profile->recording->runs.items[tally->run], tally->cpu);
	const char *type = tally_core_type(profile, tally);
	const struct core_table *table = named;

	if (!table && cpu && cpu->midr)
		table = core_table_for_cpu(cpu->midr, 8);
	if (!table && type)
		table = core_table_for_pmu(type);
	array_for_each(core, &metrics->cores)
		if ((*core)->type == type && (*core)->kind.table == table)
			return *core;

	struct sampled_core *core = NEW(struct sampled_core);

	core->type = type;
	core->kind = (struct metric_core){table, cpu && cpu->slots && !named ? cpu->slots
						 : table		     ? table->slots.count
									     : 0};
	core->whole = must_calloc(profile->totals.count, sizeof(*core->whole));
	array_push(&metrics->cores, core);
	return core;
}

static void find_cores(struct sampled_metrics *metrics, const struct core_table *named)
{
	struct map known = {0};

	array_for_each(tally, &metrics->profile->tallies) {
		uint64_t key = key_pair(tally->run, tally->cpu);
		struct sampled_core *core =
			map_get_pointer(&known, key) ?: core_for(metrics, tally, named);

		map_set_pointer(&known, key, core);
		core->whole[tally->event].samples += tally->samples;
		core->whole[tally->event].weight += tally->weight;
	}
	map_free(&known, NULL);
}

static const char *canonical_on(struct sampled_metrics *metrics, const struct sampled_core *core,
				const struct event *event, struct event_name name)
{
	const struct core_table *table = core->kind.table;
	const char *canonical = event_name_canonical(name, table, &metrics->strings);
	struct generic_event generic;

	if (core->type && name.pmu && !text_starts_with(core->type, name.pmu))
		return NULL;
	if (!canonical && generic_event_of(event->type, event->config, &generic))
		return string_pool_add(&metrics->strings, generic.name);
	/* It was sampled on the other kinds of core. */
	if (canonical && core->type && table && table->id &&
	    !generic_event_find(canonical, &generic) && !core_table_find(table, canonical))
		return NULL;
	return canonical;
}

static bool core_has(void *context, const char *event)
{
	const struct sampled_core *core = context;

	array_for_each(canonical, &core->canonical)
		if (!text_compare(*canonical, event))
			return true;
	return false;
}

static void choose_for(struct sampled_metrics *metrics, struct sampled_core *core, const char *text)
{
	const struct profile *profile = metrics->profile;
	enum event_scope scope =
		profile->recording->events.items[profile_first_event(profile)].scope;

	for (size_t i = 0; i < profile->totals.count; i++) {
		const struct event *event = &profile->recording->events.items[i];
		struct event_name name = event_name_split(event->name, &metrics->strings);
		bool is_usable = profile->totals.items[i].selected && event->scope == scope;

		array_push(&core->canonical,
			   is_usable ? canonical_on(metrics, core, event, name) : NULL);
		array_push(&core->is_tied, core->type && name.pmu && !strcmp(core->type, name.pmu));
	}
	metrics_choose(&(struct metric_request){.text = text},
		       &(struct event_supply){core->kind, core_has, core}, &core->set);
}

static void destroy_core(struct sampled_core *core)
{
	metric_set_free(&core->set);
	array_free(&core->canonical);
	array_free(&core->is_tied);
	free(core->whole);
	free(core);
}

static bool has_tied_event(const struct sampled_core *core)
{
	array_for_each(is_tied, &core->is_tied)
		if (*is_tied)
			return true;
	return false;
}

/* Where all kinds have the same formulas on the same events, a row may mix them. */
static void pool_cores(struct sampled_metrics *metrics)
{
	struct sampled_core *first = metrics->cores.items[0];

	array_for_each(core, &metrics->cores)
		if (*core != first &&
		    (!metric_sets_are_alike(&first->set, &(*core)->set) || has_tied_event(*core)))
			return;
	for (; metrics->cores.count > 1; metrics->cores.count--) {
		struct sampled_core *last = *array_last(&metrics->cores);

		for (size_t i = 0; i < metrics->profile->totals.count; i++) {
			first->whole[i].samples += last->whole[i].samples;
			first->whole[i].weight += last->whole[i].weight;
		}
		destroy_core(last);
		first->type = NULL;
	}
}

static void add_note(struct sampled_metrics *metrics, const char *text)
{
	const char *note = string_pool_add(&metrics->strings, text);

	array_for_each(known, &metrics->notes)
		if (*known == note)
			return;
	array_push(&metrics->notes, note);
}

static void add_columns(struct sampled_metrics *metrics, struct sampled_core *core)
{
	const char *missing = metric_set_missing(&core->set);

	array_for_each(metric, &core->set.metrics) {
		bool is_known = false;

		array_for_each(kind, &metrics->columns)
			is_known |= *kind == metric->kind;
		if (!is_known)
			array_push(&metrics->columns, metric->kind);
	}
	array_for_each(note, &core->set.notes)
		add_note(metrics, *note);
	if (missing)
		add_note(metrics,
			 arena_printf(&core->set.arena, "The events for %s were not sampled%s%s.",
				      missing, core->type ? " on " : "", core->type ?: ""));
}

/* NULL for none. */
static const char *chosen_text(const struct recording *recording,
			       const struct metric_choice *choice)
{
	const char *text = choice->text;

	array_for_each(event, &recording->events)
		text = text ?: event->metrics;
	return text && !names_match(text, "none") ? text : NULL;
}

bool sampled_metrics_are_wanted(const struct recording *recording,
				const struct metric_choice *choice)
{
	return chosen_text(recording, choice);
}

static bool has_all_events(const struct profile *view)
{
	array_for_each(totals, &view->totals)
		if (!totals->selected)
			return false;
	return true;
}

static bool can_tell_cores_apart(const struct sampled_metrics *metrics)
{
	array_for_each(core, &metrics->cores)
		for (struct sampled_core **other = metrics->cores.items; other < core; other++)
			if ((*other)->type == (*core)->type || !(*other)->type || !(*core)->type)
				return false;
	return true;
}

struct error *sampled_metrics_create(const struct profile *view, const struct metric_choice *choice,
				     struct sampled_metrics **metrics)
{
	const char *text = chosen_text(view->recording, choice);

	*metrics = NULL;
	/* --event asks for those events as they are. */
	if (!text || !view->tallies.count || (!choice->text && !has_all_events(view)))
		return NULL;

	AUTO(sampled_metrics) *created = NEW(struct sampled_metrics);

	created->profile = view;
	find_cores(created, choice->core);
	array_for_each(core, &created->cores)
		choose_for(created, *core, text);
	pool_cores(created);
	if (!can_tell_cores_apart(created))
		return choice->text ? error_new("these recordings are from cores with different "
						"formulas; read one at a time")
				    : NULL;
	array_for_each(core, &created->cores)
		add_columns(created, *core);
	if (created->columns.count)
		*metrics = TAKE(created);
	else if (choice->text)
		return error_new(
			"the events for -M %s were not sampled; use `armprof record -M %s`%s", text,
			text,
			created->cores.items[0]->kind.table
				? ""
				: ", or for an ARM core's perf.data name the core with --core");
	return NULL;
}

void sampled_metrics_destroy(struct sampled_metrics *metrics)
{
	array_for_each(core, &metrics->cores)
		destroy_core(*core);
	array_free(&metrics->cores);
	array_free(&metrics->columns);
	array_free(&metrics->notes);
	string_pool_free(&metrics->strings);
	free(metrics);
}
