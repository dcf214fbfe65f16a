#include "events/cpu_info.h"

#include <string.h>
#include <sys/personality.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/procfs.h"
#include "base/text.h"
#include "model/recording.h"

/* Enough for the first processor. The rest takes a large x86 machine milliseconds to print. */
#define CPUINFO_HEAD 4096
#define CPUINFO_LIMIT (16U << 20)
/* From ARMv6 on, the register leaves the version to others. */
#define ARCHITECTURE_ELSEWHERE 0xf

struct cpu_parser {
	struct id_list midrs;
	struct id_list waiting; /* CPUs that have been named, but have no ID yet */
	uint32_t midr;
	struct cpu_info info;
};

static bool read_field(const char *line, const char *key, unsigned *number)
{
	const char *value = find_field(line, key);

	if (value)
		*number =
			text_starts_with(value, "AArch64") ? 8 : (unsigned)strtoul(value, NULL, 0);
	return value;
}

static void finish_id(struct cpu_parser *parser)
{
	if (!parser->midr)
		return;
	parser->info.has_one_id |= parser->waiting.count > 1;
	if (!parser->waiting.count)
		array_push(&parser->waiting, 0);
	array_for_each(cpu, &parser->waiting) {
		array_extend(&parser->midrs, *cpu + 1);
		parser->midrs.items[*cpu] = parser->midr;
	}
	parser->waiting.count = 0;
	parser->midr = 0;
}

static void parse_line(struct cpu_parser *parser, const char *line)
{
	unsigned number;

	if (read_field(line, "processor", &number) && number < LIMIT_CPUS) {
		finish_id(parser);
		array_push(&parser->waiting, number);
	} else if (read_field(line, "CPU implementer", &number)) {
		parser->midr = (number & 0xff) << 24;
	} else if (read_field(line, "CPU architecture", &number)) {
		parser->info.architecture = number;
		parser->midr |= (number < 6 ? number : ARCHITECTURE_ELSEWHERE) << 16;
	} else if (read_field(line, "CPU variant", &number)) {
		parser->midr |= (number & 0xf) << 20;
	} else if (read_field(line, "CPU part", &number)) {
		parser->midr |= (number & 0xfff) << 4;
	} else if (read_field(line, "CPU revision", &number)) {
		parser->midr |= number & 0xf;
	}
}

static const char *name_cores(const struct cpu_info *info, const char *text, struct arena *arena)
{
	AUTO_BUFFER struct buffer names = {0};
	AUTO_ARRAY struct string_list seen = {0};
	const char *model = find_field(text, "model name") ?: find_field(text, "Processor");

	for (size_t cpu = 0; cpu < info->midr_count; cpu++) {
		const struct core_table *table = core_table_for_midr(info->midrs[cpu]);
		bool is_new = table;

		array_for_each(title, &seen)
			is_new = is_new && *title != table->title;
		if (!is_new)
			continue;
		buffer_printf(&names, "%s%s", seen.count ? " and " : "", table->title);
		array_push(&seen, table->title);
	}
	if (seen.count)
		return arena_printf(arena, "%s", buffer_text(&names));
	return model ? arena_string(arena, model, strcspn(model, "\n")) : NULL;
}

struct cpu_info cpu_info_parse(const char *text, struct arena *arena)
{
	AUTO_FREE char *lines = must_strdup(text);
	struct cpu_parser parser = {0};
	struct cpu_info *info = &parser.info;

	for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
		parse_line(&parser, line);
	finish_id(&parser);
	info->is_arm = info->architecture != 0;
	info->midr_count = parser.midrs.count;
	if (info->midr_count)
		info->midrs =
			arena_copy(arena, parser.midrs.items, info->midr_count * sizeof(uint32_t));
	info->name = name_cores(info, text, arena);
	array_free(&parser.midrs);
	array_free(&parser.waiting);
	return *info;
}

struct cpu_info cpu_info_read(struct arena *arena)
{
	AUTO_BUFFER struct buffer text = {0};
	AUTO_CLOSE int fd = -1;
	size_t got = 1;

	error_free(file_open_regular("/proc/cpuinfo", 0, &fd, NULL));
	while (fd >= 0 && got && text.size < CPUINFO_LIMIT &&
	       !find_field(buffer_text(&text), "vendor_id")) {
		got = 0;
		error_free(file_read_some(fd, MAX(CPUINFO_HEAD, text.size), &text, &got));
	}
	return cpu_info_parse(buffer_text(&text), arena);
}

const struct core_table *cpu_info_table(const struct cpu_info *info, uint32_t cpu)
{
	for (size_t i = 0; cpu == NO_CPU && i < info->midr_count; i++)
		if (info->midrs[i])
			cpu = (uint32_t)i;
	if (cpu >= info->midr_count || !info->midrs[cpu])
		return NULL;
	return core_table_for_cpu(info->midrs[cpu], info->architecture);
}

struct error *core_option_parse(const char *name, const struct core_table **table)
{
	AUTO_BUFFER struct buffer names = {0};

	*table = core_table_named(name);
	if (*table)
		return NULL;
	for (const struct core_table *known = core_tables; known->name; known++)
		buffer_printf(&names, "%s%s", names.size ? ", " : "", known->name);
	return error_new("--core: '%s' has no table; there are %s", name, buffer_text(&names));
}

enum arch_id kernel_arch(void)
{
	struct utsname system = {0};

	uname(&system);
	/* A 32-bit kernel calls even an ARMv8 core armv7. */
	if (text_starts_with(system.machine, "armv8"))
		return ARCH_AARCH64;

	enum arch_id arch = arch_id_from_machine(system.machine);
	bool is_disguised = (personality(0xffffffff) & PER_MASK) == PER_LINUX32;

	return arch == ARCH_X86 && is_disguised ? ARCH_X86_64 : arch;
}

const char *kernel_release(struct arena *arena)
{
	struct utsname system = {0};

	uname(&system);
	return arena_printf(arena, "%s", system.release);
}
