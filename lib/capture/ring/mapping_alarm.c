#include "mapping_alarm.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* The header, and one of data that nobody reads. */
#define PAGES 2

struct error *mapping_alarm_open(const struct kernel *kernel, struct perf_event_attr dummy,
				 pid_t pid, uint32_t cpu, struct mapping_alarm *alarm)
{
	dummy.mmap = dummy.watermark = 1;
	dummy.wakeup_watermark = 1;
	dummy.inherit = pid > 0;
	dummy.disabled = 0;
	alarm->fd = kernel_open(kernel, &dummy, pid, cpu, -1);
	if (alarm->fd < 0)
		return error_errno(-alarm->fd, "perf_event_open failed");
	/* The kernel writes round and round a ring that is mapped for reading alone. */
	alarm->pages = mmap(NULL, PAGES * page_size(), PROT_READ, MAP_SHARED, alarm->fd, 0);
	if (alarm->pages != MAP_FAILED)
		return NULL;

	struct error *error = error_errno(errno, "cannot map a ring");

	close(alarm->fd);
	return error;
}

void mapping_alarm_close(const struct mapping_alarm *alarm)
{
	munmap(alarm->pages, PAGES * page_size());
	close(alarm->fd);
}
