// host only: qemu-user has no perf_event_open
// link: -Wl,--wrap=syscall,--wrap=mmap64,--wrap=ioctl
/* Fails each open, mmap and ioctl of a set-up in turn, and looks for what is left. */
#include "support/unit.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/procfs.h"
#include "capture/capture.h"

long __real_syscall(long number, ...);
void *__real_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset);
int __real_ioctl(int fd, unsigned long request, ...);
long __wrap_syscall(long number, void *attr, int pid, int cpu, int leader, unsigned long flags);
void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset);
int __wrap_ioctl(int fd, unsigned long request, long value);

static long calls_left = -1;
static char marker[] = "/tmp/armprof-started-XXXXXX";
static char *command[] = {"rm", marker, NULL};

static bool fails_now(int code)
{
	if (calls_left < 0 || calls_left--)
		return false;
	errno = code;
	return true;
}

long __wrap_syscall(long number, void *attr, int pid, int cpu, int leader, unsigned long flags)
{
	return fails_now(ENFILE) ? -1 : __real_syscall(number, attr, pid, cpu, leader, flags);
}

void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
	/* A sanitizer's own mappings come here too. */
	if (flags == MAP_SHARED && fails_now(EIO))
		return MAP_FAILED;
	return __real_mmap64(address, size, protection, flags, fd, offset);
}

int __wrap_ioctl(int fd, unsigned long request, long value)
{
	return fails_now(EIO) ? -1 : __real_ioctl(fd, request, value);
}

static size_t count_descriptors(void)
{
	AUTO_ARRAY struct id_list fds = {0};

	read_numbered_entries("/proc/self/fd", &fds);
	return fds.count;
}

static bool has_ring(void)
{
	AUTO_FREE char *maps = file_read_text("/proc/self/maps");

	return strstr(maps, "perf_event");
}

/* Returns whether the set-up got through all its calls. */
static bool open_with_failure(const struct capture_options *options, long call)
{
	size_t descriptors = count_descriptors();
	struct warnings warnings = {0};
	struct capture *capture = NULL;

	calls_left = call;

	struct error *error = capture_open(options, &warnings, &capture);
	bool is_whole = calls_left >= 0;

	calls_left = -1;
	if (is_whole) {
		assert_no_error(error);
		assert_int_equal(has_ring(), options->sampling != NULL);
		capture_destroy(capture);
	} else {
		assert_non_null(error);
		error_free(error);
	}
	warnings_free(&warnings);
	assert_int_equal(count_descriptors(), descriptors);
	assert_false(has_ring());
	assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
	assert_int_equal(access(marker, F_OK), 0);
	return is_whole;
}

static void fail_each_call(struct capture_options options)
{
	const char *events = "{cpu-clock,page-faults}:u";
	long call = 0;

	options.events = (struct string_list){&events, 1, 1};
	options.target.command = command;
	while (!open_with_failure(&options, call))
		call++;
	assert_true(call >= (options.sampling ? 10 : 6));
}

static const struct sampling_options sampling = {.call_graph = CALL_GRAPH_FP, .ring_pages = 8};

static void recording_a_command(void **state)
{
	(void)state;
	fail_each_call((struct capture_options){.sampling = &sampling});
	fail_each_call((struct capture_options){.sampling = &sampling, .schedule.delay_ns = 1});
}

static void recording_a_process(void **state)
{
	uint32_t pid = (uint32_t)getpid();

	(void)state;
	fail_each_call(
		(struct capture_options){.sampling = &sampling, .target.pids = {&pid, 1, 1}});
}

static void counting_by_thread(void **state)
{
	(void)state;
	fail_each_call((struct capture_options){.split = SPLIT_BY_THREAD});
}

static void the_command_never_starts_if_the_recorder_dies(void **state)
{
	int ends[2];
	char byte;

	(void)state;
	assert_int_equal(pipe(ends), 0);
	if (!fork()) {
		struct capture_options options = {.target.command = command};
		struct capture *capture;

		_exit(capture_open(&options, &(struct warnings){0}, &capture) != NULL);
	}
	close(ends[1]);
	/* The held child has the pipe too, so its end shows. */
	assert_int_equal(read(ends[0], &byte, 1), 0);
	close(ends[0]);

	int status;

	assert_true(wait(&status) > 0 && status == 0);
	assert_int_equal(access(marker, F_OK), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(recording_a_command),
		cmocka_unit_test(recording_a_process),
		cmocka_unit_test(counting_by_thread),
		cmocka_unit_test(the_command_never_starts_if_the_recorder_dies),
	};

	close(mkstemp(marker));

	int failures = cmocka_run_group_tests(tests, NULL, NULL);

	unlink(marker);
	return failures;
}
