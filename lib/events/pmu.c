#include "events/pmu.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/procfs.h"
#include "base/text.h"
#include "model/recording.h"

#define MOST_SLOTS 64

char *pmu_read(const struct pmu *pmu, const char *format, ...)
{
	AUTO_FREE char *name = FORMAT_ARGUMENTS(format);
	AUTO_FREE char *path = must_asprintf("%s/%s", pmu->folder, name);

	return file_read_text(path);
}

static bool read_cpus(struct pmu *pmu, const char *file)
{
	AUTO_FREE char *text = pmu_read(pmu, "%s", file);

	if (text)
		error_free(parse_id_list(text, LIMIT_CPUS - 1, &pmu->cpus));
	/* A core type whose CPUs are all offline must not pass for one that has every CPU. */
	if (text && !pmu->cpus.count)
		array_push(&pmu->cpus, LIMIT_CPUS);
	return text != NULL;
}

static const char *stem_of(const char *name, struct arena *arena)
{
	const char *end = strrchr(name, '_');
	/* Some are numbered by their address. */
	bool is_numbered =
		end && strpbrk(end, "0123456789") && !end[1 + strspn(end + 1, "0123456789abcdef")];

	return is_numbered ? arena_string(arena, name, (size_t)(end - name)) : name;
}

static struct pmu *part_for_table(struct pmus *pmus, size_t first, const struct pmu *whole,
				  const struct core_table *table)
{
	for (size_t i = first; i < pmus->all.count; i++)
		if (pmus->all.items[i].table == table)
			return &pmus->all.items[i];
	array_push(&pmus->all, *whole);

	struct pmu *part = array_last(&pmus->all);

	part->name = arena_printf(&pmus->arena, "%s_%s", whole->name, table->name);
	part->table = table;
	part->cpus = (struct id_list){0};
	return part;
}

/* Many device trees describe one PMU for big and little cores, whose events differ. */
static void add_core_pmu(struct pmus *pmus, struct pmu pmu)
{
	const struct cpu_info *info = pmus_cpu(pmus);
	size_t first = pmus->all.count;

	pmu.table = core_table_for_pmu(pmu.name);
	for (uint32_t cpu = 0; cpu < info->midr_count; cpu++) {
		const struct core_table *table = cpu_info_table(info, cpu);

		if (!table || !pmu_has_cpu(&pmu, cpu))
			continue;

		struct pmu *part = part_for_table(pmus, first, &pmu, table);

		array_push(&part->cpus, cpu);
	}
	if (pmus->all.count > first + 1) {
		array_free(&pmu.cpus);
		return;
	}
	if (pmus->all.count > first) {
		struct pmu *only = &pmus->all.items[--pmus->all.count];

		/* One ID for all CPUs may be another cluster's. */
		if (!info->has_one_id || !pmu.table || !pmu.table->id)
			pmu.table = only->table;
		array_free(&only->cpus);
	}
	array_push(&pmus->all, pmu);
}

static void add_pmu(struct pmus *pmus, const char *name)
{
	struct pmu pmu = {name, .folder = arena_printf(&pmus->arena, "%s/%s", pmus->folder, name)};
	AUTO_FREE char *type = pmu_read(&pmu, "type");

	if (!type || !isdigit((unsigned char)*type))
		return;
	pmu.type = (uint32_t)strtoul(type, NULL, 10);
	/* Before Linux 4.8 an ARM core's PMU had no list of CPUs. */
	pmu.is_core = read_cpus(&pmu, "cpus") || !strcmp(name, "cpu") ||
		      !strncasecmp(name, "armv", 4) || text_starts_with(name, "xscale");
	pmu.is_uncore = !pmu.is_core && read_cpus(&pmu, "cpumask");
	pmu.stem = pmu.is_core ? name : stem_of(name, &pmus->arena);
	if (pmu.is_core)
		add_core_pmu(pmus, pmu);
	else
		array_push(&pmus->all, pmu);
}

static int compare_pmus(const void *left, const void *right)
{
	const struct pmu *a = left, *b = right;

	return a->is_core != b->is_core ? b->is_core - a->is_core : strcmp(a->name, b->name);
}

void pmus_scan(struct pmus *pmus)
{
	AUTO_ARRAY struct string_list names = {0};

	if (pmus->scanned)
		return;
	pmus->scanned = true;
	read_entries(pmus->folder, &pmus->arena, &names);
	array_for_each(name, &names)
		add_pmu(pmus, *name);
	array_sort(&pmus->all, compare_pmus);
	array_for_each(pmu, &pmus->all)
		pmus->core_count += pmu->is_core && pmus->core_count < MAX_CORE_TYPES;
}

void pmus_find(struct pmus *pmus, const char *name, struct pmu_list *found)
{
	const char *uncore_name = arena_printf(&pmus->arena, "uncore_%s", name);
	size_t before = found->count;

	pmus_scan(pmus);
	array_for_each(pmu, &pmus->all)
		if (names_match(pmu->name, name))
			array_push(found, pmu);
	if (found->count > before)
		return;
	array_for_each(pmu, &pmus->all)
		if (names_match(pmu->stem, name) || names_match(pmu->stem, uncore_name))
			array_push(found, pmu);
}

void pmus_cores(struct pmus *pmus, struct pmu_list *cores)
{
	pmus_scan(pmus);
	for (size_t i = 0; i < MAX(pmus->core_count, 1); i++)
		array_push(cores, pmus->core_count ? &pmus->all.items[i] : NULL);
}

bool pmus_are_siblings(const struct pmu *a, const struct pmu *b)
{
	for (const char *left = a->stem, *right = b->stem;; left++, right++) {
		left += strspn(left, "0123456789");
		right += strspn(right, "0123456789");
		if (*left != *right || !*left)
			return *left == *right;
	}
}

const struct cpu_info *pmus_cpu(struct pmus *pmus)
{
	if (!pmus->cpu_read)
		pmus->cpu = cpu_info_read(&pmus->arena);
	pmus->cpu_read = true;
	return &pmus->cpu;
}

const struct core_table *pmus_table(struct pmus *pmus, const struct pmu *pmu)
{
	return pmu ? pmu->table : cpu_info_table(pmus_cpu(pmus), NO_CPU);
}

unsigned pmus_slots(struct pmus *pmus, const struct pmu *pmu)
{
	const struct core_table *table = pmus_table(pmus, pmu);
	/* A driver of several kinds of core gives one kind's. */
	AUTO_FREE char *text = pmu && pmu->name == pmu->stem ? pmu_read(pmu, "caps/slots") : NULL;
	unsigned long slots = text ? strtoul(text, NULL, 0) : 0;

	if (slots && slots <= MOST_SLOTS)
		return (unsigned)slots;
	return table ? table->slots.count : 0;
}

const struct string_list *pmu_events(struct pmus *pmus, struct pmu *pmu)
{
	AUTO_ARRAY struct string_list names = {0};

	if (pmu->events_read)
		return &pmu->events;
	pmu->events_read = true;
	read_entries(arena_printf(&pmus->arena, "%s/events", pmu->folder), &pmus->arena, &names);
	array_for_each(name, &names)
		if (!strchr(*name, '.')) /* NAME.unit and the like describe an event */
			array_push(&pmu->events, *name);
	return &pmu->events;
}

bool pmu_lists_truly(struct pmus *pmus, struct pmu *pmu)
{
	/* The ARMv7 driver lists the same events for every core. */
	return pmu && pmu_events(pmus, pmu)->count &&
	       !(pmu->table && pmu->table->id && !strncasecmp(pmu->name, "armv7", 5));
}

const char *pmu_find_event(struct pmus *pmus, struct pmu *pmu, const char *name)
{
	const struct string_list *events = pmu_events(pmus, pmu);

	array_for_each(event, events)
		if (names_match(*event, name))
			return *event;
	return NULL;
}

bool pmu_has_cpu(const struct pmu *pmu, uint32_t cpu)
{
	return !pmu || !pmu->cpus.count || id_list_has(&pmu->cpus, cpu);
}

void pmus_free(struct pmus *pmus)
{
	array_for_each(pmu, &pmus->all) {
		array_free(&pmu->cpus);
		array_free(&pmu->events);
	}
	array_free(&pmus->all);
	arena_free(&pmus->arena);
}
