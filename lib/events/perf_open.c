#include "events/perf_open.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "base/limits.h"
#include "base/procfs.h"

#define GROUP_HEAD_WORDS 3
#define CAPABILITY_PERFMON 38 /* since Linux 5.8 */

static int open_event(const struct kernel *kernel, const struct perf_event_attr *attr, int subject,
		      uint32_t cpu, int leader, unsigned long kind)
{
	/* The kernel writes to the attributes when it finds them too large. */
	struct perf_event_attr sent = *attr;
	unsigned long flags = kernel->features & FEATURE_CLOSE_ON_EXEC ? PERF_FLAG_FD_CLOEXEC : 0;
	int fd = (int)syscall(SYS_perf_event_open, &sent, subject, cpu == NO_CPU ? -1 : (int)cpu,
			      leader, flags | kind);

	if (fd < 0)
		return -errno;
	if (!flags)
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	return fd;
}

int kernel_open(const struct kernel *kernel, const struct perf_event_attr *attr, pid_t pid,
		uint32_t cpu, int leader)
{
	return open_event(kernel, attr, pid, cpu, leader, 0);
}

int kernel_open_in_cgroup(const struct kernel *kernel, const struct perf_event_attr *attr,
			  int cgroup_fd, uint32_t cpu, int leader)
{
	return open_event(kernel, attr, cgroup_fd, cpu, leader, PERF_FLAG_PID_CGROUP);
}

int kernel_try(const struct kernel *kernel, const struct perf_event_attr *attr, pid_t pid,
	       uint32_t cpu)
{
	int fd = kernel_open(kernel, attr, pid, cpu, -1);

	if (fd < 0)
		return -fd;
	close(fd);
	return 0;
}

struct error *kernel_read(int fd, struct readout *reading)
{
	/* A leader that reads its group gives their number, the times, and then itself first. */
	uint64_t words[GROUP_HEAD_WORDS + 3 * LIMIT_EVENTS];

	*reading = (struct readout){0};
	memset(words, 0, sizeof(*reading));

	ssize_t size = read(fd, words, sizeof(words));

	if (size < 0)
		return error_errno(errno, "cannot read a counter");
	if ((size_t)size <= sizeof(*reading)) {
		memcpy(reading, words, sizeof(*reading));
		return NULL;
	}

	bool has_lost = (size_t)size / sizeof(*words) - GROUP_HEAD_WORDS == 3 * words[0];

	*reading =
		(struct readout){words[3], words[1], words[2], words[4], has_lost ? words[5] : 0};
	return NULL;
}

static long paranoid_level(void)
{
	return kernel_setting("perf_event_paranoid", 2);
}

const char *kernel_capability(void)
{
	/* Levels above 2 are Debian's and Ubuntu's own, and their check is older than CAP_PERFMON.
	 */
	bool knows_perfmon = kernel_setting("cap_last_cap", 0) >= CAPABILITY_PERFMON;

	return knows_perfmon && paranoid_level() <= 2 ? "CAP_PERFMON" : "CAP_SYS_ADMIN";
}

char *kernel_privilege_remedy(const char *also)
{
	const char *capability = kernel_capability();

	if (geteuid())
		return must_asprintf("run as root or with %s%s%s", capability, also ? " and " : "",
				     also ?: "");
	return must_asprintf("give this root %s%s%s, as a container's --cap-add does", capability,
			     also ? " and " : "", also ?: "");
}

char *kernel_permission_remedy(int paranoid_needed)
{
	long level = paranoid_level();
	AUTO_FREE char *privilege = kernel_privilege_remedy(NULL);

	if (level > paranoid_needed)
		return must_asprintf("perf_event_paranoid is %ld; allow it with `sudo sysctl "
				     "kernel.perf_event_paranoid=%d`, or %s",
				     level, paranoid_needed, privilege);
	return must_asprintf("perf_event_paranoid is %ld and allows it, so a security policy "
			     "forbids it; check SELinux and lockdown",
			     level);
}

struct error *kernel_open_error(int code)
{
	struct rlimit limit = {0};

	if (code != EMFILE)
		return error_errno(code, "perf_event_open failed");
	getrlimit(RLIMIT_NOFILE, &limit);
	return error_new("each event needs a descriptor for each thread and CPU, and the limit is "
			 "%" PRIu64 " open files; raise it with `ulimit -n` as root, or measure "
			 "fewer threads or events",
			 (uint64_t)limit.rlim_cur);
}

static struct error *refusal(int code, bool whole_cpu)
{
	bool is_filtered = read_task_status((uint32_t)getpid(), "Seccomp") > 0;

	/* The kernel's own refusal is EACCES. */
	if (code == EPERM || (code == ENOSYS && is_filtered))
		return error_new("perf_event_open is blocked, most likely by a container's seccomp "
				 "filter (perf_event_paranoid is %ld); start the container with "
				 "`--cap-add %s`",
				 paranoid_level(), kernel_capability());
	if (code == ENOSYS)
		return error_new("this system has no perf_event_open; use a kernel built with "
				 "CONFIG_PERF_EVENTS, and no user-mode emulator");
	if (code != EACCES)
		return kernel_open_error(code);

	AUTO_FREE char *remedy = kernel_permission_remedy(whole_cpu ? 0 : 2);

	return error_new("not permitted to %s: %s", whole_cpu ? "measure whole CPUs" : "profile",
			 remedy);
}

/* Opens an event that uses all of `features`. */
static int try_features(const struct kernel *kernel, unsigned features, bool kernel_mode)
{
	struct kernel trial = {.features = features, .register_mask = kernel->register_mask};
	struct sampling_options sampling = {.call_graph = CALL_GRAPH_FP, .stack_copy_size = 8};
	struct selector selector = {.user = !kernel_mode, .period = NS_PER_S};
	struct encoding encoding = {.type = PERF_TYPE_SOFTWARE};

	encoding.config[0] =
		features & FEATURE_DUMMY_EVENT ? PERF_COUNT_SW_DUMMY : PERF_COUNT_SW_CPU_CLOCK;

	struct perf_event_attr attr = attr_for_event(&trial, &selector, &encoding, &sampling);

	attr_add_tracking(&attr, &trial, false);
	return kernel_try(&trial, &attr, 0, NO_CPU);
}

static bool is_denial(int code)
{
	return code == EACCES || code == EPERM;
}

/* A shortage says nothing about the kernel, and must not pass for a missing feature. */
static bool means_unknown_feature(int code)
{
	return code == EINVAL || code == E2BIG || code == ENOENT || code == ENOSYS ||
	       code == EOPNOTSUPP;
}

static int find_features(struct kernel *kernel)
{
	unsigned wanted = ALL_FEATURES & ~(kernel->register_mask ? 0 : FEATURE_USER_STATE);
	int code = try_features(kernel, wanted, false);

	kernel->features = code ? 0 : wanted;
	if (!means_unknown_feature(code))
		return code;
	code = try_features(kernel, 0, false);
	for (unsigned feature = 1; !code && feature <= wanted; feature <<= 1) {
		code = wanted & feature ? try_features(kernel, feature, false) : EINVAL;
		if (!code)
			kernel->features |= feature;
		else if (means_unknown_feature(code))
			code = 0;
	}
	return code;
}

/* From Linux 6.1 on, where there is SVE. Frames that hold its registers are sized by it. */
static void find_vector_length(struct kernel *kernel)
{
	struct sampling_options sampling = {.call_graph = CALL_GRAPH_FP, .stack_copy_size = 8};
	struct selector selector = {.user = true, .period = NS_PER_S};
	struct encoding cycles = {.type = PERF_TYPE_HARDWARE};

	kernel->core_register_mask = UINT64_C(1) << A64_VG;

	struct perf_event_attr attr = attr_for_event(kernel, &selector, &cycles, &sampling);

	if (kernel_try(kernel, &attr, 0, NO_CPU))
		kernel->core_register_mask = 0;
}

struct error *kernel_probe(uint32_t cpu, struct kernel *kernel)
{
	const struct arch *arch = arch_get(kernel_arch());

	*kernel = (struct kernel){.register_mask = arch ? arch->perf_register_mask : 0};

	int code = find_features(kernel);

	if (!code && cpu != NO_CPU) {
		struct perf_event_attr attr = attr_for_dummy(kernel, NULL);

		code = kernel_try(kernel, &attr, -1, cpu);
	}
	if (code)
		return refusal(code, cpu != NO_CPU);
	if (arch == &arch_aarch64)
		find_vector_length(kernel);
	code = try_features(kernel, kernel->features, true);
	kernel->allows_kernel_mode = !code;
	return !code || is_denial(code) ? NULL : kernel_open_error(code);
}
