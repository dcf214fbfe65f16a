#include "model/record.h"

#include <string.h>

#include "base/memory.h"

static size_t register_bytes(const struct sampled_registers *registers)
{
	return registers->values ? __builtin_popcountll(registers->mask) * sizeof(uint64_t) : 0;
}

static size_t chain_bytes(const struct chain *chain)
{
	return chain->count * sizeof(uint64_t);
}

static size_t text_bytes(const char *text)
{
	return text ? strlen(text) + 1 : 0;
}

static size_t borrowed_bytes(const struct record *record)
{
	const struct raw_sample *sample = &record->sample;

	switch (record->type) {
	case RECORD_SAMPLE:
	case RECORD_DEPARTURE:
		return chain_bytes(&sample->kernel_chain) + chain_bytes(&sample->user_chain) +
		       register_bytes(&sample->registers) + sample->stack.size +
		       sample->payload.size;
	case RECORD_LOOK:
		return record->look.stack.size + record->look.runtime_notes.size +
		       text_bytes(record->look.what);
	case RECORD_MAPPING:
		return strlen(record->mapping.path) + 1;
	case RECORD_COMM:
		return strlen(record->comm.name) + 1;
	default:
		return 0;
	}
}

static const void *append(char **tail, const void *bytes, size_t size)
{
	if (!size)
		return NULL;
	*tail = mempcpy(*tail, bytes, size);
	return *tail - size;
}

struct record *record_clone(const struct record *record)
{
	size_t borrowed = borrowed_bytes(record);
	struct record *copy = must_malloc(sizeof(*copy) + borrowed);
	struct raw_sample *sample = &copy->sample;
	char *tail = (char *)(copy + 1);

	*copy = *record;
	copy->footprint = sizeof(*copy) + borrowed;
	if (record->type == RECORD_MAPPING) {
		copy->mapping.path = append(&tail, record->mapping.path, borrowed);
	} else if (record->type == RECORD_COMM) {
		copy->comm.name = append(&tail, record->comm.name, borrowed);
	} else if (record->type == RECORD_LOOK) {
		struct raw_look *look = &copy->look;

		look->stack.bytes = append(&tail, look->stack.bytes, look->stack.size);
		look->runtime_notes.bytes =
			append(&tail, look->runtime_notes.bytes, look->runtime_notes.size);
		look->what = append(&tail, look->what, text_bytes(look->what));
	} else if (record->type == RECORD_SAMPLE || record->type == RECORD_DEPARTURE) {
		/* The arrays of words come first, which keeps them aligned. */
		sample->kernel_chain.addresses = append(&tail, sample->kernel_chain.addresses,
							chain_bytes(&sample->kernel_chain));
		sample->user_chain.addresses = append(&tail, sample->user_chain.addresses,
						      chain_bytes(&sample->user_chain));
		sample->registers.values =
			append(&tail, sample->registers.values, register_bytes(&sample->registers));
		sample->stack.bytes = append(&tail, sample->stack.bytes, sample->stack.size);
		sample->payload.bytes = append(&tail, sample->payload.bytes, sample->payload.size);
	}
	return copy;
}
