/* Architectures. Recordings store these numbers. */
#pragma once

enum arch_id {
	ARCH_UNKNOWN,
	ARCH_ARM,
	ARCH_AARCH64,
	ARCH_X86_64,
	ARCH_X86, /* only as a 32-bit process on x86-64 */
	ARCH_COUNT
};

/* "arm", "aarch64", "x86_64" or "x86"; NULL if unknown. */
const char *arch_id_name(enum arch_id arch);

/* From a machine name of uname(): "armv7l", "aarch64_be". */
enum arch_id arch_id_from_machine(const char *machine);

/* What this program was built for. */
enum arch_id arch_id_native(void);
