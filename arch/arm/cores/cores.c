/* Which core has which table of events. */
#include "arch/pmu_events.h"

#include <string.h>

#include "base/parse.h"

enum {
	IMPLEMENTER_ARM = 0x41,
	IMPLEMENTER_INTEL = 0x69,
	PART_CORTEX_A9 = 0xc09,
};

static const struct {
	unsigned part;
	const char *name;
} arm_parts[] = {
	{0x926, "ARM926"},	{0xb36, "ARM1136"},	{0xb76, "ARM1176"},
	{0xc05, "Cortex-A5"},	{0xc07, "Cortex-A7"},	{0xc08, "Cortex-A8"},
	{0xc09, "Cortex-A9"},	{0xc0d, "Cortex-A12"},	{0xc0e, "Cortex-A17"},
	{0xc0f, "Cortex-A15"},	{0xd01, "Cortex-A32"},	{0xd03, "Cortex-A53"},
	{0xd04, "Cortex-A35"},	{0xd05, "Cortex-A55"},	{0xd07, "Cortex-A57"},
	{0xd08, "Cortex-A72"},	{0xd09, "Cortex-A73"},	{0xd0a, "Cortex-A75"},
	{0xd0b, "Cortex-A76"},	{0xd0c, "Neoverse N1"}, {0xd0d, "Cortex-A77"},
	{0xd40, "Neoverse V1"}, {0xd41, "Cortex-A78"},	{0xd44, "Cortex-X1"},
	{0xd46, "Cortex-A510"}, {0xd47, "Cortex-A710"}, {0xd48, "Cortex-X2"},
	{0xd49, "Neoverse N2"}, {0xd4f, "Neoverse V2"},
};

/* Parts of the names that kernels have given PMUs; the first match counts. */
static const struct {
	const char *part, *table;
} pmu_names[] = {
	{"xscale1", "xscale1"},	    {"xscale", "xscale"}, {"cortex_a9", "cortex-a9"},
	{"cortex-a9", "cortex-a9"}, {"armv7", "armv7"},	  {"armv8", "armv8"},
	{"armv9", "armv8"},
};

const struct core_table *core_table_named(const char *name)
{
	if (names_match(name, "xscale2"))
		name = "xscale";
	for (const struct core_table *const *table = core_tables; *table; table++)
		if (names_match((*table)->name, name))
			return *table;
	return NULL;
}

const struct core_table *core_table_for_pmu(const char *pmu_name)
{
	for (size_t i = 0; i < COUNT_OF(pmu_names); i++)
		if (strcasestr(pmu_name, pmu_names[i].part))
			return core_table_named(pmu_names[i].table);
	return NULL;
}

const struct core_event *core_table_find(const struct core_table *table, const char *name)
{
	for (; table; table = table->base)
		for (size_t i = 0; i < table->count; i++)
			if (names_match(table->events[i].name, name))
				return &table->events[i];
	return NULL;
}

const struct core_event *core_table_event(const struct core_table *table, size_t index)
{
	const struct core_table *full = table->base ? table->base : table;

	return index < full->count ? core_table_find(table, full->events[index].name) : NULL;
}

/* 0 for other cores. The top three bits of the part number hold it. */
static unsigned xscale_generation(struct arm_cpu_id id)
{
	return id.implementer == IMPLEMENTER_INTEL && id.architecture == 5 ? id.part >> 9 & 7 : 0;
}

const struct core_table *core_table_for_cpu(struct arm_cpu_id id)
{
	if (xscale_generation(id))
		return core_table_named(xscale_generation(id) == 1 ? "xscale1" : "xscale");
	if (id.implementer == IMPLEMENTER_ARM && id.part == PART_CORTEX_A9)
		return core_table_named("cortex-a9");
	/* ARM11 cores claim architecture 7, but number their events in their own way. */
	if (id.architecture < 7 || (id.implementer == IMPLEMENTER_ARM && id.part >> 8 == 0xb))
		return NULL;
	return core_table_named(id.architecture == 7 ? "armv7" : "armv8");
}

const char *arm_cpu_name(struct arm_cpu_id id)
{
	if (xscale_generation(id))
		return "XScale";
	for (size_t i = 0; id.implementer == IMPLEMENTER_ARM && i < COUNT_OF(arm_parts); i++)
		if (arm_parts[i].part == id.part)
			return arm_parts[i].name;
	return NULL;
}
