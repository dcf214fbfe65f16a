#include "encode.h"

#include <endian.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>

/* A sample's other fields take under 16 words. */
#define MAX_CHAIN_WORDS (ABI_RECORD_MAX_SIZE / sizeof(uint64_t) - 16)

static void put_zeroes(struct buffer *out, size_t count)
{
	memset(buffer_grow(out, count), 0, count);
}

size_t perf_begin_record(struct buffer *out, uint32_t type, uint16_t misc)
{
	size_t start = out->size;

	buffer_put_u32(out, type);
	buffer_put_u16(out, misc);
	buffer_put_u16(out, 0);
	return start;
}

void perf_end_record(struct buffer *out, size_t start)
{
	uint16_t size = htole16(out->size - start);

	memcpy(out->bytes + start + offsetof(struct perf_event_header, size), &size, sizeof(size));
}

void perf_put_text(struct buffer *out, const char *text)
{
	size_t length = strnlen(text, PATH_MAX - 1);

	buffer_put(out, text, length);
	put_zeroes(out, sizeof(uint64_t) - length % sizeof(uint64_t));
}

void perf_put_build_id(struct buffer *out, const struct build_id *id)
{
	size_t size = MIN(id->size, ABI_BUILD_ID_SIZE);

	buffer_put(out, id->bytes, size);
	put_zeroes(out, ABI_BUILD_ID_SIZE - size);
}

static uint64_t sample_type(const struct perf_summary *summary)
{
	return PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
	       PERF_SAMPLE_PERIOD | (summary->has_data_addresses ? PERF_SAMPLE_ADDR : 0) |
	       (summary->cpu_count ? PERF_SAMPLE_CPU : 0) |
	       (summary->has_chains ? PERF_SAMPLE_CALLCHAIN : 0);
}

static uint64_t attr_flags(const struct event *event)
{
	return 1U << ATTR_MMAP | 1U << ATTR_MMAP2 | 1U << ATTR_COMM | 1U << ATTR_TASK |
	       1U << ATTR_SAMPLE_ID_ALL | (event->scope == SCOPE_KERNEL) << ATTR_EXCLUDE_USER |
	       (event->scope == SCOPE_USER) << ATTR_EXCLUDE_KERNEL |
	       (event->frequency != 0) << ATTR_FREQ;
}

void perf_encode_attr(const struct perf_summary *summary, const struct event *event,
		      struct buffer *out)
{
	size_t end = out->size + PERF_WRITTEN_ATTR_SIZE;

	/* perf refuses a tracepoint without the description of its fields. */
	buffer_put_u32(out, event->type == PERF_TYPE_TRACEPOINT ? PERF_TYPE_RAW : event->type);
	buffer_put_u32(out, PERF_WRITTEN_ATTR_SIZE);
	buffer_put_u64(out, event->config);
	buffer_put_u64(out, event->frequency ? event->frequency : event->period);
	buffer_put_u64(out, sample_type(summary));
	buffer_put_u64(out, 0); /* read format */
	buffer_put_u64(out, attr_flags(event));
	put_zeroes(out, end - out->size);
}

static void put_thread(struct buffer *out, const struct record *record)
{
	buffer_put_u32(out, record->pid);
	buffer_put_u32(out, record->tid);
}

static void put_cpu(const struct perf_summary *summary, const struct record *record,
		    struct buffer *out)
{
	if (summary->cpu_count)
		buffer_put_u64(out, record->cpu);
}

static void put_chain(struct buffer *out, uint64_t context, const uint64_t *addresses, size_t count)
{
	if (count)
		buffer_put_u64(out, context);
	for (size_t i = 0; i < count; i++)
		buffer_put_u64(out, addresses[i]);
}

static bool is_too_long(const struct raw_sample *sample)
{
	return sample->kernel_chain.count + sample->user_chain.count > MAX_CHAIN_WORDS;
}

bool perf_chain_is_cut(const struct raw_sample *sample)
{
	return sample->has_chain_end || is_too_long(sample);
}

static void put_chains(struct buffer *out, const struct raw_sample *sample)
{
	size_t kernel = MIN(sample->kernel_chain.count, MAX_CHAIN_WORDS);
	size_t user = MIN(sample->user_chain.count, MAX_CHAIN_WORDS - kernel);
	bool is_cut = perf_chain_is_cut(sample);
	uint64_t mark =
		PERF_OWN_CUT_MARK + (is_too_long(sample) ? STACK_DEPTH_LIMIT : sample->chain_end);

	buffer_put_u64(out, kernel + (kernel != 0) + user + (user != 0) + (is_cut ? 2 : 0));
	put_chain(out, PERF_CONTEXT_KERNEL, sample->kernel_chain.addresses, kernel);
	put_chain(out, PERF_CONTEXT_USER, sample->user_chain.addresses, user);
	put_chain(out, PERF_CONTEXT_KERNEL, &mark, is_cut);
}

static void put_sample(const struct perf_summary *summary, const struct record *record,
		       struct buffer *out)
{
	const struct raw_sample *sample = &record->sample;

	perf_begin_record(out, PERF_RECORD_SAMPLE,
			  sample->in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER);
	buffer_put_u64(out, perf_written_id(record->event));
	buffer_put_u64(out, sample->ip);
	put_thread(out, record);
	buffer_put_u64(out, record->time);
	if (summary->has_data_addresses)
		buffer_put_u64(out, sample->data_address);
	put_cpu(summary, record, out);
	buffer_put_u64(out, sample->period);
	if (summary->has_chains)
		put_chains(out, sample);
}

/*
 * A build ID here tells two files of one path apart, which the header's list cannot. The kernel's
 * mappings go without, because samply looks for them only in the older kind of record.
 */
static void put_mapping(const struct record *record, struct buffer *out)
{
	const struct raw_mapping *mapping = &record->mapping;

	if (mapping->in_kernel)
		perf_begin_record(out, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL);
	else
		perf_begin_record(out, PERF_RECORD_MMAP2,
				  PERF_RECORD_MISC_USER |
					  (mapping->build_id.size ? ABI_MISC_MMAP_BUILD_ID : 0));
	put_thread(out, record);
	buffer_put_u64(out, mapping->start);
	buffer_put_u64(out, mapping->size);
	buffer_put_u64(out, mapping->file_offset);
	if (!mapping->in_kernel) {
		buffer_put_u32(out, MIN(mapping->build_id.size, ABI_BUILD_ID_SIZE));
		perf_put_build_id(out, &mapping->build_id);
		buffer_put_u32(out, PROT_READ | PROT_EXEC);
		buffer_put_u32(out, MAP_PRIVATE);
	}
	perf_put_text(out, mapping->path);
}

static void put_comm(const struct record *record, struct buffer *out)
{
	perf_begin_record(out, PERF_RECORD_COMM, record->comm.is_exec ? ABI_MISC_COMM_EXEC : 0);
	put_thread(out, record);
	perf_put_text(out, record->comm.name);
}

static void put_task(const struct record *record, struct buffer *out)
{
	perf_begin_record(out, record->type == RECORD_FORK ? PERF_RECORD_FORK : PERF_RECORD_EXIT,
			  0);
	buffer_put_u32(out, record->pid);
	buffer_put_u32(out, record->fork.parent_pid);
	buffer_put_u32(out, record->tid);
	buffer_put_u32(out, record->fork.parent_tid);
	buffer_put_u64(out, record->time);
}

static void put_lost(const struct record *record, struct buffer *out)
{
	perf_begin_record(out, ABI_RECORD_LOST_SAMPLES, 0);
	buffer_put_u64(out, record->lost);
}

static void put_throttle(const struct record *record, struct buffer *out)
{
	perf_begin_record(out, PERF_RECORD_THROTTLE, 0);
	buffer_put_u64(out, record->time);
	buffer_put_u64(out, perf_written_id(record->event));
	buffer_put_u64(out, perf_written_id(record->event)); /* the stream */
}

static void put_trailer(const struct perf_summary *summary, const struct record *record,
			struct buffer *out)
{
	put_thread(out, record);
	buffer_put_u64(out, record->time);
	put_cpu(summary, record, out);
	buffer_put_u64(out, perf_written_id(record->event));
}

/* The one kind of record that gives perf a name for an address without a file. */
void perf_encode_cut_mark(const struct perf_summary *summary, uint64_t time, struct buffer *out)
{
	size_t start = perf_begin_record(out, ABI_RECORD_KSYMBOL, PERF_RECORD_MISC_KERNEL);

	buffer_put_u64(out, PERF_OWN_CUT_MARK);
	buffer_put_u32(out, STACK_END_COUNT);
	buffer_put_u16(out, ABI_KSYMBOL_OUT_OF_LINE);
	buffer_put_u16(out, 0); /* flags */
	perf_put_text(out, "[truncated]");
	put_trailer(summary, &(struct record){.time = time}, out);
	perf_end_record(out, start);
}

/* perf then warns that it has lost a chunk. How many samples that held is not known. */
void perf_encode_damage(const struct perf_summary *summary, struct buffer *out)
{
	size_t start = perf_begin_record(out, PERF_RECORD_LOST, 0);

	buffer_put_u64(out, perf_written_id(0));
	buffer_put_u64(out, 0);
	put_trailer(summary, &(struct record){.time = summary->end_time}, out);
	perf_end_record(out, start);
}

void perf_encode_record(const struct perf_summary *summary, const struct record *record,
			struct buffer *out)
{
	size_t start = out->size;

	if (record->type == RECORD_SAMPLE)
		put_sample(summary, record, out);
	else if (record->type == RECORD_MAPPING)
		put_mapping(record, out);
	else if (record->type == RECORD_COMM)
		put_comm(record, out);
	else if (record->type == RECORD_LOST)
		put_lost(record, out);
	else if (record->type == RECORD_THROTTLE)
		put_throttle(record, out);
	else
		put_task(record, out);
	if (record->type != RECORD_SAMPLE)
		put_trailer(summary, record, out);
	perf_end_record(out, start);
}
