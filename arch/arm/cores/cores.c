/* Finds a core's table, and the events in it. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/parse.h"
#include "event_sets.h"

enum {
	IMPLEMENTER_ARM = 0x41,
	IMPLEMENTER_APPLE = 0x61,
	IMPLEMENTER_INTEL = 0x69,
	ARCHITECTURE_V5TE = 5,
	ARM11_FAMILY = 0xb,
	ARCHITECTED_SETS = 2
};

/* Cores that are one of Arm's under another number. */
static const struct {
	uint32_t id, original;
	bool is_first_revision;
} licensed[] = {
	{0x41c0d, 0x41c0e, false}, /* Cortex-A12 */
	{0x51800, 0x41d09, false}, /* Qualcomm's Kryo 2xx to 4xx */
	{0x51801, 0x41d03, false}, {0x51802, 0x41d0a, false},
	{0x51803, 0x41d05, false}, {0x51804, 0x41d0b, false},
	{0x51805, 0x41d05, false}, {0x6dd49, 0x41d49, true}, /* Azure Cobalt 100 */
};

static const struct core_table *find_row(const char *name)
{
	for (const struct core_table *table = core_tables; table->name; table++) {
		const char *last = strchr(table->name, '-');

		if (names_match(table->name, name) || (last && names_match(last + 1, name)))
			return table;
	}
	return NULL;
}

static const struct core_table *find_revision(uint32_t id, unsigned revision)
{
	for (const struct core_table *table = core_tables; id && table->name; table++)
		if (table->id == id &&
		    (!table->before_revision || revision < table->before_revision))
			return table;
	return NULL;
}

const struct core_table *core_table_for_midr(uint32_t midr)
{
	uint32_t part = midr >> 4 & 0xfff, id = midr >> 24 << 12 | part;
	unsigned revision = (midr >> 16 & 0xf0) | (midr & 0xf), generation = part >> 9;

	if (midr >> 24 == IMPLEMENTER_INTEL && (midr >> 16 & 0xf) == ARCHITECTURE_V5TE &&
	    generation)
		return find_row(generation == 1 ? "xscale1" : "xscale");
	for (size_t i = 0; i < COUNT_OF(licensed); i++)
		if (licensed[i].id == id)
			return find_revision(licensed[i].original,
					     licensed[i].is_first_revision ? 0 : revision);
	return find_revision(id, revision);
}

const struct core_table *core_table_for_cpu(uint32_t midr, unsigned architecture)
{
	const struct core_table *table = core_table_for_midr(midr);
	/* These claim a version of the architecture, but number their events in their own way. */
	bool is_apart = midr >> 24 == IMPLEMENTER_APPLE ||
			(midr >> 24 == IMPLEMENTER_ARM && (midr >> 12 & 0xf) == ARM11_FAMILY);

	if (table || architecture < 7 || is_apart)
		return table;
	return find_row(architecture == 7 ? "armv7" : "armv8");
}

/* Cuts off an ending such as "-r1p2", and returns it as 0x12; else -1. */
static int take_revision(char *name)
{
	char *end = strrchr(name, '-');

	if (!end || strlen(end) != 5 || end[1] != 'r' || !isdigit(end[2]) || end[3] != 'p' ||
	    !isdigit(end[4]))
		return -1;
	*end = '\0';
	return (end[2] - '0') << 4 | (end[4] - '0');
}

const struct core_table *core_table_named(const char *name)
{
	char plain[32];

	if (!strncasecmp(name, "0x", 2))
		return core_table_for_midr((uint32_t)strtoul(name, NULL, 16));
	snprintf(plain, sizeof(plain), "%s", name);
	for (char *at = plain; *at; at++)
		*at = name_letter((char)(*at == ' ' ? '-' : *at));

	int revision = take_revision(plain);
	const struct core_table *table = find_row(!strcmp(plain, "xscale2") ? "xscale"
						  : !strcmp(plain, "arm11") ? "arm1176"
									    : plain);

	return table && revision >= 0 ? find_revision(table->id, (unsigned)revision) : table;
}

const struct core_table *core_table_also_named(const char *name)
{
	AUTO_FREE char *first_revision = must_asprintf("%s-r0p0", name);
	const struct core_table *table =
		strncasecmp(name, "0x", 2) != 0 ? core_table_named(first_revision) : NULL;

	return table != core_table_named(name) ? table : NULL;
}

const struct core_table *core_table_for_pmu(const char *pmu_name)
{
	/* As in armv8_cortex_a53, armv5_xscale2 and, from old kernels, "ARMv7 Cortex-A9". */
	bool has_version = !strncasecmp(pmu_name, "armv", 4) && strlen(pmu_name) > 6;
	const struct core_table *table = core_table_named(has_version ? pmu_name + 6 : pmu_name);

	if (table || !has_version || pmu_name[4] < '7')
		return table;
	return find_row(pmu_name[4] == '7' ? "armv7" : "armv8");
}

static bool is_chosen(const char *codes, uint16_t code)
{
	for (char *end; codes && *codes; codes = end) {
		unsigned long first = strtoul(codes, &end, 16);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 16) : first;

		if (code <= last)
			return code >= first;
	}
	return false;
}

static struct event_choice choice_at(const struct core_table *table, size_t index)
{
	if (!table || index >= ARCHITECTED_SETS + OWN_EVENT_SETS)
		return (struct event_choice){0};
	if (index >= ARCHITECTED_SETS)
		return table->own[index - ARCHITECTED_SETS];
	return (struct event_choice){index ? extended_events : common_events, table->common};
}

/* With `name` NULL, by code. */
static const struct core_event *find_event(const struct core_table *table, const char *name,
					   uint64_t code)
{
	struct event_choice choice;

	for (size_t i = 0; (choice = choice_at(table, i)).set; i++)
		for (const struct core_event *event = choice.set; event->name; event++)
			if ((name ? names_match(event->name, name) : event->code == code) &&
			    is_chosen(choice.codes, event->code))
				return event;
	return NULL;
}

const struct core_event *core_table_find(const struct core_table *table, const char *name)
{
	return find_event(table, name, 0);
}

const struct core_event *core_table_find_code(const struct core_table *table, uint64_t code)
{
	return find_event(table, NULL, code);
}

const struct core_event *architected_event_named(const char *name)
{
	return find_event(&(struct core_table){.common = "0-ffff"}, name, 0);
}

const struct core_event *core_table_next(const struct core_table *table,
					 struct core_event_position *position)
{
	struct event_choice choice;

	while ((choice = choice_at(table, position->set)).set) {
		const struct core_event *event = &choice.set[position->index++];

		if (!event->name)
			*position = (struct core_event_position){position->set + 1, 0};
		else if (is_chosen(choice.codes, event->code))
			return event;
	}
	return NULL;
}
