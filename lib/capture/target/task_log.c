#include "task_log.h"

#include <unistd.h>

#include "format/perf_record.h"
#include "lib/capture/ring/cpu_context.h"

#define RING_SIZE (64U << 10)

struct task_entry {
	uint32_t tid, parent;
};

struct task_log {
	const struct kernel *kernel;
	struct perf_event_attr attr;
	struct cpu_contexts contexts;
	struct perf_decoder *decoder;
	ARRAY(int) fds;
	size_t last_first_fd;
	uint32_t last_tid;
	ARRAY(struct task_entry) entries;
	struct map parents;
	bool has_gaps;
};

struct error *task_log_create(const struct kernel *kernel, const struct id_list *cpus,
			      struct task_log **log)
{
	AUTO(task_log) *created = NEW(struct task_log);
	size_t ring_size = MAX(RING_SIZE, page_size());

	created->kernel = kernel;
	created->attr = attr_for_dummy(kernel, &(struct sampling_options){0});
	created->decoder = perf_decoder_create(HOST_IS_BIG_ENDIAN);
	TRY(cpu_contexts_create(kernel, created->attr, cpus, &ring_size, page_size(),
				&created->contexts));
	created->attr.disabled = 0;
	created->attr.inherit = created->attr.task = 1;
	*log = TAKE(created);
	return NULL;
}

struct error *task_log_follow(struct task_log *log, uint32_t tid)
{
	log->last_first_fd = log->fds.count;
	log->last_tid = tid;
	array_for_each(context, &log->contexts) {
		int fd = kernel_open(log->kernel, &log->attr, (pid_t)tid, (*context)->cpu, -1);
		struct readout reading;

		if (fd < 0)
			return kernel_open_error(-fd);
		array_push(&log->fds, fd);
		TRY(kernel_read(fd, &reading));
		TRY(perf_decoder_add(log->decoder, &log->attr, reading.id, 0));
		TRY(cpu_context_join(*context, fd));
		/* The log keeps its contexts for longer than any of its events. */
		cpu_context_release(*context);
	}
	return NULL;
}

static struct error *take_record(void *context, const uint8_t *bytes, size_t size)
{
	struct task_log *log = context;
	struct record *record;

	TRY(perf_decode(log->decoder, bytes, size, &record));
	if (!record)
		return NULL;

	log->has_gaps |= record->type == RECORD_LOST;
	if (record->type == RECORD_FORK) {
		map_set(&log->parents, record->tid, record->fork.parent_tid);
		array_push(&log->entries,
			   (struct task_entry){record->tid, record->fork.parent_tid});
	}
	return NULL;
}

struct error *task_log_update(struct task_log *log)
{
	return cpu_contexts_drain(&log->contexts, &(struct ring_reader){take_record, log});
}

void task_log_unfollow(struct task_log *log)
{
	while (log->fds.count > log->last_first_fd)
		close(log->fds.items[--log->fds.count]);
	error_free(task_log_update(log));
	array_for_each(entry, &log->entries)
		if (entry->parent == log->last_tid)
			map_set(&log->parents, entry->tid, 0);
}

uint32_t task_log_creator(const struct task_log *log, uint32_t tid)
{
	return (uint32_t)map_get(&log->parents, tid);
}

bool task_log_has_gaps(const struct task_log *log)
{
	return log->has_gaps;
}

void task_log_destroy(struct task_log *log)
{
	array_for_each(fd, &log->fds)
		close(*fd);
	cpu_contexts_release(&log->contexts);
	perf_decoder_destroy(log->decoder);
	array_free(&log->fds);
	array_free(&log->entries);
	map_free(&log->parents, NULL);
	free(log);
}
