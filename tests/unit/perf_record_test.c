#include "format/perf_record.h"
#include "support/perf_bytes.h"
#include "support/unit.h"

#define EVERY_SAMPLE_FIELD ((1U << 24) - 1)
#define EVERY_READ_FIELD 0x1f
#define BRANCH_INDEX_AND_COUNTERS (1U << 17 | 1U << 19)
#define LOST_SAMPLES 13

enum {
	FULL_ID = 11,
	PLAIN_ID = 12,
	FULL_EVENT = 3,
	PLAIN_EVENT = 5
};

struct fixture {
	struct perf_bytes bytes;
	struct perf_decoder *decoder;
};

static int set_up(void **state, bool big_endian)
{
	struct fixture *fixture = NEW(struct fixture);
	struct perf_event_attr full = {
		.sample_type = EVERY_SAMPLE_FIELD,
		.read_format = EVERY_READ_FIELD,
		.branch_sample_type = BRANCH_INDEX_AND_COUNTERS,
		.sample_regs_user = 0xa001,
		.sample_id_all = 1,
	};
	struct perf_event_attr plain = {
		.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP,
		.sample_period = 5000,
		.sample_id_all = 1,
	};

	fixture->bytes.big_endian = big_endian;
	fixture->decoder = perf_decoder_create(big_endian);
	assert_no_error(perf_decoder_add(fixture->decoder, &full, FULL_ID, FULL_EVENT));
	assert_no_error(perf_decoder_add(fixture->decoder, &plain, PLAIN_ID, PLAIN_EVENT));
	*state = fixture;
	return 0;
}

static int little_endian(void **state)
{
	return set_up(state, false);
}

static int big_endian(void **state)
{
	return set_up(state, true);
}

static int tear_down(void **state)
{
	struct fixture *fixture = *state;

	perf_decoder_destroy(fixture->decoder);
	buffer_free(&fixture->bytes.buffer);
	free(fixture);
	return 0;
}

static struct error *try_decode(struct fixture *fixture, struct record **record)
{
	struct perf_bytes *bytes = &fixture->bytes;

	perf_bytes_end(bytes);
	return perf_decode(fixture->decoder, bytes->buffer.bytes + bytes->record_start,
			   bytes->buffer.size - bytes->record_start, record);
}

static struct record *decode(struct fixture *fixture)
{
	struct record *record;

	assert_no_error(try_decode(fixture, &record));
	return record;
}

static struct record *decode_with_trailer(struct fixture *fixture)
{
	PUT32(&fixture->bytes, 900, 901);
	PUT64(&fixture->bytes, 7777, FULL_ID, 99);
	PUT32(&fixture->bytes, 6, 0);
	PUT64(&fixture->bytes, FULL_ID);
	return decode(fixture);
}

static void put_full_sample(struct perf_bytes *bytes, uint64_t filled)
{
	perf_bytes_begin(bytes, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL);
	PUT64(bytes, FULL_ID, 0xc0001000);
	PUT32(bytes, 100, 101);
	PUT64(bytes, 123456789012, 0xda7a, FULL_ID, 99);
	PUT32(bytes, 6, 0);
	PUT64(bytes, 250000);
	PUT64(bytes, 3, 1, 1, 70, FULL_ID, 0, 80, 404, 0, 90, PLAIN_ID, 0);
	PUT64(bytes, 8, PERF_CONTEXT_KERNEL, 0xc0001000, 0xc0002000, PERF_CONTEXT_GUEST_USER, 0xbad,
	      PERF_CONTEXT_USER, 0x8000, 0x9000);
	PUT32(bytes, 4, 0xbad);
	PUT64(bytes, 1, 0xbad, 0xbad, 0xbad, 0xbad, 0xbad);
	PUT64(bytes, PERF_SAMPLE_REGS_ABI_32, 10, 0xbeff0000, 0x8000);
	PUT64(bytes, 16);
	perf_bytes_text(bytes, "stack bytes");
	PUT64(bytes, filled);
}

static void sample_with_every_field(void **state)
{
	struct fixture *fixture = *state;
	const struct perf_counter *counters;

	buffer_put_u8(&fixture->bytes.buffer, 0); /* A file need not align its records. */
	put_full_sample(&fixture->bytes, 5);
	PUT64(&fixture->bytes, 0, 0, 0, PERF_SAMPLE_REGS_ABI_NONE, 0, 0, 0, 0, 0);

	const struct record *record = decode(fixture);
	const struct raw_sample *sample = &record->sample;

	assert_int_equal(record->type, RECORD_SAMPLE);
	assert_int_equal(record->event, FULL_EVENT);
	assert_true(record->pid == 100 && record->tid == 101 && record->cpu == 6);
	assert_int_equal(record->time, 123456789012);
	assert_true(sample->in_kernel && sample->ip == 0xc0001000 && sample->period == 250000);
	assert_int_equal(sample->data_address, 0xda7a);
	assert_true(sample->kernel_chain.count == 2 && sample->user_chain.count == 2);
	assert_memory_equal(sample->kernel_chain.addresses, ((uint64_t[]){0xc0001000, 0xc0002000}),
			    16);
	assert_memory_equal(sample->user_chain.addresses, ((uint64_t[]){0x8000, 0x9000}), 16);
	assert_true(sample->registers.word_size == 4 && sample->registers.mask == 0xa001);
	assert_memory_equal(sample->registers.values, ((uint64_t[]){10, 0xbeff0000, 0x8000}), 24);
	assert_true(sample->stack.size == 5 && sample->stack.requested == 16);
	assert_memory_equal(sample->stack.bytes, "stack", 5);
	assert_int_equal(perf_decoder_counters(fixture->decoder, &counters), 2);
	assert_true(counters[0].value == 70 && counters[0].event == FULL_EVENT);
	assert_true(counters[1].value == 90 && counters[1].event == PLAIN_EVENT);
}

static void malformed_samples_are_refused(void **state)
{
	struct fixture *fixture = *state;
	struct record *record;

	put_full_sample(&fixture->bytes, 17);
	assert_error_says(try_decode(fixture, &record), "malformed");
	put_full_sample(&fixture->bytes, 16);
	assert_non_null(decode(fixture));
	while (--fixture->bytes.buffer.size >= fixture->bytes.record_start + 16)
		assert_error_says(try_decode(fixture, &record), "malformed");
	PUT_RECORD(&fixture->bytes, PERF_RECORD_SAMPLE, 0, 404, 0x8000);
	assert_error_says(try_decode(fixture, &record), "no known event");
}

static void sample_gets_its_own_layout_and_fixed_period(void **state)
{
	struct fixture *fixture = *state;

	PUT_RECORD(&fixture->bytes, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, PLAIN_ID, 0x8000);

	const struct record *record = decode(fixture);

	assert_true(record->event == PLAIN_EVENT && record->cpu == NO_CPU);
	assert_true(record->sample.ip == 0x8000 && !record->sample.in_kernel);
	assert_int_equal(record->sample.period, 5000);
	PUT_RECORD(&fixture->bytes, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_GUEST_USER, PLAIN_ID,
		   0x8000);
	assert_int_equal(decode(fixture)->sample.ip, 0);
}

static void mappings(void **state)
{
	struct fixture *fixture = *state;
	struct perf_bytes *bytes = &fixture->bytes;

	perf_bytes_begin(bytes, PERF_RECORD_MMAP2,
			 PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_DATA);
	PUT32(bytes, 100, 101);
	PUT64(bytes, 0x10000, 0x2000, 0x1000);
	PUT32(bytes, 8, 1);
	PUT64(bytes, 42, 43, 0);
	perf_bytes_text(bytes, "/bin/app");

	const struct record *record = decode_with_trailer(fixture);
	const struct raw_mapping *mapping = &record->mapping;

	assert_true(record->pid == 100 && record->time == 7777 && record->cpu == 6);
	assert_true(mapping->start == 0x10000 && mapping->size == 0x2000);
	assert_true(mapping->file_offset == 0x1000 && !mapping->executable && !mapping->in_kernel);
	assert_true(mapping->device_major == 8 && mapping->device_minor == 1);
	assert_true(mapping->inode == 42 && mapping->inode_generation == 43);
	assert_string_equal(mapping->path, "/bin/app");

	perf_bytes_begin(bytes, PERF_RECORD_MMAP2, PERF_RECORD_MISC_KERNEL | 1U << 14);
	PUT64(bytes, 0, 0x10000, 0x2000, 0);
	buffer_put(&bytes->buffer, "\x08\0\0\0build-id............", 24);
	PUT64(bytes, 0);
	perf_bytes_text(bytes, "[ext4]");
	mapping = &decode_with_trailer(fixture)->mapping;
	assert_true(mapping->executable && mapping->in_kernel && !mapping->inode);
	assert_int_equal(mapping->build_id.size, 8);
	assert_memory_equal(mapping->build_id.bytes, "build-id", 8);
}

static void threads(void **state)
{
	struct fixture *fixture = *state;

	perf_bytes_begin(&fixture->bytes, PERF_RECORD_COMM, 1U << 13);
	PUT32(&fixture->bytes, 100, 101);
	perf_bytes_text(&fixture->bytes, "app");

	const struct record *record = decode_with_trailer(fixture);

	assert_true(record->type == RECORD_COMM && record->tid == 101 && record->comm.is_exec);
	assert_string_equal(record->comm.name, "app");
	for (int exits = 0; exits < 2; exits++) {
		perf_bytes_begin(&fixture->bytes, exits ? PERF_RECORD_EXIT : PERF_RECORD_FORK, 0);
		PUT32(&fixture->bytes, 200, 100, 201, 101, 0, 0);
		record = decode_with_trailer(fixture);
		assert_int_equal(record->type, exits ? RECORD_EXIT : RECORD_FORK);
		assert_true(record->pid == 200 && record->tid == 201 && record->time == 7777);
		assert_true(record->fork.parent_pid == 100 && record->fork.parent_tid == 101);
	}
}

static void losses_and_throttling(void **state)
{
	struct fixture *fixture = *state;

	PUT_RECORD(&fixture->bytes, PERF_RECORD_LOST, 0, PLAIN_ID, 17);

	const struct record *record = decode_with_trailer(fixture);

	assert_true(record->type == RECORD_LOST && record->lost == 17 &&
		    record->event == PLAIN_EVENT);
	PUT_RECORD(&fixture->bytes, LOST_SAMPLES, 0, 18, PLAIN_ID);
	record = decode(fixture);
	assert_true(record->type == RECORD_LOST && record->lost == 18 &&
		    record->event == PLAIN_EVENT);
	PUT_RECORD(&fixture->bytes, PERF_RECORD_THROTTLE, 0, 1, PLAIN_ID, 0);
	record = decode_with_trailer(fixture);
	assert_true(record->type == RECORD_THROTTLE && record->event == PLAIN_EVENT);
	PUT_RECORD(&fixture->bytes, PERF_RECORD_UNTHROTTLE, 0, 1, PLAIN_ID, 0);
	assert_null(decode_with_trailer(fixture));
}

static void layouts_need_a_common_place_for_the_id(void **state)
{
	struct fixture *fixture = *state;
	struct perf_event_attr attr = {.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ID};

	assert_error_says(perf_decoder_add(fixture->decoder, &attr, 13, 6), "told apart");
}

#define IN_BOTH_ORDERS(test)                                                                       \
	cmocka_unit_test_setup_teardown(test, little_endian, tear_down),                           \
	{                                                                                          \
#test "_big_endian", test, big_endian, tear_down, NULL                             \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		IN_BOTH_ORDERS(sample_with_every_field),
		IN_BOTH_ORDERS(malformed_samples_are_refused),
		IN_BOTH_ORDERS(sample_gets_its_own_layout_and_fixed_period),
		IN_BOTH_ORDERS(mappings),
		IN_BOTH_ORDERS(threads),
		IN_BOTH_ORDERS(losses_and_throttling),
		IN_BOTH_ORDERS(layouts_need_a_common_place_for_the_id),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
