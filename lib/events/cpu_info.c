#include "events/cpu_info.h"

#include <string.h>
#include <sys/personality.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"
#include "base/text.h"

/* Enough for the first processor. The rest takes a large x86 machine milliseconds to print. */
#define CPUINFO_HEAD 4096

static unsigned number_field(const char *text, const char *key)
{
	const char *value = find_field(text, key);

	if (value && text_starts_with(value, "AArch64"))
		return 8;
	return value ? (unsigned)strtoul(value, NULL, 0) : 0;
}

struct cpu_info cpu_info_parse(const char *text, struct arena *arena)
{
	struct arm_cpu_id id = {
		.implementer = number_field(text, "CPU implementer"),
		.part = number_field(text, "CPU part"),
		.architecture = number_field(text, "CPU architecture"),
	};
	struct cpu_info info = {arm_cpu_name(id), core_table_for_cpu(id), id.architecture != 0};
	const char *model = find_field(text, "model name");

	if (!model)
		model = find_field(text, "Processor");
	if (!info.name && model)
		info.name = arena_string(arena, model, strcspn(model, "\n"));
	return info;
}

struct cpu_info cpu_info_read(struct arena *arena)
{
	char text[CPUINFO_HEAD + 1] = "";
	AUTO_CLOSE int fd = -1;

	error_free(file_open_regular("/proc/cpuinfo", 0, &fd, NULL));
	if (fd < 0 || read(fd, text, CPUINFO_HEAD) < 0)
		return (struct cpu_info){0};
	return cpu_info_parse(text, arena);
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
