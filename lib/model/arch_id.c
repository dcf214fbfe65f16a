#include "model/arch_id.h"

#include "base/text.h"

const char *arch_id_name(enum arch_id arch)
{
	static const char *const names[ARCH_COUNT] = {
		[ARCH_ARM] = "arm",
		[ARCH_AARCH64] = "aarch64",
		[ARCH_X86_64] = "x86_64",
		[ARCH_X86] = "x86",
	};

	return arch < ARCH_COUNT ? names[arch] : NULL;
}

enum arch_id arch_id_from_machine(const char *machine)
{
	if (text_starts_with(machine, "aarch64") || text_starts_with(machine, "arm64"))
		return ARCH_AARCH64;
	if (text_starts_with(machine, "arm"))
		return ARCH_ARM;
	if (text_starts_with(machine, "x86_64"))
		return ARCH_X86_64;
	return text_ends_with(machine, "86") ? ARCH_X86 : ARCH_UNKNOWN;
}

enum arch_id arch_id_native(void)
{
#if defined(__aarch64__)
	return ARCH_AARCH64;
#elif defined(__arm__)
	return ARCH_ARM;
#elif defined(__x86_64__)
	return ARCH_X86_64;
#elif defined(__i386__)
	return ARCH_X86;
#else
	return ARCH_UNKNOWN;
#endif
}
