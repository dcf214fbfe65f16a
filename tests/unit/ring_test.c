#include "support/unit.h"

#include "lib/capture/ring/ring.h"

#define RING_SIZE 4096

/* The kernel's side. Each record's bytes follow from its number. */
struct writer {
	struct perf_event_mmap_page header;
	uint8_t data[RING_SIZE];
	struct ring ring;
	uint64_t head, head_mask;
	uint32_t written, read;
	uint64_t seed;
};

static uint8_t byte_of(uint32_t number, size_t offset)
{
	return (uint8_t)((size_t)number * 31 + offset * 7);
}

static struct writer *writer_create(uint64_t start, uint64_t head_mask)
{
	struct writer *writer = NEW(struct writer);

	writer->ring = (struct ring){&writer->header, writer->data, RING_SIZE};
	writer->header.data_head = writer->header.data_tail = writer->head = start;
	writer->head_mask = head_mask;
	writer->seed = start + 1;
	return writer;
}

static void write_record(struct writer *writer, uint16_t size)
{
	struct perf_event_header header = {.type = writer->written, .size = size};
	uint8_t start[sizeof(header)];

	if (((writer->header.data_tail - writer->head - 1) & (RING_SIZE - 1)) < size)
		return;
	memcpy(start, &header, sizeof(header));
	for (size_t i = 0; i < size; i++)
		writer->data[(writer->head + i) % RING_SIZE] =
			i < sizeof(start) ? start[i] : byte_of(writer->written, i);
	writer->written++;
	writer->head += size;
	writer->header.data_head = writer->head & writer->head_mask;
}

static void write_random_record(struct writer *writer)
{
	write_record(writer, (uint16_t)(8 + random_below(&writer->seed, 1600)));
}

static struct error *check_record(void *context, const uint8_t *bytes, size_t size)
{
	struct writer *writer = context;
	struct perf_event_header header;

	/* The kernel goes on writing into whatever room has been given back. */
	write_random_record(writer);
	memcpy(&header, bytes, sizeof(header));
	assert_int_equal(header.type, writer->read);
	assert_int_equal(header.size, size);
	for (size_t i = sizeof(header); i < size; i++)
		assert_true(bytes[i] == byte_of(writer->read, i));
	writer->read++;
	return NULL;
}

static void check_many_laps(uint64_t start, uint64_t head_mask)
{
	AUTO_FREE struct writer *writer = writer_create(start, head_mask);

	for (int pass = 0; pass < 500; pass++) {
		write_random_record(writer);

		uint32_t written = writer->written;

		assert_no_error(
			ring_drain(&writer->ring, &(struct ring_reader){check_record, writer}));
		assert_int_equal(writer->read, written);
	}
	assert_true(writer->head - start > 100 * RING_SIZE);
}

static void every_record_arrives_whole_and_in_order(void **state)
{
	(void)state;
	check_many_laps(0, UINT64_MAX);
	check_many_laps(UINT32_MAX - 40007, UINT64_MAX);
}

static void a_32_bit_kernels_head_may_wrap(void **state)
{
	(void)state;
	check_many_laps(UINT32_MAX - 40007, UINT32_MAX);
}

static void a_malformed_size_is_an_error(void **state)
{
	static const uint16_t sizes[] = {0, 7, 72};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		AUTO_FREE struct writer *writer = writer_create(0, UINT64_MAX);

		write_record(writer, 64);
		memcpy(writer->data + offsetof(struct perf_event_header, size), &sizes[i], 2);
		assert_error_says(
			ring_drain(&writer->ring, &(struct ring_reader){check_record, writer}),
			"malformed");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_record_arrives_whole_and_in_order),
		cmocka_unit_test(a_32_bit_kernels_head_may_wrap),
		cmocka_unit_test(a_malformed_size_is_an_error),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
