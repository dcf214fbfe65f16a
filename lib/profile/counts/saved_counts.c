#include "profile/saved_counts.h"

#include <math.h>
#include <string.h>

#include "events/event_name.h"

static struct event_name take_apart(const struct stat_count *count, struct string_pool *strings)
{
	struct event_name name = event_name_split(count->name, strings);

	name.pmu = string_pool_add(strings, count->pmu) ?: name.pmu;
	name.event = count->canonical ?: name.event;
	return name;
}

static struct counted_core *find_core(struct counts *counts, const char *pmu)
{
	array_for_each(core, &counts->cores)
		if (core->pmu == pmu)
			return core;
	return NULL;
}

static void add_core(struct counts *counts, const char *pmu, const struct core_table *table,
		     unsigned slots)
{
	pmu = string_pool_add(&counts->strings, pmu);
	if (!find_core(counts, pmu))
		array_push(&counts->cores,
			   (struct counted_core){pmu,
						 {table, slots
								 ?: table ? table->slots.count
									  : 0}});
}

static struct error *find_cores(const struct stat_file *file, const struct core_table *named,
				struct counts *counts)
{
	array_for_each(core, &file->cores)
		add_core(counts, core->pmu, core->name ? core_table_named(core->name) : NULL,
			 core->slots);
	array_for_each(count, &file->counts) {
		const char *pmu = take_apart(count, &counts->strings).pmu;

		if (!file->cores.count && pmu_name_is_of_core(pmu))
			add_core(counts, pmu, core_table_for_pmu(pmu), 0);
	}
	if (!named)
		return NULL;
	if (counts->cores.count > 1)
		return error_new("--core names one core, but these counts are of %s and %s; keep "
				 "the lines of one of them",
				 counts->cores.items[0].pmu, counts->cores.items[1].pmu);
	counts->cores.count = 0;
	add_core(counts, NULL, named, 0);
	return NULL;
}

static enum event_scope scope_of(const char *scope, const char *modifiers)
{
	bool is_letters = !modifiers[strspn(modifiers, ":ukhpPGHSIDW")];
	bool user = scope ? !strcmp(scope, "user") : is_letters && strchr(modifiers, 'u');
	bool kernel = scope ? !strcmp(scope, "kernel") : is_letters && strchr(modifiers, 'k');

	return user == kernel ? SCOPE_ALL : user ? SCOPE_USER : SCOPE_KERNEL;
}

static struct count make_row(const struct stat_file *file, const struct stat_count *saved,
			     struct counts *counts)
{
	struct string_pool *strings = &counts->strings;
	struct event_name spelling = take_apart(saved, strings);
	const struct counted_core *core =
		counts->cores.count == 1 ? counts->cores.items : find_core(counts, spelling.pmu);
	bool is_ns = !strcmp(saved->unit, "ns");
	struct count row = {
		.name = string_pool_add(strings, saved->name),
		.scope = scope_of(file->is_from_perf ? NULL : saved->scope, spelling.modifiers),
		.counts_ns = is_ns,
		.unit = is_ns || !strcmp(saved->unit, "count")
				? NULL
				: string_pool_add(strings, saved->unit),
		.status = saved->is_counted ? COUNT_OK : COUNT_NOT_SUPPORTED,
		.cpu = NO_CPU,
		.group = saved->group,
		.pmu = counts->cores.count > 1 && core ? core->pmu : NULL,
		.value = (uint64_t)fmin(round(saved->mean), 0x1p63),
		.enabled_ns = saved->enabled_ns,
		.running_ns = saved->running_ns,
		.mean = saved->mean,
		.runs = saved->is_counted,
	};

	row.canonical = event_name_canonical(spelling, core ? core->kind.table : NULL, strings);
	for (enum count_status status = COUNT_SCALED; status <= COUNT_NOT_PERMITTED; status++)
		if (!strcmp(saved->status, count_status_name(status)) &&
		    saved->is_counted == (status == COUNT_SCALED))
			row.status = status;
	return row;
}

struct error *count_series_from_file(const struct stat_file *file, const struct core_table *core,
				     struct count_series *series)
{
	struct counts *counts = &series->counts;

	*series = (struct count_series){.runs = 1, .elapsed_ns = file->elapsed_ns};
	TRY(find_cores(file, core, counts));
	array_for_each(saved, &file->counts) {
		array_push(&counts->rows, make_row(file, saved, counts));
		array_for_each(part, &file->parts) {
			if (&file->counts.items[part->whole] != saved)
				continue;

			struct count row = make_row(file, &part->count, counts);

			row.core_type = string_pool_add(&counts->strings, part->count.pmu);
			array_push(&counts->rows, row);
		}
	}
	return NULL;
}
