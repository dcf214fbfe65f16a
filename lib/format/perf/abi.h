/*
 * Numbers from the kernel's ABI that are younger than Linux 3.13. They are enumerators there, so
 * the preprocessor cannot tell whether a board's headers have them.
 */
#pragma once

#include <stdint.h>

#define ABI_RECORD_LOST_SAMPLES 13
#define ABI_RECORD_KSYMBOL 17
#define ABI_RECORD_CALLCHAIN_DEFERRED 22
#define ABI_CONTEXT_USER_DEFERRED ((uint64_t)-640)
#define ABI_KSYMBOL_BPF 1
#define ABI_KSYMBOL_OUT_OF_LINE 2
#define ABI_KSYMBOL_UNREGISTER 1

#define ABI_RECORD_SWITCH 14
#define ABI_RECORD_SWITCH_CPU_WIDE 15
#define ABI_MISC_SWITCH_OUT (1U << 13)
#define ABI_MISC_SWITCH_OUT_PREEMPT (1U << 14)
#define ABI_MISC_COMM_EXEC (1U << 13)
#define ABI_MISC_FORK_SYNTHESIZED (1U << 13)
#define ABI_MISC_MMAP_BUILD_ID (1U << 14)
#define ABI_MISC_LOST_TO_FILTER (1U << 15)

#define ABI_FORMAT_LOST (1U << 4)
#define ABI_BRANCH_HW_INDEX (1U << 17)
#define ABI_BRANCH_COUNTERS (1U << 19)
#define ABI_SOFTWARE_BPF_OUTPUT 10

#define ABI_RECORD_HEADER_SIZE 8
#define ABI_RECORD_MAX_SIZE UINT16_MAX
#define ABI_BRANCH_ENTRY_SIZE 24
#define ABI_BUILD_ID_SIZE 20
