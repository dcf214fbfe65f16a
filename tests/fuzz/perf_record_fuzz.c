/* The input is a byte order, two events' layouts, and then records. */
#include "format/perf_record.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void add_event(struct perf_decoder *decoder, struct cursor *input, uint32_t event)
{
	struct perf_event_attr attr = {0};

	attr.sample_type = cursor_u32(input);
	attr.read_format = cursor_u8(input);
	attr.branch_sample_type = (uint64_t)cursor_u8(input) << 16;
	attr.sample_regs_user = cursor_u64(input);
	attr.sample_id_all = cursor_u8(input) & 1;
	error_free(perf_decoder_add(decoder, &attr, event, event));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct cursor input = cursor_over(bytes, size, false);

	input.big_endian = cursor_u8(&input) & 1;

	AUTO(perf_decoder) *decoder = perf_decoder_create(input.big_endian);

	add_event(decoder, &input, 0);
	add_event(decoder, &input, 1);
	while (input.left) {
		struct cursor header = input;
		struct record *record;

		cursor_take(&header, offsetof(struct perf_event_header, size));

		size_t claimed = cursor_u16(&header);
		size_t taken = MIN(MAX(claimed, 1), input.left);
		/* A copy, so that reading into the next record is caught too. */
		AUTO_FREE void *alone = must_memdup(cursor_take(&input, taken), taken);

		error_free(perf_decode(decoder, alone, taken, &record));
		if (record)
			free(record_clone(record));
	}
	return 0;
}
