#include "events/selector.h"

#include <linux/perf_event.h>
#include <string.h>

#include "base/file.h"
#include "model/generic_events.h"

/* The core PMUs that an event goes on. A machine that describes none has one, which is NULL. */
struct cores {
	struct pmu *pmus[MAX_CORE_TYPES];
	size_t count;
};

static struct cores all_cores(struct pmus *pmus)
{
	struct cores cores = {.count = 1};

	pmus_scan(pmus);
	for (size_t i = 0; i < MIN(pmus->core_count, MAX_CORE_TYPES); i++) {
		cores.pmus[i] = &pmus->all.items[i];
		cores.count = i + 1;
	}
	return cores;
}

static struct encoding *add_encoding(struct selector *selector, const struct pmu *pmu,
				     uint32_t type, uint64_t config)
{
	struct encoding *encoding = &selector->encodings[selector->encoding_count++];

	*encoding = (struct encoding){pmu, type, {config}, selector->precise};
	return encoding;
}

static bool resolve_generic(struct selector *selector, struct pmus *pmus, const struct cores *cores,
			    const char *name)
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
		const struct pmu *pmu = cores->pmus[i];
		/* Where there are several, the upper half of the number says which PMU is meant. */
		uint64_t pmu_type = pmu && pmus->core_count > 1 ? pmu->type : 0;

		add_encoding(selector, pmu, event.type, pmu_type << 32 | event.config);
	}
	return true;
}

static void name_by_code(struct selector *selector, struct pmus *pmus)
{
	const struct encoding *encoding = &selector->encodings[0];
	const struct core_table *table = pmus_table(pmus, encoding->pmu);
	const struct core_event *event;

	for (size_t i = 0; table && (event = core_table_event(table, i)); i++)
		if (event->code == encoding->config[0])
			selector->canonical = event->name;
}

static bool resolve_raw(struct selector *selector, struct pmus *pmus, const struct cores *cores,
			const char *name)
{
	if (*name != 'r' && *name != 'R')
		return false;

	const char *digits = name + (strncasecmp(name + 1, "0x", 2) ? 1 : 3);
	size_t length = strspn(digits, "0123456789abcdefABCDEF");

	if (!length || length > 16 || digits[length])
		return false;
	for (size_t i = 0; i < cores->count; i++)
		add_encoding(selector, cores->pmus[i],
			     pmus->core_count > 1 ? cores->pmus[i]->type : PERF_TYPE_RAW,
			     strtoull(digits, NULL, 16));
	name_by_code(selector, pmus);
	return true;
}

/* Adds the encoding if the PMU has the event, by its own list or by its core's table. */
static struct error *resolve_on_pmu(struct selector *selector, struct pmus *pmus, struct pmu *pmu,
				    const char *name)
{
	const struct core_table *table = pmus_table(pmus, pmu);
	const struct core_event *known = core_table_find(table, name);
	const char *listed = pmu ? pmu_find_event(pmus, pmu, name) : NULL;
	bool is_renumbered = known && table->base && known != core_table_find(table->base, name);

	if (listed && !is_renumbered) {
		selector->canonical = listed;
		return pmu_encode_event(pmu, listed,
					add_encoding(selector, pmu, pmu->type, 0)->config);
	}
	if (!known)
		return NULL;
	selector->canonical = known->name;
	if (is_renumbered || !pmu || !pmu->events.count)
		add_encoding(selector, pmu, pmu ? pmu->type : PERF_TYPE_RAW, known->code);
	else
		selector->reason = arena_printf(&pmus->arena,
						"%s does not implement this event; "
						"`armprof list` shows those that it does",
						pmu->name);
	return NULL;
}

static bool resolve_tracepoint(struct selector *selector, const char *name)
{
	static const char *const folders[] = {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"};
	const char *colon = strchr(name, ':');

	for (size_t i = 0; colon && i < COUNT_OF(folders); i++) {
		AUTO_FREE char *path = must_asprintf("%s/events/%.*s/%s/id", folders[i],
						     (int)(colon - name), name, colon + 1);
		AUTO_FREE char *id = file_read_text(path);

		if (id) {
			add_encoding(selector, NULL, PERF_TYPE_TRACEPOINT, strtoull(id, NULL, 10));
			return true;
		}
	}
	return false;
}

static bool is_resolved(const struct selector *selector)
{
	return selector->encoding_count || selector->reason;
}

static struct error *resolve_on_cores(struct selector *selector, struct pmus *pmus,
				      const struct cores *cores, const char *name)
{
	if (resolve_generic(selector, pmus, cores, name) ||
	    resolve_raw(selector, pmus, cores, name))
		return NULL;
	for (size_t i = 0; i < cores->count; i++)
		TRY(resolve_on_pmu(selector, pmus, cores->pmus[i], name));
	return NULL;
}

static struct error *resolve_name(struct selector *selector, struct pmus *pmus)
{
	struct cores cores = all_cores(pmus);

	TRY(resolve_on_cores(selector, pmus, &cores, selector->head));
	array_for_each(pmu, &pmus->all)
		if (!pmu->is_core && !is_resolved(selector))
			TRY(resolve_on_pmu(selector, pmus, pmu, selector->head));
	if (!is_resolved(selector))
		resolve_tracepoint(selector, selector->head);
	return NULL;
}

/* The first term may name an event, and is then used up. */
static struct error *resolve_pmu(struct selector *selector, struct pmus *pmus, struct pmu *pmu)
{
	struct cores cores = {{pmu}, 1};
	const struct term *first = selector->terms;

	if (!selector->term_count)
		return error_new("%s is a PMU; name one of its events, as in %s/event=0x11/",
				 pmu->name, pmu->name);
	if (!first->value)
		TRY(pmu->is_core ? resolve_on_cores(selector, pmus, &cores, first->key)
				 : resolve_on_pmu(selector, pmus, pmu, first->key));
	if (is_resolved(selector)) {
		selector->terms++;
		selector->term_count--;
	} else {
		add_encoding(selector, pmu, pmu->type, 0);
	}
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

struct error *selector_resolve(struct selector *selector, struct pmus *pmus)
{
	struct pmu *pmu = pmus_find(pmus, selector->head);

	TRY(error_wrap(pmu ? resolve_pmu(selector, pmus, pmu) : resolve_name(selector, pmus),
		       "event '%s'", selector->name));
	if (!is_resolved(selector))
		return unknown_event_error(pmus, selector->head);
	if (!selector->encoding_count) {
		selector->status = COUNT_NOT_SUPPORTED;
		return NULL;
	}
	for (size_t i = 0; i < selector->encoding_count; i++)
		TRY(error_wrap(apply_terms(selector, &selector->encodings[i]), "event '%s'",
			       selector->name));
	if (pmu && !selector->canonical)
		name_by_code(selector, pmus);
	selector->reason = NULL;
	return NULL;
}
