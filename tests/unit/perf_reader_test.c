/* Files that the perf at hand cannot write: other byte orders and versions, and hardware traces. */
#include "base/compress.h"
#include "format/perf_reader.h"
#include "support/perf_bytes.h"
#include "support/unit.h"

#define MAGIC 0x32454c4946524550
#define SAMPLE_TYPE (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TIME)

enum {
	LOST_SAMPLES = 13,
	ATTR = 64,
	BUILD_ID = 67,
	ROUND = 68,
	AUXTRACE = 71,
	COMPRESSED2 = 83
};
enum {
	EXCLUDE_KERNEL = 5,
	SAMPLE_ID_ALL = 18
};

struct fixture {
	struct perf_bytes bytes;
	struct recording *recording;
	ARRAY(struct record *) records;
	uint64_t settled;
};

static int set_up(void **state)
{
	struct fixture *fixture = NEW(struct fixture);

	fixture->recording = recording_create();
	recording_add_run(fixture->recording, &(struct run){.path = "test.data"});
	*state = fixture;
	return 0;
}

static int tear_down(void **state)
{
	struct fixture *fixture = *state;

	array_for_each(record, &fixture->records)
		free(*record);
	array_free(&fixture->records);
	recording_destroy(fixture->recording);
	buffer_free(&fixture->bytes.buffer);
	free(fixture);
	return 0;
}

static struct error *take(void *context, struct record *record)
{
	struct fixture *fixture = context;

	assert_true(record->time >= fixture->settled);
	array_push(&fixture->records, record);
	return NULL;
}

static struct error *settle(void *context, uint64_t time)
{
	if (time != UINT64_MAX)
		((struct fixture *)context)->settled = time;
	return NULL;
}

static struct error *read_bytes(struct fixture *fixture)
{
	AUTO(input) *input = NULL;

	TRY(input_open_memory(fixture->bytes.buffer.bytes, fixture->bytes.buffer.size, &input));
	return perf_data_read(input, fixture->recording, 0,
			      (struct record_sink){take, settle, fixture});
}

static uint64_t flag(const struct perf_bytes *bytes, unsigned place)
{
	return UINT64_C(1) << (bytes->big_endian ? 63 - place : place);
}

/* The 64 bytes of the first perf_event_attr there ever was. */
static void put_attr(struct perf_bytes *bytes, uint64_t config, uint64_t flags)
{
	PUT32(bytes, PERF_TYPE_SOFTWARE, 64);
	PUT64(bytes, config, 1000, SAMPLE_TYPE, 0, flags | flag(bytes, SAMPLE_ID_ALL), 0, 0);
}

/* Ids 1 to 3 are a dummy event, cpu-clock and page-faults. */
static void put_pipe_header(struct perf_bytes *bytes)
{
	static const uint64_t configs[] = {PERF_COUNT_SW_DUMMY, PERF_COUNT_SW_CPU_CLOCK,
					   PERF_COUNT_SW_PAGE_FAULTS};

	PUT64(bytes, MAGIC, 16);
	for (size_t i = 0; i < COUNT_OF(configs); i++) {
		perf_bytes_begin(bytes, ATTR, 0);
		put_attr(bytes, configs[i], 0);
		PUT64(bytes, i + 1);
		perf_bytes_end(bytes);
	}
}

static void put_sample(struct perf_bytes *bytes, uint64_t id, uint64_t time)
{
	PUT_RECORD(bytes, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, id, 0x8000, time);
}

static void put_round(struct perf_bytes *bytes)
{
	perf_bytes_begin(bytes, ROUND, 0);
	perf_bytes_end(bytes);
}

static void put_kernel_mapping(struct perf_bytes *bytes, uint64_t start, const char *path)
{
	perf_bytes_begin(bytes, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL);
	PUT32(bytes, UINT32_MAX, 0);
	PUT64(bytes, start, 0x1000, start);
	perf_bytes_text(bytes, path);
	PUT64(bytes, 0, 0);
	perf_bytes_end(bytes);
}

/* As perf wrote it before it gave the size. */
static void put_padded_build_id(struct perf_bytes *bytes, const char *id, const char *path)
{
	perf_bytes_begin(bytes, BUILD_ID, PERF_RECORD_MISC_KERNEL);
	PUT32(bytes, UINT32_MAX);
	strncpy((char *)buffer_grow(&bytes->buffer, 24), id, 24);
	perf_bytes_text(bytes, path);
	perf_bytes_end(bytes);
}

static void file_of_a_32_bit_big_endian_board(void **state)
{
	struct fixture *fixture = *state;
	struct perf_bytes *bytes = &fixture->bytes;
	AUTO_PERF_BYTES struct perf_bytes data = {.big_endian = true}, ids = data;

	put_kernel_mapping(&data, 0xc0008000, "[kernel.kallsyms]_text");
	put_kernel_mapping(&data, 0xbf000000, "/lib/modules/ixp4xx_eth.ko");
	put_sample(&data, 1, 50);
	put_padded_build_id(&ids, "twenty bytes of hash", "/boot/vmlinux");
	put_padded_build_id(&ids, "sixteen of these", "/lib/modules/ixp4xx_eth.ko");

	uint64_t features = 104 + 80 + data.buffer.size + 3 * 16,
		 machine = features + ids.buffer.size;

	bytes->big_endian = true;
	PUT64(bytes, MAGIC, 104, 80, 104, 80, 104 + 80, data.buffer.size, 0, 0);
	PUT32(bytes, 1 << 2 | 1 << 3 | 1 << 6, 0, 0, 0, 0, 0, 0, 0);
	put_attr(bytes, PERF_COUNT_SW_CPU_CLOCK, flag(bytes, EXCLUDE_KERNEL));
	PUT64(bytes, 0, 0);
	buffer_put(&bytes->buffer, data.buffer.bytes, data.buffer.size);
	PUT64(bytes, features, ids.buffer.size, machine, 0, machine, 20);
	buffer_put(&bytes->buffer, ids.buffer.bytes, ids.buffer.size);
	PUT32(bytes, 16);
	perf_bytes_text(bytes, "armv5teb");
	assert_no_error(read_bytes(fixture));

	const struct run *run = fixture->recording->runs.items;
	struct record **records = fixture->records.items;

	assert_true(run->arch == ARCH_ARM && run->big_endian && !run->damaged);
	assert_int_equal(fixture->recording->events.items[0].scope, SCOPE_USER);
	assert_int_equal(fixture->records.count, 3);
	assert_int_equal(records[0]->mapping.build_id.size, 20);
	assert_memory_equal(records[0]->mapping.build_id.bytes, "twenty bytes of hash", 20);
	assert_int_equal(records[1]->mapping.build_id.size, 16);
	assert_true(records[2]->time == 50 && records[2]->sample.period == 1000);
}

static void dummy_events_are_left_out_and_the_rest_named(void **state)
{
	struct fixture *fixture = *state;

	put_pipe_header(&fixture->bytes);
	put_kernel_mapping(&fixture->bytes, 0xffff800008000000, "[kernel.kallsyms]_text");
	put_sample(&fixture->bytes, 3, 10);
	assert_no_error(read_bytes(fixture));
	assert_int_equal(fixture->recording->runs.items[0].arch, ARCH_AARCH64);
	assert_int_equal(fixture->recording->events.count, 2);
	assert_string_equal(fixture->recording->events.items[0].name, "cpu-clock");
	assert_string_equal(fixture->recording->events.items[1].name, "page-faults");
	assert_int_equal(fixture->records.items[1]->event, 1);
}

static void a_round_settles_the_one_before(void **state)
{
	static const uint64_t rounds[][2] = {{20, 10}, {15, 40}, {30, 60}};
	struct fixture *fixture = *state;

	put_pipe_header(&fixture->bytes);
	for (size_t i = 0; i < COUNT_OF(rounds); i++) {
		put_sample(&fixture->bytes, 2, rounds[i][0]);
		put_sample(&fixture->bytes, 2, rounds[i][1]);
		put_round(&fixture->bytes);
	}
	assert_no_error(read_bytes(fixture));
	assert_int_equal(fixture->settled, 40);
	assert_int_equal(fixture->recording->runs.items[0].start_time, 10);
	assert_int_equal(fixture->recording->runs.items[0].duration_ns, 50);
}

static void a_pipe_that_ends_between_samples_is_damaged(void **state)
{
	struct fixture *fixture = *state;

	put_pipe_header(&fixture->bytes);
	put_sample(&fixture->bytes, 2, 10);
	put_round(&fixture->bytes);
	put_sample(&fixture->bytes, 2, 20);
	assert_no_error(read_bytes(fixture));
	assert_int_equal(fixture->records.count, 2);
	assert_true(recording_is_damaged(fixture->recording));
}

static void losses_are_counted_once(void **state)
{
	struct fixture *fixture = *state;
	uint64_t lost[2] = {0};

	put_pipe_header(&fixture->bytes);
	PUT_RECORD(&fixture->bytes, PERF_RECORD_LOST, 0, 2, 90, 10, 2);
	PUT_RECORD(&fixture->bytes, LOST_SAMPLES, 0, 7, 20, 2);		 /* by the hardware */
	PUT_RECORD(&fixture->bytes, LOST_SAMPLES, 0, 100, 0, 3);	 /* perf's total */
	PUT_RECORD(&fixture->bytes, LOST_SAMPLES, 1U << 15, 1000, 0, 3); /* filtered on purpose */
	assert_no_error(read_bytes(fixture));
	array_for_each(record, &fixture->records)
		lost[(*record)->event] += (*record)->lost;
	assert_true(lost[0] == 7 && lost[1] == 100);
}

static void records_span_compressed_records(void **state)
{
	struct fixture *fixture = *state;
	AUTO_PERF_BYTES struct perf_bytes data = {0};
	AUTO_BUFFER struct buffer packed = {0};

	for (uint64_t time = 1; time <= 20000; time++)
		put_sample(&data, 2, time / 1000);
	assert_no_error(compress_zstd(data.buffer.bytes, data.buffer.size, 1, &packed));
	put_pipe_header(&fixture->bytes);
	for (size_t at = 0; at < packed.size; at += 37) {
		perf_bytes_begin(&fixture->bytes, COMPRESSED2, 0);
		PUT64(&fixture->bytes, MIN(37, packed.size - at));
		buffer_put(&fixture->bytes.buffer, packed.bytes + at, MIN(37, packed.size - at));
		buffer_put(&fixture->bytes.buffer, "pad", 3);
		perf_bytes_end(&fixture->bytes);
	}
	put_round(&fixture->bytes);
	assert_no_error(read_bytes(fixture));
	assert_int_equal(fixture->records.count, 20000);
	assert_false(recording_is_damaged(fixture->recording));
}

static void put_trace(struct perf_bytes *bytes)
{
	put_pipe_header(bytes);
	put_kernel_mapping(bytes, 0xc0008000, "[kernel.kallsyms]_text");
	PUT_RECORD(bytes, AUXTRACE, 0, 16, 0, 0, 0, 0);
	PUT64(bytes, UINT64_MAX, UINT64_MAX);
}

static void a_hardware_trace_alone_is_refused(void **state)
{
	put_trace(&((struct fixture *)*state)->bytes);
	assert_error_says(read_bytes(*state), "hardware trace");
}

static void a_hardware_trace_beside_samples_is_reported(void **state)
{
	struct fixture *fixture = *state;

	put_trace(&fixture->bytes);
	put_sample(&fixture->bytes, 2, 10);
	put_round(&fixture->bytes);
	assert_no_error(read_bytes(fixture));
	assert_int_equal(fixture->records.count, 2);
	/* And that a pipe has no end, and this one no architecture. */
	assert_int_equal(fixture->recording->warnings.count, 3);

	AUTO_FREE char *message = warning_text(fixture->recording->warnings.items);

	assert_non_null(strstr(message, "AUX"));
}

static void too_many_events_are_refused(void **state)
{
	struct perf_bytes *bytes = &((struct fixture *)*state)->bytes;

	put_pipe_header(bytes);
	for (uint64_t id = 4; id <= 257; id++) {
		perf_bytes_begin(bytes, ATTR, 0);
		put_attr(bytes, 0, 0);
		PUT64(bytes, id);
		perf_bytes_end(bytes);
	}
	assert_error_says(read_bytes(*state), "limit of 256");
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(file_of_a_32_bit_big_endian_board),
		TEST(dummy_events_are_left_out_and_the_rest_named),
		TEST(a_round_settles_the_one_before),
		TEST(a_pipe_that_ends_between_samples_is_damaged),
		TEST(losses_are_counted_once),
		TEST(records_span_compressed_records),
		TEST(a_hardware_trace_alone_is_refused),
		TEST(a_hardware_trace_beside_samples_is_reported),
		TEST(too_many_events_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
