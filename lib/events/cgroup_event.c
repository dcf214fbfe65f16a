#include "events/cgroup_event.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

int kernel_open_in_cgroup(const struct kernel *kernel, const struct perf_event_attr *attr,
			  int cgroup_fd, uint32_t cpu, int leader)
{
	struct perf_event_attr sent = *attr;
	unsigned long flags = kernel->features & FEATURE_CLOSE_ON_EXEC ? PERF_FLAG_FD_CLOEXEC : 0;
	int fd = (int)syscall(SYS_perf_event_open, &sent, cgroup_fd, (int)cpu, leader,
			      flags | PERF_FLAG_PID_CGROUP);

	return fd < 0 ? -errno : fd;
}
