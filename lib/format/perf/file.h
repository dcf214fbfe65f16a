/* The parts of perf.data that are perf's own, not the kernel's. */
#pragma once

#include "abi.h"
#include "base/content.h"

#define PERF_MAGIC_SIZE 8
#define PERF_PIPE_HEADER_SIZE 16
#define PERF_FILE_HEADER_SIZE 104
#define PERF_FEATURE_BITS 256
#define PERF_SECTION_SIZE 16
#define PERF_MISC_BUILD_ID_SIZE (1U << 15)

/* In a file that armprof wrote: how the version starts, and what else it can say. */
#define PERF_OWN_VERSION "armprof "
#define PERF_OWN_MARKS_CUTS "; cut chains end in [truncated]"
#define PERF_OWN_DAMAGED "; the recording was damaged"

/* There, a cut chain's last entry is this kernel address plus its enum stack_end. */
#define PERF_OWN_CUT_MARK UINT64_C(0xffffffffffffe000)

struct perf_section {
	uint64_t offset, size;
};

enum perf_tool_record {
	TOOL_RECORD_FIRST = 64,
	TOOL_RECORD_ATTR = 64,
	TOOL_RECORD_TRACING_DATA = 66,
	TOOL_RECORD_BUILD_ID = 67,
	TOOL_RECORD_FINISHED_ROUND = 68,
	TOOL_RECORD_ID_INDEX = 69,
	TOOL_RECORD_AUXTRACE = 71,
	TOOL_RECORD_FEATURE = 80,
	TOOL_RECORD_COMPRESSED = 81,
	TOOL_RECORD_COMPRESSED2 = 83,
	TOOL_RECORD_END = 128,		 /* leaves room for kinds to come */
	SIMPLEPERF_RECORD_FIRST = 32768, /* these have the size's upper half in `misc` */
	SIMPLEPERF_RECORD_EVENT_ID = 32774,
	SIMPLEPERF_RECORD_END = 32768 + 64,
};

enum perf_feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_NRCPUS = 7,
	FEATURE_CPUDESC = 8,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_STAT = 19,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_CLOCK_DATA = 29,
};

/* Places in perf_event_attr's bit field, in order of declaration. */
enum perf_attr_flag {
	ATTR_INHERIT = 1,
	ATTR_EXCLUDE_USER = 4,
	ATTR_EXCLUDE_KERNEL = 5,
	ATTR_MMAP = 8,
	ATTR_COMM = 9,
	ATTR_FREQ = 10,
	ATTR_TASK = 13,
	ATTR_PRECISE_IP = 15, /* two bits */
	ATTR_SAMPLE_ID_ALL = 18,
	ATTR_MMAP2 = 23,
};
