#include "events/pmu.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/procfs.h"
#include "base/text.h"

static const char *const config_names[CONFIG_WORDS] = {"config", "config1", "config2"};

static char *read_pmu_file(const struct pmu *pmu, const char *prefix, const char *name)
{
	AUTO_FREE char *path = must_asprintf("%s/%s%s", pmu->folder, prefix, name);

	return file_read_text(path);
}

static bool read_cpus(struct pmu *pmu, const char *file)
{
	AUTO_FREE char *text = read_pmu_file(pmu, "", file);

	if (text)
		error_free(parse_id_list(text, LIMIT_CPUS - 1, &pmu->cpus));
	/* A core type whose CPUs are all offline must not pass for one that has every CPU. */
	if (text && !pmu->cpus.count)
		array_push(&pmu->cpus, LIMIT_CPUS);
	return text != NULL;
}

static void add_pmu(struct pmus *pmus, const char *name)
{
	struct pmu pmu = {name, .folder = arena_printf(&pmus->arena, "%s/%s", pmus->folder, name)};
	AUTO_FREE char *type = read_pmu_file(&pmu, "", "type");

	if (!type || !isdigit((unsigned char)*type))
		return;
	pmu.type = (uint32_t)strtoul(type, NULL, 10);
	/* Before Linux 4.8 an ARM core's PMU had no list of CPUs. */
	pmu.is_core = read_cpus(&pmu, "cpus") || !strcmp(name, "cpu") ||
		      !strncasecmp(name, "armv", 4) || core_table_for_pmu(name);
	pmu.is_uncore = !pmu.is_core && read_cpus(&pmu, "cpumask");
	pmus->core_count += pmu.is_core;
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
}

struct pmu *pmus_find(struct pmus *pmus, const char *name)
{
	pmus_scan(pmus);
	array_for_each(pmu, &pmus->all)
		if (names_match(pmu->name, name))
			return pmu;
	return NULL;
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
	const struct core_table *table = pmu ? core_table_for_pmu(pmu->name) : NULL;

	return table || (pmu && !pmu->is_core) ? table : pmus_cpu(pmus)->table;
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

const char *pmu_find_event(struct pmus *pmus, struct pmu *pmu, const char *name)
{
	const struct string_list *events = pmu_events(pmus, pmu);

	array_for_each(event, events)
		if (names_match(*event, name))
			return *event;
	return NULL;
}

/* CONFIG_WORDS if it is none. */
static size_t config_word(const char *name, size_t length)
{
	size_t word = 0;

	while (word < CONFIG_WORDS && (strlen(config_names[word]) != length ||
				       strncasecmp(config_names[word], name, length) != 0))
		word++;
	return word;
}

struct error *pmu_place_bits(const char *format, uint64_t value, uint64_t config[CONFIG_WORDS])
{
	size_t length = strcspn(format, ":"), word = config_word(format, length);
	AUTO_ARRAY struct id_list bits = {0};

	if (word == CONFIG_WORDS || !format[length])
		return error_new("its format '%s' is not supported", format);
	TRY(error_wrap(parse_id_list(format + length + 1, 63, &bits), "its format '%s'", format));
	if (bits.count < 64 && value >> bits.count)
		return error_new("0x%" PRIx64 " does not fit in its %zu bits", value, bits.count);
	array_for_each(bit, &bits) {
		config[word] = (config[word] & ~(UINT64_C(1) << *bit)) | (value & 1) << *bit;
		value >>= 1;
	}
	return NULL;
}

static struct error *encode_format_term(const struct pmu *pmu, const char *term, uint64_t value,
					uint64_t config[CONFIG_WORDS], struct arena *arena)
{
	AUTO_ARRAY struct string_list terms = {0};
	AUTO_BUFFER struct buffer known = {0};

	read_entries(arena_printf(arena, "%s/format", pmu->folder), arena, &terms);
	array_for_each(name, &terms) {
		buffer_printf(&known, "%s, ", *name);
		if (!names_match(*name, term))
			continue;

		AUTO_FREE char *format = read_pmu_file(pmu, "format/", *name);

		return error_wrap(pmu_place_bits(format ? format : "", value, config), "term '%s'",
				  term);
	}
	/* XScale's driver, like all of old kernels, describes no format. */
	if (!terms.count && names_match(term, "event"))
		return pmu_place_bits("config:0-63", value, config);
	return error_new("%s has no event or term '%s'; its terms are %sconfig, period and freq",
			 pmu->name, term, buffer_text(&known));
}

struct error *pmu_encode_term(const struct pmu *pmu, const char *term, const char *value,
			      uint64_t config[CONFIG_WORDS])
{
	size_t word = config_word(term, strlen(term));
	struct arena arena = {0};
	uint64_t number = 1;

	if (value)
		TRY(error_wrap(parse_count(value, 0, UINT64_MAX, &number), "term '%s'", term));
	if (word < CONFIG_WORDS) {
		config[word] = number;
		return NULL;
	}

	struct error *error = encode_format_term(pmu, term, number, config, &arena);

	arena_free(&arena);
	return error;
}

struct error *pmu_encode_event(const struct pmu *pmu, const char *name,
			       uint64_t config[CONFIG_WORDS])
{
	AUTO_FREE char *text = read_pmu_file(pmu, "events/", name);

	if (!text || !*text)
		return error_new("cannot read %s/events/%s", pmu->folder, name);
	for (char *rest = text, *value; (value = strsep(&rest, ","));) {
		const char *term = strsep(&value, "=");

		/* "?" is for the user to fill in, and a period is only the kernel's suggestion. */
		if ((!value || strcmp(value, "?") != 0) && strcmp(term, "period") != 0)
			TRY(pmu_encode_term(pmu, term, value, config));
	}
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
