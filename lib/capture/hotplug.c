/* The kernel refuses events on an offline CPU, and ends for good those of one that goes offline. */
#include <string.h>
#include <sys/ioctl.h>

#include "base/file.h"
#include "base/procfs.h"
#include "private.h"

/* Changes with every CPU that comes or goes, even if it is back by now, as after a suspend. */
static uint64_t read_state(void)
{
	AUTO_FREE char *online = file_read_text("/sys/devices/system/cpu/online");
	AUTO_FREE char *changes = file_read_text("/sys/kernel/uevent_seqnum");

	return hash_bytes(online ?: "", online ? strlen(online) : 0,
			  changes ? strtoull(changes, NULL, 10) : 0);
}

static bool belongs_to(const struct counter *counter, uint32_t cpu)
{
	return counter->cpu == cpu && counter->is_leader &&
	       !(counter->encoding && encoding_is_uncore(counter->encoding));
}

/* The time of an event that was ended stands still. */
static bool is_measured(const struct capture *capture, uint32_t cpu)
{
	array_for_each(counter, &capture->counters) {
		struct readout before, after;

		if (!belongs_to(counter, cpu))
			continue;
		error_free(kernel_read(counter->fd, &before));
		error_free(kernel_read(counter->fd, &after));
		if (after.enabled_ns > before.enabled_ns)
			return true;
	}
	return false;
}

/* The old counters keep what they have counted. */
static struct error *reopen(struct capture *capture, uint32_t cpu)
{
	size_t first = capture->counters.count;

	array_for_each(counter, &capture->counters) {
		if (!belongs_to(counter, cpu))
			continue;
		ioctl(counter->fd, PERF_EVENT_IOC_DISABLE, 0);
		counter->is_leader = false;
	}
	TRY(counters_open_on_cpu(capture, cpu));
	if (capture->sampling)
		TRY(rings_expect_counters(capture, first));
	if (capture->sampling && capture->counters.count > first) {
		struct cpu_context *context = array_last(&capture->counters)->context;

		context->online_time = clock_ns(CLOCK_MONOTONIC);
		context->lost_reports = 0;
	}
	counters_join_from(capture, first);
	return NULL;
}

struct error *hotplug_check(struct capture *capture)
{
	AUTO_ARRAY struct id_list online = {0};
	uint64_t now = clock_ns(CLOCK_MONOTONIC);

	/* Events that are off stand still too. */
	if (!capture->supervision.enabled ||
	    now - capture->cpus_checked_time < HOTPLUG_INTERVAL_NS / 2)
		return NULL;
	capture->cpus_checked_time = now;

	uint64_t state = read_state();
	struct error *error = NULL;

	if (state == capture->cpus_state)
		return NULL;
	capture->cpus_state = state;
	read_cpu_list("online", &online);
	array_for_each(cpu, &online) {
		if (error || is_measured(capture, *cpu))
			continue;
		pthread_mutex_lock(&capture->counters_lock);
		error = reopen(capture, *cpu);
		pthread_mutex_unlock(&capture->counters_lock);
	}
	return error;
}
