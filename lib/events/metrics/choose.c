/* From the names that were asked for to the metrics that a core can give. */
#include <string.h>

#include "base/buffer.h"
#include "formula.h"
#include "kinds.h"

#define SEPARATORS ", \t\n"

static const struct group {
	const char *name, *description;
	unsigned uses;
} groups[] = {
	{"topdown", "What the core is waiting for", IN_SLOTS | IN_STALLS | IN_HINTS},
	{"cache", "Misses at each level of cache", IN_CACHE},
	{"tlb", "Misses in translating addresses", IN_TLB},
	{"branch", "Branches that were predicted wrongly", IN_BRANCH},
	{"mix", "The kinds of instruction", IN_MIX},
	{"ipc", "Instructions per cycle", IN_IPC},
	{"faults", "Page faults, against the work done", IN_FAULTS},
};

const char *metric_group_at(size_t index, const char **description)
{
	if (index >= COUNT_OF(groups))
		return NULL;
	if (description)
		*description = groups[index].description;
	return groups[index].name;
}

static const struct group *find_group(const char *name)
{
	/* perf's name for it. */
	if (names_match(name, "TopdownL1"))
		name = "topdown";
	for (size_t i = 0; i < COUNT_OF(groups); i++)
		if (names_match(groups[i].name, name))
			return &groups[i];
	return NULL;
}

const struct metric_kind *metric_kind_named(const char *name)
{
	if (names_match(name, "ipc"))
		name = "instructions-per-cycle";
	for (const struct metric_kind *kind = metric_kinds; kind->name; kind++)
		if (names_match(kind->name, name))
			return kind;
	return NULL;
}

static struct error *check_names(const struct string_list *names)
{
	AUTO_BUFFER struct buffer known = {0};

	for (size_t i = 0; i < COUNT_OF(groups); i++)
		buffer_printf(&known, "%s%s", i ? ", " : "", groups[i].name);
	if (!names->count)
		return error_new("name a group of metrics: %s", buffer_text(&known));
	array_for_each(name, names)
		if (!find_group(*name) && !metric_kind_named(*name))
			return error_new("'%s' is no metric or group; the groups are %s, and "
					 "`armprof list metrics` shows what is in each",
					 *name, buffer_text(&known));
	return NULL;
}

struct error *metric_request_check(const char *text)
{
	AUTO_ARRAY struct string_list names = {0};
	struct arena arena = {0};

	parse_words(text, SEPARATORS, &arena, &names);

	struct error *error = check_names(&names);

	arena_free(&arena);
	return error;
}

static void add_metric(struct metric_set *set, struct metric metric, const char *group)
{
	metric.group = group;
	array_for_each(known, &set->metrics)
		if (known->kind == metric.kind)
			return;
	array_push(&set->metrics, metric);
}

static PRINTF_LIKE(2) void add_note(struct metric_set *set, const char *format, ...)
{
	AUTO_FREE char *note = FORMAT_ARGUMENTS(format);

	array_push(&set->notes, arena_printf(&set->arena, "%s", note));
}

/* Adds nothing unless the supply has the events of more than an extra. */
static bool add_use(const struct metric_request *request, const struct event_supply *supply,
		    unsigned use, const char *group, struct metric_set *set)
{
	AUTO_ARRAY ARRAY(struct metric) found = {0};
	bool has_substance = false;

	for (const struct metric_kind *kind = metric_kinds; kind->name; kind++) {
		struct metric metric;

		if (!(kind->uses & use) || (request->for_samples && kind->uses & USED_IN_COUNTS) ||
		    !metric_bind(kind, supply, NULL, &metric))
			continue;
		array_push(&found, metric);
		has_substance |= !(kind->uses & USED_AS_EXTRA) || use & (IN_IPC | IN_HINTS);
	}
	array_for_each(metric, &found)
		if (has_substance)
			add_metric(set, *metric, group);
	return has_substance;
}

static bool add_topdown(const struct metric_request *request, const struct event_supply *supply,
			const char *group, struct metric_set *set)
{
	const struct core_table *table = supply->core.table;
	const char *correction = slot_correction_event(&supply->core);
	/* Where the core has the events, a hypervisor hides them or they were not counted. */
	bool has_slots = table && table->slots.count;
	bool has_stalls =
		has_slots || (table && table->id && core_table_find(table, "stall_frontend"));

	if (add_use(request, supply, IN_SLOTS, group, set)) {
		if (correction && !formula_is_supplied(correction, supply))
			add_note(set,
				 "Without %s, the stalls that follow a wrong guess are not "
				 "moved to bad speculation.",
				 correction);
		if (!correction)
			add_note(set,
				 "The shares are approximate: stalls that follow a wrong guess "
				 "are not moved to bad speculation.");
		return true;
	}
	if (!supply->core.slots && formula_is_supplied("stall_slot_frontend", supply))
		add_note(set, "The slot events need the core's number of slots, which is unknown; "
			      "for saved counts, name the core with --core.");
	else if (has_slots)
		add_note(set, "%s has slot events, but they are missing here.", table->title);
	if (add_use(request, supply, IN_STALLS, group, set))
		return true;
	if (!add_use(request, supply, IN_HINTS, group, set))
		return false;
	add_note(set, "%s %s, so these figures only suggest what it is waiting for.",
		 table && table->id ? table->title : "This core",
		 has_stalls ? "gives no stall events here" : "has no stall events");
	return true;
}

static bool add_named(const struct metric_request *request, const struct event_supply *supply,
		      const char *name, struct metric_set *set)
{
	const struct group *group = find_group(name);
	const struct metric_kind *kind = metric_kind_named(name);
	struct metric metric;

	if (group && group->uses & IN_SLOTS)
		return add_topdown(request, supply, group->name, set);
	if (group)
		return add_use(request, supply, group->uses, group->name, set);
	if (!kind || !metric_bind(kind, supply, NULL, &metric))
		return false;
	add_metric(set, metric, NULL);
	return true;
}

void metrics_choose(const struct metric_request *request, const struct event_supply *supply,
		    struct metric_set *set)
{
	AUTO_ARRAY struct string_list names = {0};
	struct arena arena = {0};

	if (!set->names.count)
		parse_words(request->text ?: "", SEPARATORS, &set->arena, &set->names);
	parse_words(request->text ?: "", SEPARATORS, &arena, &names);
	for (size_t i = 0; i < names.count; i++)
		if (add_named(request, supply, names.items[i], set))
			set->names.items[i] = NULL;
	arena_free(&arena);
}

const char *metric_set_missing(struct metric_set *set)
{
	const char *missing = NULL;

	array_for_each(name, &set->names)
		if (*name)
			missing = missing ? arena_printf(&set->arena, "%s, %s", missing, *name)
					  : *name;
	return missing;
}

bool metric_sets_are_alike(const struct metric_set *a, const struct metric_set *b)
{
	for (size_t i = 0; i < MIN(a->metrics.count, b->metrics.count); i++)
		if (strcmp(a->metrics.items[i].formula, b->metrics.items[i].formula) != 0)
			return false;
	return a->metrics.count == b->metrics.count;
}

void metric_set_free(struct metric_set *set)
{
	array_free(&set->metrics);
	array_free(&set->notes);
	array_free(&set->names);
	arena_free(&set->arena);
}

bool metric_beside(const char *event, const struct event_supply *supply, struct metric *metric)
{
	for (const struct metric_kind *kind = metric_kinds; event && kind->name; kind++)
		if (kind->uses & USED_BESIDE && metric_bind(kind, supply, event, metric))
			return true;
	return false;
}
