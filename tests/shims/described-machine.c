/*
 * Makes armprof see the machine that a test describes.
 *
 * MACHINE is a folder whose sys/ and proc/ files replace the real ones. Each perf_event_open() is
 * logged to MACHINE/opened as a line of JSON, judged as a kernel with TRAITS would judge it, and
 * then passed on, with cpu-clock standing in for any hardware event. That reads as the number in
 * MACHINE/count/CODE if there is one, where CODE is decimal, "cycles" or "instructions".
 *
 *	pmu		there is a core PMU, with the generic events but for the caches'
 *	counters=N	it has a cycle counter and N others
 *	no-interrupt	it cannot sample
 *	silent		it takes a period, but never interrupts
 *	silent-cpu=N	the same on that CPU alone
 *	dead		it counts nothing
 *	dead-events	only its cycle counter counts
 *	free=N		a group with more than N beside the cycles opens, but never runs
 *	host-only	it insists on exclude_guest
 *	no-exclude	it cannot leave out a mode
 *	precise=N	it is this precise
 *	named-pmu	a generic event may name its PMU, as since Linux 6.6
 *	running=N	its events run for N percent of their time
 *	user		kernel mode is not permitted
 *	errno=N		nothing can be opened
 *	lacks-FEATURE	see lacks_feature()
 */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define MOST_FDS 1024
#define XSCALE_CYCLES 0xfe

static struct {
	bool is_hardware;
	bool is_dead, never_runs;
	uint64_t count;	    /* that it reads as, or 0 */
	long counters_used; /* by its group */
	bool cycles_used;
} events[MOST_FDS];

/* The trait's number, 1 if it has none, or 0 if it is absent. */
static long trait(const char *name)
{
	const char *at = getenv("TRAITS");
	size_t length = strlen(name);

	for (; at && *at; at += strcspn(at, " "), at += strspn(at, " "))
		if (!strncmp(at, name, length) && strchr(" =", at[length]))
			return at[length] == '=' ? strtol(at + length + 1, NULL, 10) : 1;
	return 0;
}

static const char *described(const char *path, char copy[PATH_MAX])
{
	if (strncmp(path, "/sys/", 5) != 0 && strncmp(path, "/proc/", 6) != 0)
		return path;
	snprintf(copy, PATH_MAX, "%s%s", getenv("MACHINE"), path);
	return !access(copy, F_OK) || strstr(path, "/event_source/") ? copy : path;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int open64(const char *path, int flags, ...)
{
	char copy[PATH_MAX];
	va_list args;

	va_start(args, flags);
	int mode = flags & O_CREAT ? va_arg(args, int) : 0;
	va_end(args);
	return REAL(open64)(described(path, copy), flags, mode);
}

DIR *opendir(const char *path)
{
	char copy[PATH_MAX];

	return REAL(opendir)(described(path, copy));
}

static bool lacks_feature(const struct perf_event_attr *attr, long flags)
{
	return (trait("lacks-cloexec") && flags) ||
	       (trait("lacks-dummy") && attr->type == PERF_TYPE_SOFTWARE &&
		attr->config == PERF_COUNT_SW_DUMMY) ||
	       (trait("lacks-identifier") && attr->sample_type & PERF_SAMPLE_IDENTIFIER) ||
	       (trait("lacks-chain-filter") && attr->exclude_callchain_kernel) ||
	       (trait("lacks-stack") &&
		attr->sample_type & (PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_USER)) ||
	       (trait("lacks-inherited-read") && attr->inherit &&
		attr->sample_type & PERF_SAMPLE_READ) ||
	       (trait("lacks-mmap2") && attr->mmap2) ||
	       (trait("lacks-comm-exec") && attr->comm_exec) ||
	       (trait("lacks-clockid") && attr->use_clockid) ||
	       (trait("lacks-switches") && attr->context_switch) ||
	       (trait("lacks-build-id") && attr->build_id) ||
	       (trait("lacks-lost") && attr->read_format & 1U << 4);
}

static bool takes_cycle_counter(const struct perf_event_attr *attr, int leader)
{
	uint32_t code = (uint32_t)attr->config;

	return code == (attr->type == PERF_TYPE_HARDWARE ? PERF_COUNT_HW_CPU_CYCLES
							 : XSCALE_CYCLES) &&
	       (leader < 0 || !events[leader].cycles_used);
}

/* 0, or the errno. */
static int judge(const struct perf_event_attr *attr, int leader, long flags)
{
	if (trait("errno"))
		return (int)trait("errno");
	if (lacks_feature(attr, flags))
		return EINVAL;
	if (trait("user") && !attr->exclude_kernel)
		return EACCES;
	if (attr->type == PERF_TYPE_SOFTWARE)
		return 0;
	if (!trait("pmu") || attr->type == PERF_TYPE_HW_CACHE ||
	    (attr->type == PERF_TYPE_HARDWARE && attr->config >> 32 && !trait("named-pmu")))
		return ENOENT;
	if ((trait("no-exclude") && (attr->exclude_kernel || attr->exclude_user)) ||
	    (trait("host-only") && !attr->exclude_guest) ||
	    (trait("no-interrupt") && attr->sample_period) || attr->precise_ip > trait("precise"))
		return EOPNOTSUPP;
	if (leader >= 0 && !takes_cycle_counter(attr, leader) && trait("counters") &&
	    events[leader].counters_used == trait("counters"))
		return EINVAL;
	return 0;
}

static void log_open(const struct perf_event_attr *attr, int pid, int cpu, int leader, int code)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/opened", getenv("MACHINE"));

	FILE *log = fopen(path, "ae");

	if (!log)
		abort();
	fprintf(log,
		"{\"pid\": %d, \"cpu\": %d, \"member\": %d, \"errno\": %d, \"type\": %u, "
		"\"config\": %" PRIu64 ", \"config1\": %" PRIu64 ", \"rate\": %" PRIu64 ", "
		"\"freq\": %d, \"has_period\": %d, \"stack\": %u, \"precise\": %d, \"mmap\": %d, "
		"\"exclude_user\": %d, \"exclude_kernel\": %d, \"exclude_callchain_kernel\": %d}\n",
		pid, cpu, leader >= 0, code, attr->type, (uint64_t)attr->config,
		(uint64_t)attr->config1, (uint64_t)attr->sample_period, attr->freq,
		!!(attr->sample_type & PERF_SAMPLE_PERIOD), attr->sample_stack_user,
		attr->precise_ip, attr->mmap, attr->exclude_user, attr->exclude_kernel,
		attr->exclude_callchain_kernel);
	fclose(log);
}

static uint64_t described_count(const struct perf_event_attr *attr)
{
	uint32_t code = (uint32_t)attr->config;
	char path[PATH_MAX], text[32] = "";

	snprintf(text, sizeof(text), "%" PRIu32, code);
	snprintf(path, sizeof(path), "%s/count/%s", getenv("MACHINE"),
		 attr->type != PERF_TYPE_HARDWARE     ? text
		 : code == PERF_COUNT_HW_CPU_CYCLES   ? "cycles"
		 : code == PERF_COUNT_HW_INSTRUCTIONS ? "instructions"
						      : "other");

	FILE *file = fopen(path, "re");
	bool has_count = file && fgets(text, sizeof(text), file);

	if (file)
		fclose(file);
	return has_count ? strtoull(text, NULL, 10) : 0;
}

static long open_event(const struct perf_event_attr *attr, int pid, int cpu, int leader, long flags)
{
	struct perf_event_attr sent = *attr;
	int code = judge(attr, leader, flags);

	log_open(attr, pid, cpu, leader, code);
	if (code) {
		errno = code;
		return -1;
	}
	if (attr->type != PERF_TYPE_SOFTWARE) {
		sent.type = PERF_TYPE_SOFTWARE;
		sent.config = sent.config1 = sent.config2 = sent.precise_ip = 0;
		if (sent.sample_period &&
		    (trait("silent") || (cpu > 0 && trait("silent-cpu") == cpu))) {
			sent.freq = 0;
			sent.sample_period = UINT64_C(1) << 50;
		}
	}
	/* So that whoever runs the tests may open it. */
	sent.exclude_kernel = sent.exclude_callchain_kernel = 1;
	sent.exclude_user = 0;

	long fd = REAL(syscall)(SYS_perf_event_open, &sent, pid, cpu, leader, flags);

	if (fd < 0 || fd >= MOST_FDS)
		return fd;
	memset(&events[fd], 0, sizeof(events[fd]));
	events[fd].is_hardware = attr->type != PERF_TYPE_SOFTWARE;
	events[fd].count = described_count(attr);
	events[fd].is_dead =
		trait("dead") || (trait("dead-events") && !takes_cycle_counter(attr, leader));
	if (takes_cycle_counter(attr, leader))
		events[leader < 0 ? fd : leader].cycles_used = true;
	else
		events[leader < 0 ? fd : leader].counters_used += events[fd].is_hardware;
	events[fd].never_runs =
		leader >= 0 && trait("free") && events[leader].counters_used > trait("free");
	return fd;
}

long syscall(long number, ...)
{
	long a[6];
	va_list args;

	va_start(args, number);
	for (int i = 0; i < 6; i++)
		a[i] = va_arg(args, long);
	va_end(args);
	if (number == SYS_perf_event_open)
		return open_event((void *)a[0], (int)a[1], (int)a[2], (int)a[3], a[4]);
	return REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

ssize_t read(int fd, void *bytes, size_t size)
{
	ssize_t got = REAL(read)(fd, bytes, size);
	const char *traits = getenv("TRAITS");
	uint64_t *value = bytes, *running = value + 2;

	if (got <= 0 || fd >= MOST_FDS || !events[fd].is_hardware)
		return got;
	*value = events[fd].count ?: *value;
	if (events[fd].is_dead || events[fd].never_runs)
		*value = 0;
	if (events[fd].never_runs)
		*running = 0;
	if (traits && strstr(traits, "running=")) {
		*value = *value * trait("running") / 100;
		*running = *running * trait("running") / 100;
	}
	return got;
}

int close(int fd)
{
	if (fd >= 0 && fd < MOST_FDS)
		events[fd].is_hardware = false;
	return REAL(close)(fd);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
