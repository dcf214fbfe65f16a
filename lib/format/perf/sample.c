/* PERF_RECORD_SAMPLE. The fields after the stack copy are of no use here, and are not read. */
#include "file.h"
#include "layout.h"
#include "model/stack.h"

static void skip_words(struct cursor *body, uint64_t count)
{
	cursor_take(body, count > ABI_RECORD_MAX_SIZE ? UINT64_MAX : count * sizeof(uint64_t));
}

static uint64_t optional_u64(struct cursor *body, uint64_t present)
{
	return present ? cursor_u64(body) : 0;
}

static void read_fixed_fields(const struct perf_layout *layout, struct cursor *body,
			      struct record *record, struct perf_sample_storage *storage)
{
	uint64_t type = layout->sample_type, *id = &storage->details.id;

	*id = optional_u64(body, type & PERF_SAMPLE_IDENTIFIER);
	record->sample.ip = optional_u64(body, type & PERF_SAMPLE_IP);
	if (type & PERF_SAMPLE_TID) {
		record->pid = cursor_u32(body);
		record->tid = cursor_u32(body);
	}
	record->time = optional_u64(body, type & PERF_SAMPLE_TIME);
	record->sample.data_address = optional_u64(body, type & PERF_SAMPLE_ADDR);
	*id |= optional_u64(body, type & PERF_SAMPLE_ID);
	storage->counter_id = optional_u64(body, type & PERF_SAMPLE_STREAM_ID);
	if (type & PERF_SAMPLE_CPU) {
		record->cpu = cursor_u32(body);
		cursor_u32(body);
	}
	record->sample.period = type & PERF_SAMPLE_PERIOD ? cursor_u64(body) : layout->fixed_period;
}

static void read_counters(uint64_t format, struct cursor *body, struct perf_sample_storage *storage)
{
	bool is_group = format & PERF_FORMAT_GROUP;
	uint64_t count_or_value = cursor_u64(body);

	optional_u64(body, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	optional_u64(body, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	for (uint64_t i = 0; i < (is_group ? count_or_value : 1) && !body->failed; i++) {
		struct perf_counter counter = {0};

		counter.value = is_group ? cursor_u64(body) : count_or_value;
		counter.id = optional_u64(body, format & PERF_FORMAT_ID);
		optional_u64(body, format & ABI_FORMAT_LOST);
		if (format & PERF_FORMAT_ID)
			array_push(&storage->counters, counter);
	}
}

/* The chain that a context marker opens; NULL for a guest's, a hypervisor's or a repeat. */
static struct chain *chain_for_context(uint64_t marker, struct raw_sample *sample)
{
	struct chain *chain = NULL;

	if (marker == (uint64_t)PERF_CONTEXT_KERNEL)
		chain = &sample->kernel_chain;
	else if (marker == (uint64_t)PERF_CONTEXT_USER)
		chain = &sample->user_chain;
	return chain && !chain->count ? chain : NULL;
}

static void read_chains(struct cursor *body, struct perf_sample_storage *storage,
			struct raw_sample *sample)
{
	uint64_t *addresses = storage->addresses;
	struct chain *chain = sample->in_kernel ? &sample->kernel_chain : &sample->user_chain;
	uint64_t count = cursor_u64(body);

	if (count > body->left / sizeof(uint64_t)) {
		cursor_fail(body);
		return;
	}
	while (count--) {
		uint64_t address = cursor_u64(body);

		if (address == ABI_CONTEXT_USER_DEFERRED && count) {
			storage->details.cookie = cursor_u64(body);
			count--;
		} else if (!count && chain != &sample->user_chain &&
			   address - PERF_OWN_CUT_MARK < STACK_END_COUNT) {
			sample->has_chain_end = true;
			sample->chain_end = address - PERF_OWN_CUT_MARK;
		} else if (address >= (uint64_t)PERF_CONTEXT_MAX) {
			chain = chain_for_context(address, sample);
		} else if (chain) {
			if (!chain->count++)
				chain->addresses = addresses;
			*addresses++ = address;
		}
	}
}

static void read_payload(struct cursor *body, struct payload *payload)
{
	size_t size = cursor_u32(body);
	const uint8_t *bytes = cursor_take(body, size);

	if (!body->failed)
		*payload = (struct payload){bytes, size};
}

static void skip_branches(uint64_t branch_sample_type, struct cursor *body)
{
	uint64_t count = cursor_u64(body);

	optional_u64(body, branch_sample_type & ABI_BRANCH_HW_INDEX);
	for (size_t word = 0; word < ABI_BRANCH_ENTRY_SIZE / sizeof(uint64_t); word++)
		skip_words(body, count);
	if (branch_sample_type & ABI_BRANCH_COUNTERS)
		skip_words(body, count);
}

static void read_registers(uint64_t mask, struct cursor *body, uint64_t *values,
			   struct sampled_registers *registers)
{
	uint64_t abi = cursor_u64(body);

	if (abi == PERF_SAMPLE_REGS_ABI_NONE)
		return;
	if (abi != PERF_SAMPLE_REGS_ABI_32 && abi != PERF_SAMPLE_REGS_ABI_64)
		cursor_fail(body);
	*registers = (struct sampled_registers){
		.word_size = abi == PERF_SAMPLE_REGS_ABI_32 ? 4 : 8,
		.mask = mask,
		.values = values,
	};
	for (; mask; mask &= mask - 1)
		*values++ = cursor_u64(body);
}

static void read_stack(struct cursor *body, struct stack_copy *stack)
{
	uint64_t requested = cursor_u64(body);
	const uint8_t *bytes = cursor_take(body, requested);
	uint64_t filled = optional_u64(body, requested);

	if (filled > requested)
		cursor_fail(body);
	if (!body->failed && requested)
		*stack =
			(struct stack_copy){.bytes = bytes, .size = filled, .requested = requested};
}

void perf_sample_decode(const struct perf_layout *layout, uint16_t misc, struct cursor *body,
			struct perf_sample_storage *storage, struct record *record)
{
	struct raw_sample *sample = &record->sample;
	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	uint64_t type = layout->sample_type;

	record->type = RECORD_SAMPLE;
	sample->in_kernel =
		mode != PERF_RECORD_MISC_USER && mode != PERF_RECORD_MISC_CPUMODE_UNKNOWN;
	read_fixed_fields(layout, body, record, storage);
	if (type & PERF_SAMPLE_READ)
		read_counters(layout->read_format, body, storage);
	if (type & PERF_SAMPLE_CALLCHAIN)
		read_chains(body, storage, sample);
	if (type & PERF_SAMPLE_RAW)
		read_payload(body, &sample->payload);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		skip_branches(layout->branch_sample_type, body);
	if (type & PERF_SAMPLE_REGS_USER)
		read_registers(layout->register_mask, body, storage->registers, &sample->registers);
	if (type & PERF_SAMPLE_STACK_USER)
		read_stack(body, &sample->stack);
	if (sample->in_kernel && mode != PERF_RECORD_MISC_KERNEL) {
		sample->ip = 0;
		sample->kernel_chain = (struct chain){0};
	}
}
