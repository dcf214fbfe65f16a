#include "events/selector.h"

#include <linux/perf_event.h>
#include <math.h>
#include <string.h>

#include "events/tracefs.h"
#include "model/generic_events.h"

/* Of the events that a core advertises: those that every kernel with a list knows, and all. */
#define LAST_EVENT_ALWAYS_LISTED 0x30
#define LAST_EVENT_LISTED 0x3f

static struct encoding *make_encodings(struct pmus *pmus)
{
	return arena_alloc(&pmus->arena, (pmus->all.count + 1) * sizeof(struct encoding));
}

static struct encoding *add_encoding(struct selector *selector, const struct pmu *pmu,
				     uint32_t type, uint64_t config)
{
	struct encoding *encoding = &selector->encodings[selector->encoding_count++];

	*encoding = (struct encoding){pmu, type, {config}, .precise = selector->precise};
	return encoding;
}

static bool resolve_generic(struct selector *selector, struct pmus *pmus,
			    const struct pmu_list *cores, const char *name)
{
	struct generic_event event;

	if (!generic_event_find(name, &event))
		return false;
	selector->canonical = arena_printf(&pmus->arena, "%s", event.name);
	if (event.type == PERF_TYPE_SOFTWARE) {
		add_encoding(selector, NULL, event.type, event.config);
		return true;
	}
	for (size_t i = 0; i < cores->count; i++) {
		const struct pmu *pmu = cores->items[i];
		/* Where there are several, the upper half of the number says which PMU is meant. */
		uint64_t pmu_type = pmu && pmus->core_count > 1 ? pmu->type : 0;

		add_encoding(selector, pmu, event.type, pmu_type << 32 | event.config);
	}
	return true;
}

static void name_by_code(struct selector *selector, struct pmus *pmus)
{
	const struct encoding *encoding = &selector->encodings[0];
	const struct core_event *event =
		core_table_find_code(pmus_table(pmus, encoding->pmu), encoding->config[0]);

	if (event)
		selector->canonical = event->name;
}

static bool resolve_raw(struct selector *selector, struct pmus *pmus, const struct pmu_list *cores,
			const char *name)
{
	if (*name != 'r' && *name != 'R')
		return false;

	const char *digits = name + (strncasecmp(name + 1, "0x", 2) ? 1 : 3);
	size_t length = strspn(digits, "0123456789abcdefABCDEF");

	if (!length || length > 16 || digits[length])
		return false;
	for (size_t i = 0; i < cores->count; i++)
		add_encoding(selector, cores->items[i],
			     pmus->core_count > 1 ? cores->items[i]->type : PERF_TYPE_RAW,
			     strtoull(digits, NULL, 16));
	name_by_code(selector, pmus);
	return true;
}

/* Whether an event of the table is missing from the PMU's list because the core withholds it. */
static bool is_withheld(struct pmus *pmus, struct pmu *pmu, const struct core_event *event)
{
	if (!pmu_lists_truly(pmus, pmu))
		return false;
	if (!pmu->table->id || event->code <= LAST_EVENT_ALWAYS_LISTED)
		return true;

	/* That file came with Linux 5.10, which knows the later events. */
	AUTO_FREE char *slots = pmu_read(pmu, "caps/slots");

	return slots && event->code <= LAST_EVENT_LISTED;
}

static void read_unit(struct selector *selector, struct pmus *pmus, const struct pmu *pmu,
		      const char *event)
{
	AUTO_FREE char *scale = pmu_read(pmu, "events/%s.scale", event);
	AUTO_FREE char *unit = pmu_read(pmu, "events/%s.unit", event);
	double factor = scale ? strtod(scale, NULL) : 1;

	if ((!scale && !unit) || !(factor > 0) || !isfinite(factor))
		return;
	selector->scale = factor;
	selector->unit = arena_printf(&pmus->arena, "%s", unit && *unit ? unit : "count");
}

static void resolve_by_table(struct selector *selector, struct pmus *pmus, struct pmu *pmu,
			     const struct core_event *event)
{
	uint64_t config[CONFIG_WORDS] = {event->code};
	/* A driver that is older than its core would cut the number short. */
	struct error *error =
		pmu ? pmu_encode_term(pmu, "event", arena_printf(&pmus->arena, "%u", event->code),
				      config)
		    : NULL;

	selector->canonical = event->name;
	if (error)
		selector->reason = arena_printf(
			&pmus->arena,
			"%s cannot take an event number this large; use a newer kernel", pmu->name);
	else if (pmu && is_withheld(pmus, pmu, event))
		selector->reason = arena_printf(&pmus->arena,
						"%s does not implement this event; "
						"`armprof list` shows those that it does",
						pmu->name);
	else
		add_encoding(selector, pmu, pmu ? pmu->type : PERF_TYPE_RAW, config[0]);
	error_free(error);
}

/* Adds the encoding if the PMU has the event, by its own list or by its core's table. */
static struct error *resolve_on_pmu(struct selector *selector, struct pmus *pmus, struct pmu *pmu,
				    const char *name)
{
	const struct core_table *table = pmus_table(pmus, pmu);
	const struct core_event *known = core_table_find(table, name);
	const char *listed = pmu_lists_truly(pmus, pmu) ? pmu_find_event(pmus, pmu, name) : NULL;

	if (!listed && known)
		resolve_by_table(selector, pmus, pmu, known);
	else if (!listed && table && table->common && architected_event_named(name))
		selector->reason = arena_printf(
			&pmus->arena, "%s %s this event; `armprof list` shows those that it has",
			table->id ? table->title : "this core",
			table->id ? "does not have" : "does not advertise");
	if (!listed)
		return NULL;
	selector->canonical = listed;
	read_unit(selector, pmus, pmu, listed);
	return pmu_encode_event(pmu, listed, add_encoding(selector, pmu, pmu->type, 0)->config);
}

static void resolve_tracepoint(struct selector *selector, struct pmus *pmus)
{
	struct tracepoint found;

	if (!tracepoint_find(selector->head, &pmus->arena, &found))
		return;
	selector->canonical = found.name;
	selector->fields = found.format;
	add_encoding(selector, NULL, PERF_TYPE_TRACEPOINT, found.id);
}

static bool is_resolved(const struct selector *selector)
{
	return selector->encoding_count || selector->reason;
}

static struct error *resolve_on_cores(struct selector *selector, struct pmus *pmus,
				      const struct pmu_list *cores, const char *name)
{
	if (resolve_generic(selector, pmus, cores, name) ||
	    resolve_raw(selector, pmus, cores, name))
		return NULL;
	for (size_t i = 0; i < cores->count; i++)
		TRY(resolve_on_pmu(selector, pmus, cores->items[i], name));
	return NULL;
}

/* The instances of a unit share its work, so the event is their sum. */
static struct error *resolve_beyond_cores(struct selector *selector, struct pmus *pmus)
{
	array_for_each(pmu, &pmus->all)
		if (!pmu->is_core)
			TRY(resolve_on_pmu(selector, pmus, pmu, selector->head));
	for (size_t i = 1; i < selector->encoding_count; i++) {
		const struct pmu *first = selector->encodings[0].pmu;
		const struct pmu *other = selector->encodings[i].pmu;

		if (!pmus_are_siblings(first, other))
			return error_new("both %s and %s have it; say which, as in %s/%s/",
					 first->stem, other->stem, first->stem, selector->head);
	}
	return NULL;
}

static struct error *resolve_name(struct selector *selector, struct pmus *pmus)
{
	AUTO_ARRAY struct pmu_list cores = {0};

	pmus_cores(pmus, &cores);
	TRY(resolve_on_cores(selector, pmus, &cores, selector->head));
	if (!is_resolved(selector))
		TRY(resolve_beyond_cores(selector, pmus));
	if (!is_resolved(selector))
		resolve_tracepoint(selector, pmus);
	return NULL;
}

/* The first term may name an event, and is then used up. */
static struct error *resolve_pmus(struct selector *selector, struct pmus *pmus,
				  const struct pmu_list *named)
{
	const struct term *first = selector->terms;
	bool is_core = named->items[0]->is_core;

	if (!selector->term_count)
		return error_new("%s is a PMU; name one of its events, as in %s/event=0x11/",
				 selector->head, selector->head);
	if (!first->value && is_core)
		TRY(resolve_on_cores(selector, pmus, named, first->key));
	for (size_t i = 0; !first->value && !is_core && i < named->count; i++)
		TRY(resolve_on_pmu(selector, pmus, named->items[i], first->key));
	if (is_resolved(selector)) {
		selector->terms++;
		selector->term_count--;
		return NULL;
	}
	array_for_each(pmu, named)
		add_encoding(selector, *pmu, (*pmu)->type, 0);
	return NULL;
}

static struct error *apply_terms(struct selector *selector, struct encoding *encoding)
{
	bool is_generic = encoding->type < PERF_TYPE_RAW && selector->canonical;

	for (size_t i = 0; i < selector->term_count; i++) {
		const struct term *term = &selector->terms[i];

		if (!encoding->pmu || is_generic)
			return error_new("it has no term '%s'; its terms are period and freq",
					 term->key);
		TRY(pmu_encode_term(encoding->pmu, term->key, term->value, encoding->config));
	}
	return NULL;
}

/* What follows a colon is a tracepoint's name, unless an event's stands before it. */
static struct error *explain_unknown(struct pmus *pmus, const char *name)
{
	const char *colon = strchr(name, ':');
	struct selector before = {.head = arena_string(&pmus->arena, name, strcspn(name, ":")),
				  .encodings = make_encodings(pmus)};

	if (colon)
		error_free(resolve_name(&before, pmus));
	if (is_resolved(&before))
		return error_new("event '%s': '%s' is no modifier; " MODIFIER_ADVICE, name, colon);
	return unknown_event_error(pmus, name);
}

struct error *selector_resolve(struct selector *selector, struct pmus *pmus)
{
	AUTO_ARRAY struct pmu_list named = {0};

	pmus_find(pmus, selector->head, &named);
	selector->names_pmu = named.count;
	selector->encodings = make_encodings(pmus);
	TRY(error_wrap(named.count ? resolve_pmus(selector, pmus, &named)
				   : resolve_name(selector, pmus),
		       "event '%s'", selector->name));
	if (!is_resolved(selector))
		return explain_unknown(pmus, selector->head);
	if (!selector->encoding_count) {
		selector->status = COUNT_NOT_SUPPORTED;
		return NULL;
	}
	for (size_t i = 0; i < selector->encoding_count; i++)
		TRY(error_wrap(apply_terms(selector, &selector->encodings[i]), "event '%s'",
			       selector->name));
	if (named.count && !selector->canonical)
		name_by_code(selector, pmus);
	selector->reason = NULL;
	return NULL;
}
