/* Sleeps until the rings should be read. */
#include <errno.h>
#include <limits.h>
#include <sys/eventfd.h>

#include "base/clock.h"
#include "lib/capture/private.h"

/* Forks and exits set off an alarm too, and come by the thousand. */
#define ALARM_REST (4 * NS_PER_MS)

static void poll_for(struct capture *capture, int fd)
{
	array_push(&capture->polled, (struct pollfd){.fd = fd, .events = POLLIN});
}

/* Without an alarm, the rings are still read in their own time. */
static bool is_lack_of_room(int code)
{
	return code == EPERM || code == ENOMEM || code == EMFILE || code == ENODEV;
}

/* On running tasks it would take a descriptor for each thread on each CPU. */
static struct error *open_alarms(struct capture *capture)
{
	struct perf_event_attr dummy = attr_for_dummy(&capture->kernel, capture->sampling);
	pid_t pid = capture->target.whole_cpus ? -1 : capture->workload.pid;
	struct mapping_alarm alarm;

	if (!capture->target.whole_cpus && target_is_attached(&capture->options->target))
		return NULL;
	array_for_each(context, &capture->contexts) {
		struct error *error =
			mapping_alarm_open(&capture->kernel, dummy, pid, (*context)->cpu, &alarm);

		if (error && !is_lack_of_room(error->code))
			return error;
		if (!error) {
			array_push(&capture->alarms, alarm);
			poll_for(capture, alarm.fd);
		}
		error_free(error);
	}
	return NULL;
}

struct error *rings_prepare_waiting(struct capture *capture)
{
	capture->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (capture->wake_fd < 0)
		return error_errno(errno, "cannot wait for samples");
	poll_for(capture, capture->wake_fd);
	array_for_each(context, &capture->contexts)
		poll_for(capture, (*context)->fd);
	return open_alarms(capture);
}

/* A ring that wakes at each sample is read by the clock instead. Returns whether there is one. */
static bool pass_over_busy_rings(struct capture *capture)
{
	struct pollfd *polled = &capture->polled.items[1];
	bool has_one = false;

	array_for_each(context, &capture->contexts) {
		polled->fd = (*context)->wakes_at_each_sample ? -1 : (*context)->fd;
		has_one |= polled++->fd < 0;
	}
	return has_one;
}

bool capture_poll(struct capture *capture, uint64_t timeout_ns)
{
	if (pass_over_busy_rings(capture))
		timeout_ns = MIN(timeout_ns, rings_time_to_fill(capture) / 6);

	struct pollfd *polled = capture->polled.items;
	size_t first_alarm = capture->polled.count - capture->alarms.count;
	size_t count = capture->alarms_rest ? first_alarm : capture->polled.count;
	uint64_t wait_ns = capture->alarms_rest ? MIN(timeout_ns, ALARM_REST) : timeout_ns;
	struct timespec wait = {(time_t)MIN(wait_ns / NS_PER_S, INT_MAX),
				(long)(wait_ns % NS_PER_S)};
	eventfd_t wakes;

	capture->alarms_rest = false;
	if (ppoll(polled, count, &wait, NULL) <= 0)
		return false;
	if (polled[0].revents)
		eventfd_read(capture->wake_fd, &wakes);
	for (size_t i = first_alarm; i < count; i++) {
		capture->alarms_rest |= polled[i].revents != 0;
		if (polled[i].revents & POLLHUP)
			polled[i].fd = -1;
	}
	return true;
}

void capture_wake(struct capture *capture)
{
	eventfd_write(capture->wake_fd, 1);
}
