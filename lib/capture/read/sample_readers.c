#include "capture/sample_readers.h"

#include <unistd.h>

#include "cpu_reader.h"

#define LARGEST_MAILBOX (8U << 20)
#define MAILBOX_PART_OF_MEMORY 32
/* With no more CPUs than this, all get a reader at once, since the thread may move to any. */
#define FEW_CPUS 8
#define WISH_LASTS (5 * NS_PER_S)
#define TIDYING_INTERVAL NS_PER_S

struct sample_readers {
	struct reader_setting setting;
	ARRAY(struct cpu_reader *) by_cpu;
	uint64_t tidied_time, found_time;
};

struct sample_readers *sample_readers_create(struct capture *capture, struct reader_threads threads)
{
	struct sample_readers *readers = NEW(struct sample_readers);
	struct reader_setting *setting = &readers->setting;
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * page_size();

	setting->capture = capture;
	setting->threads = threads;
	setting->subjects.kernel = &capture->kernel;
	setting->mailbox.limit = (size_t)MIN(memory / MAILBOX_PART_OF_MEMORY, LARGEST_MAILBOX);
	pthread_mutex_init(&setting->subjects.lock, NULL);
	pthread_mutex_init(&setting->mailbox.lock, NULL);
	return readers;
}

size_t sample_readers_largest_read(const struct sample_readers *readers)
{
	return readers->setting.mailbox.limit / 8 * 3;
}

void sample_readers_wish(struct sample_readers *readers, uint32_t tid, struct stack_wish wish)
{
	subjects_wish(&readers->setting.subjects, tid, wish);
}

void sample_readers_leave_thread(struct sample_readers *readers, uint32_t tid)
{
	subjects_remove_thread(&readers->setting.subjects, tid);
}

void sample_readers_follow(struct sample_readers *readers, uint32_t pid,
			   struct runtime_reader runtime)
{
	subjects_follow(&readers->setting.subjects, pid, runtime);
}

void sample_readers_leave_process(struct sample_readers *readers, uint32_t pid)
{
	subjects_remove_process(&readers->setting.subjects, pid);
}

static void keep_awake(struct sample_readers *readers, struct cpu_context *context)
{
	array_extend(&readers->by_cpu, (size_t)context->cpu + 1);

	struct cpu_reader **reader = &readers->by_cpu.items[context->cpu];

	*reader = *reader ?: cpu_reader_start(&readers->setting, context);
	cpu_reader_keep_awake(*reader);
}

void sample_readers_keep_awake(struct sample_readers *readers, uint32_t cpu)
{
	const struct cpu_contexts *contexts = &readers->setting.capture->contexts;

	array_for_each(context, contexts)
		if (contexts->count <= FEW_CPUS || (*context)->cpu == cpu)
			keep_awake(readers, *context);
}

struct read_result sample_readers_find(struct sample_readers *readers, const struct record *sample)
{
	struct cpu_reader *reader =
		sample->cpu < readers->by_cpu.count ? readers->by_cpu.items[sample->cpu] : NULL;

	if (!reader)
		return (struct read_result){.stands_for = 1};

	struct letters *letters = cpu_reader_letters(reader);
	const struct letter *letter =
		mailbox_advance(&readers->setting.mailbox, letters, sample->time);

	if (letter && letter->tid != sample->tid)
		letter = NULL;
	if (letter)
		readers->found_time = sample->time;
	return (struct read_result){letter ? &letter->read : NULL,
				    duty_cycle_weight(&letters->cycle, sample->time)};
}

void sample_readers_expire(struct sample_readers *readers, uint64_t time)
{
	array_for_each(reader, &readers->by_cpu)
		if (*reader)
			mailbox_advance(&readers->setting.mailbox, cpu_reader_letters(*reader),
					time);
	if (time < readers->tidied_time + TIDYING_INTERVAL)
		return;
	readers->tidied_time = time;
	subjects_remove_idle(&readers->setting.subjects, time - MIN(time, WISH_LASTS));
	if (time > readers->found_time + TIDYING_INTERVAL)
		mailbox_free_spares(&readers->setting.mailbox);
}

void sample_readers_destroy(struct sample_readers *readers)
{
	array_for_each(reader, &readers->by_cpu)
		if (*reader)
			cpu_reader_destroy(*reader);
	array_free(&readers->by_cpu);
	subjects_free(&readers->setting.subjects);
	mailbox_free_spares(&readers->setting.mailbox);
	pthread_mutex_destroy(&readers->setting.mailbox.lock);
	free(readers);
}
