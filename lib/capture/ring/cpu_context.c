#include "cpu_context.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/procfs.h"
#include "base/text.h"

size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

size_t mlock_kb_for_ring(size_t ring_size)
{
	return (size_t)kernel_setting("perf_event_mlock_kb", 516) +
	       (ring_size + page_size()) / 1024;
}

static struct error *map_error(int code, size_t ring_size)
{
	struct rlimit limit = {0};

	if (code != EPERM)
		return error_errno(code, "cannot map a ring of %s", format_size(ring_size).text);
	getrlimit(RLIMIT_MEMLOCK, &limit);

	struct error *error = error_new(
		"a ring of %s for each CPU is over the limit of locked memory, which is %ld KiB a "
		"CPU for all of a user's recorders and %s more; allow more with `sudo sysctl "
		"kernel.perf_event_mlock_kb=%zu`%s",
		format_size(ring_size).text, kernel_setting("perf_event_mlock_kb", 516),
		format_size(limit.rlim_cur).text, mlock_kb_for_ring(ring_size),
		ring_size > page_size() ? ", or lower -m" : "");

	error->code = code;
	return error;
}

struct error *cpu_context_create(const struct kernel *kernel, struct perf_event_attr attr,
				 pid_t pid, uint32_t cpu, size_t ring_size,
				 struct cpu_context **context)
{
	attr.watermark = 1;
	attr.wakeup_watermark = (uint32_t)(ring_size / 4);

	int fd = kernel_open(kernel, &attr, pid, cpu, -1);

	if (fd < 0)
		return kernel_open_error(-fd);

	uint8_t *pages =
		mmap(NULL, page_size() + ring_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (pages == MAP_FAILED) {
		struct error *error = map_error(errno, ring_size);

		close(fd);
		return error;
	}
	*context = NEW(struct cpu_context);
	**context = (struct cpu_context){
		cpu, fd, {(void *)pages, pages + page_size(), ring_size}, .references = 1};
	return NULL;
}

struct error *cpu_context_join(struct cpu_context *context, int fd)
{
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, context->fd))
		return error_errno(errno, "cannot send an event to its CPU's ring");
	context->references++;
	return NULL;
}

void cpu_context_release(struct cpu_context *context)
{
	if (!context || --context->references)
		return;
	munmap(context->ring.header, page_size() + context->ring.size);
	close(context->fd);
	free(context);
}

static struct error *create_all(const struct kernel *kernel, struct perf_event_attr attr,
				const struct id_list *cpus, size_t ring_size,
				struct cpu_contexts *contexts)
{
	array_for_each(cpu, cpus) {
		struct cpu_context *context = NULL;
		struct error *error =
			cpu_context_create(kernel, attr, 0, *cpu, ring_size, &context);

		if (!error)
			array_push(contexts, context);
		else if (error->code == ENODEV)
			error_free(error);
		else
			return error;
	}
	return contexts->count ? NULL : error_new("no CPU is online");
}

struct error *cpu_contexts_create(const struct kernel *kernel, struct perf_event_attr attr,
				  const struct id_list *cpus, size_t *ring_size, size_t smallest,
				  struct cpu_contexts *contexts)
{
	for (;; *ring_size /= 2) {
		struct error *error = create_all(kernel, attr, cpus, *ring_size, contexts);

		if (!error)
			return NULL;
		cpu_contexts_release(contexts);
		if (*ring_size <= smallest || (error->code != EPERM && error->code != ENOMEM))
			return error;
		error_free(error);
	}
}

struct error *cpu_contexts_drain(const struct cpu_contexts *contexts,
				 const struct ring_reader *reader)
{
	array_for_each(context, contexts)
		TRY(ring_drain(&(*context)->ring, reader));
	return NULL;
}

void cpu_contexts_release(struct cpu_contexts *contexts)
{
	array_for_each(context, contexts)
		cpu_context_release(*context);
	array_free(contexts);
}
