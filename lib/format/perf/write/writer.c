#include "base/text.h"
#include "encode.h"

#define VERSION PERF_OWN_VERSION ARMPROF_VERSION PERF_OWN_MARKS_CUTS
#define ROUND_SIZE (256U << 10)
#define FILE_ATTR_SIZE (PERF_WRITTEN_ATTR_SIZE + PERF_SECTION_SIZE)

struct perf_writer {
	const struct perf_summary *summary;
	FILE *out; /* NULL while only measuring */
	struct buffer pending;
	uint64_t size;
	bool has_named_cut_mark;
};

static const enum perf_feature written_features[] = {
	FEATURE_BUILD_ID,   FEATURE_HOSTNAME,	 FEATURE_OSRELEASE, FEATURE_VERSION,
	FEATURE_ARCH,	    FEATURE_NRCPUS,	 FEATURE_CPUDESC,   FEATURE_CMDLINE,
	FEATURE_EVENT_DESC, FEATURE_SAMPLE_TIME,
};

static void flush(struct perf_writer *writer)
{
	if (writer->out && writer->pending.size)
		fwrite(writer->pending.bytes, 1, writer->pending.size, writer->out);
	writer->size += writer->pending.size;
	writer->pending.size = 0;
}

/* Without rounds, a reader holds the whole file in memory to sort it. */
static void finish_round(struct perf_writer *writer)
{
	perf_end_record(&writer->pending,
			perf_begin_record(&writer->pending, TOOL_RECORD_FINISHED_ROUND, 0));
	flush(writer);
}

void perf_writer_put(struct perf_writer *writer, const struct record *record)
{
	if (record->type == RECORD_SAMPLE && !writer->has_named_cut_mark &&
	    perf_chain_is_cut(&record->sample)) {
		perf_encode_cut_mark(writer->summary, record->time, &writer->pending);
		writer->has_named_cut_mark = true;
	}
	perf_encode_record(writer->summary, record, &writer->pending);
	if (writer->pending.size >= ROUND_SIZE)
		finish_round(writer);
}

static void put_string(struct buffer *out, const char *text)
{
	AUTO_BUFFER struct buffer padded = {0};

	perf_put_text(&padded, text ? text : "");
	buffer_put_u32(out, padded.size);
	buffer_put(out, padded.bytes, padded.size);
}

static void put_build_ids(const struct perf_summary *summary, struct buffer *out)
{
	array_for_each(file, &summary->files) {
		bool is_kernel = text_starts_with(file->path, PERF_KERNEL_NAME);
		uint16_t mode = file->in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
		size_t start = perf_begin_record(out, TOOL_RECORD_BUILD_ID,
						 mode | PERF_MISC_BUILD_ID_SIZE);

		buffer_put_u32(out, UINT32_MAX); /* the host, and not a guest */
		perf_put_build_id(out, &file->build_id);
		buffer_put_u32(out, MIN(file->build_id.size, ABI_BUILD_ID_SIZE));
		perf_put_text(out, is_kernel ? PERF_KERNEL_NAME : file->path);
		buffer_put_u32(out, 0); /* keeps the next record aligned */
		perf_end_record(out, start);
	}
}

static void put_command_line(const char *command, struct buffer *out)
{
	buffer_put_u32(out, command ? 3 : 1);
	put_string(out, "armprof");
	if (command) {
		put_string(out, "--");
		put_string(out, command);
	}
}

static void put_event_names(const struct perf_summary *summary, struct buffer *out)
{
	buffer_put_u32(out, summary->events.count);
	buffer_put_u32(out, PERF_WRITTEN_ATTR_SIZE);
	for (uint32_t i = 0; i < summary->events.count; i++) {
		perf_encode_attr(summary, &summary->events.items[i], out);
		buffer_put_u32(out, 1);
		put_string(out, summary->events.items[i].name);
		buffer_put_u64(out, perf_written_id(i));
	}
}

static void put_feature(const struct perf_summary *summary, enum perf_feature feature,
			struct buffer *out)
{
	switch (feature) {
	case FEATURE_BUILD_ID:
		put_build_ids(summary, out);
		break;
	case FEATURE_OSRELEASE:
		put_string(out, summary->run->kernel_release);
		break;
	case FEATURE_VERSION:
		put_string(out, summary->is_damaged ? VERSION PERF_OWN_DAMAGED : VERSION);
		break;
	case FEATURE_ARCH:
		put_string(out, arch_id_name(summary->run->arch));
		break;
	case FEATURE_NRCPUS: /* present, then online */
		buffer_put_u32(out, MAX(summary->cpu_count, 1));
		buffer_put_u32(out, MAX(summary->cpu_count, 1));
		break;
	case FEATURE_CPUDESC:
		put_string(out, summary->run->cpu_name);
		break;
	case FEATURE_CMDLINE:
		put_command_line(summary->run->command, out);
		break;
	case FEATURE_EVENT_DESC:
		put_event_names(summary, out);
		break;
	case FEATURE_SAMPLE_TIME:
		buffer_put_u64(out, summary->first_time);
		buffer_put_u64(out, summary->last_time);
		break;
	default: /* A recording has no host name, but readers expect the section. */
		put_string(out, NULL);
	}
}

static void put_section(struct buffer *out, uint64_t offset, uint64_t size)
{
	buffer_put_u64(out, offset);
	buffer_put_u64(out, size);
}

/* The header, the mark that lets -o replace the file, each event's one id, and the events. */
static void put_file_header(const struct perf_summary *summary, uint64_t data_size,
			    struct buffer *out)
{
	size_t count = summary->events.count;
	uint64_t ids = PERF_EXPORT_MARK_OFFSET + strlen(PERF_EXPORT_MARK);
	uint64_t attrs = ids + count * sizeof(uint64_t), features = 0;

	buffer_put(out, PERF_MAGIC, PERF_MAGIC_SIZE);
	buffer_put_u64(out, PERF_FILE_HEADER_SIZE);
	buffer_put_u64(out, FILE_ATTR_SIZE);
	put_section(out, attrs, count * FILE_ATTR_SIZE);
	put_section(out, attrs + count * FILE_ATTR_SIZE, data_size);
	put_section(out, 0, 0);
	for (size_t i = 0; i < COUNT_OF(written_features); i++)
		features |= UINT64_C(1) << written_features[i];
	for (unsigned bit = 0; bit < PERF_FEATURE_BITS; bit += 64)
		buffer_put_u64(out, bit ? 0 : features);
	buffer_put(out, PERF_EXPORT_MARK, strlen(PERF_EXPORT_MARK));
	for (uint32_t i = 0; i < count; i++)
		buffer_put_u64(out, perf_written_id(i));
	for (uint32_t i = 0; i < count; i++) {
		perf_encode_attr(summary, &summary->events.items[i], out);
		put_section(out, ids + i * sizeof(uint64_t), sizeof(uint64_t));
	}
}

static void put_file_features(const struct perf_summary *summary, uint64_t offset,
			      struct buffer *out)
{
	AUTO_BUFFER struct buffer contents = {0};

	offset += COUNT_OF(written_features) * PERF_SECTION_SIZE;
	for (size_t i = 0; i < COUNT_OF(written_features); i++) {
		size_t start = contents.size;

		put_feature(summary, written_features[i], &contents);
		put_section(out, offset + start, contents.size - start);
	}
	buffer_put(out, contents.bytes, contents.size);
}

static void put_feature_record(const struct perf_summary *summary, enum perf_feature feature,
			       struct buffer *out)
{
	size_t start = perf_begin_record(out, TOOL_RECORD_FEATURE, 0);

	buffer_put_u64(out, feature);
	put_feature(summary, feature, out);
	while (out->size % sizeof(uint64_t))
		buffer_put_u8(out, 0);
	if (out->size - start > ABI_RECORD_MAX_SIZE)
		out->size = start; /* Readers then name the events by their codes. */
	else
		perf_end_record(out, start);
}

static void put_pipe_header(const struct perf_summary *summary, struct buffer *out)
{
	buffer_put(out, PERF_MAGIC, PERF_MAGIC_SIZE);
	buffer_put_u64(out, PERF_PIPE_HEADER_SIZE);
	for (uint32_t i = 0; i < summary->events.count; i++) {
		size_t start = perf_begin_record(out, TOOL_RECORD_ATTR, 0);

		perf_encode_attr(summary, &summary->events.items[i], out);
		buffer_put_u64(out, perf_written_id(i));
		perf_end_record(out, start);
	}
	for (size_t i = 0; i < COUNT_OF(written_features); i++) {
		if (written_features[i] != FEATURE_BUILD_ID)
			put_feature_record(summary, written_features[i], out);
	}
	put_build_ids(summary, out);
}

static void write_records(struct perf_writer *writer, struct perf_source source)
{
	flush(writer);
	writer->has_named_cut_mark = false;
	source.produce(source.context, writer);
	if (writer->summary->is_damaged)
		perf_encode_damage(writer->summary, &writer->pending);
	finish_round(writer);
}

void perf_data_write(const struct perf_summary *summary, struct perf_source source, bool pipe_mode,
		     FILE *out)
{
	struct perf_writer writer = {.summary = summary};

	if (pipe_mode) {
		put_pipe_header(summary, &writer.pending);
	} else {
		write_records(&writer, source);
		put_file_header(summary, writer.size, &writer.pending);
	}
	writer.out = out;
	writer.size = 0;
	write_records(&writer, source);
	if (!pipe_mode)
		put_file_features(summary, writer.size, &writer.pending);
	flush(&writer);
	buffer_free(&writer.pending);
}
