#include "samples.h"

enum {
	COPY_IN_KERNEL = 1,
	COPY_DROPPED = 2,
};

/* Returns the space's number in this chunk, from 1. Equal spaces are stored once. */
static size_t put_space(struct sample_batch *batch, const struct address_space *space)
{
	AUTO_BUFFER struct buffer entry = {0};
	uint64_t previous_end = 0;

	array_for_each(mapping, space) {
		if (!mapping->executable)
			continue;
		buffer_put_varint(&entry, mapping->start - previous_end);
		buffer_put_varint(&entry, mapping->end - mapping->start);
		buffer_put_varint(&entry, mapping->start - mapping->bias);
		buffer_put_varint(&entry, mapping->module);
		previous_end = mapping->end;
	}

	uint64_t hash = hash_bytes(entry.bytes, entry.size, 0);

	if (!map_get(&batch->space_by_hash, hash)) {
		map_set(&batch->space_by_hash, hash, batch->space_by_hash.count + 1);
		data_put_block(&batch->spaces, &entry);
	}
	return map_get(&batch->space_by_hash, hash);
}

static struct address_space get_space(struct cursor *in, struct read_tables *tables)
{
	struct address_space space = {0};

	for (uint64_t end = 0; in->left;) {
		struct mapping mapping = {.executable = true};

		mapping.start = end + data_get_up_to(in, UINT64_MAX - end);
		mapping.end = end = mapping.start + data_get_up_to(in, UINT64_MAX - mapping.start);
		mapping.bias = mapping.start - cursor_varint(in);
		mapping.module = data_map_id(tables, &tables->modules, cursor_varint(in));
		if (mapping.module && mapping.end > mapping.start)
			array_push(&space, mapping);
		if (space.count > LIMIT_SECTION_ENTRIES)
			cursor_fail(in);
	}
	return space;
}

void data_get_spaces(struct cursor *in, struct sample_reader *reader)
{
	while (in->left) {
		struct cursor entry = data_get_block(in);

		array_push(&reader->spaces, get_space(&entry, reader->tables));
		data_check_part(in, &entry);
		if (reader->spaces.count > LIMIT_SECTION_ENTRIES)
			cursor_fail(in);
	}
}

static void put_words(struct buffer *out, const uint64_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		buffer_put_u64(out, words[i]);
}

static void put_copy(struct buffer *out, const struct raw_sample *raw)
{
	uint64_t mask = raw->registers.values ? raw->registers.mask : 0;

	buffer_put_varint(out, (raw->in_kernel ? COPY_IN_KERNEL : 0) |
				       (raw->stack_dropped ? COPY_DROPPED : 0));
	buffer_put_varint(out, raw->ip);
	buffer_put_varint(out, mask ? raw->registers.word_size : 0);
	buffer_put_varint(out, mask);
	buffer_put_varint(out, raw->user_chain.count);
	if (mask)
		put_words(out, raw->registers.values, __builtin_popcountll(mask));
	put_words(out, raw->user_chain.addresses, raw->user_chain.count);
	buffer_put_varint(out, raw->stack.requested);
	buffer_put_varint(out, raw->stack.size);
	buffer_put(out, raw->stack.bytes, raw->stack.size);
}

static struct raw_sample get_copy(struct cursor *in, struct sample_reader *reader)
{
	uint64_t flags = cursor_varint(in);
	struct raw_sample raw = {.in_kernel = flags & COPY_IN_KERNEL,
				 .stack_dropped = flags & COPY_DROPPED};

	raw.ip = cursor_varint(in);
	raw.registers.word_size = data_get_up_to(in, 8);
	raw.registers.mask = cursor_varint(in);
	raw.user_chain.count = data_get_up_to(in, LIMIT_STACK_DEPTH);
	if (raw.registers.word_size % 4)
		cursor_fail(in);

	size_t registers = __builtin_popcountll(raw.registers.mask);

	array_reserve(&reader->words, registers + raw.user_chain.count + 1);
	for (size_t i = 0; i < registers + raw.user_chain.count; i++)
		reader->words.items[i] = cursor_u64(in);
	raw.registers.values = reader->words.items;
	raw.user_chain.addresses = reader->words.items + registers;
	raw.stack.requested = data_get_up_to(in, LIMIT_STACK_COPY);
	raw.stack.size = data_get_up_to(in, raw.stack.requested);
	raw.stack.bytes = cursor_take(in, raw.stack.size);
	return raw;
}

void data_batch_add(struct sample_batch *batch, const struct sample *sample,
		    const struct deferred_stack *deferred)
{
	struct previous_sample *previous = &batch->previous;
	struct buffer *columns = batch->columns;

	batch->count++;
	buffer_put_varint(&columns[COLUMN_EVENT], sample->event);
	buffer_put_varint(&columns[COLUMN_THREAD], sample->thread);
	buffer_put_varint(&columns[COLUMN_CPU], (uint32_t)(sample->cpu - NO_CPU));
	data_put_delta(&columns[COLUMN_TIME], sample->time, &previous->time);
	data_put_delta(&columns[COLUMN_PERIOD], sample->period, &previous->period[sample->event]);
	data_put_delta(&columns[COLUMN_STACK], sample->stack, &previous->stack);
	buffer_put_u8(&columns[COLUMN_DATA], sample->data != 0);
	if (sample->data) {
		data_put_delta(&columns[COLUMN_DATA], sample->data, &previous->data);
		data_put_delta(&columns[COLUMN_DATA], sample->data_address,
			       &previous->data_address);
	}
	buffer_put_varint(&columns[COLUMN_COPY], deferred ? put_space(batch, deferred->space) : 0);
	if (deferred)
		put_copy(&columns[COLUMN_COPY], deferred->raw);
}

static struct error *get_sample(struct cursor *in, struct cursor *columns,
				struct previous_sample *previous, struct sample_reader *reader)
{
	struct read_tables *tables = reader->tables;
	size_t event = data_get_up_to(&columns[COLUMN_EVENT], reader->events->count - 1);
	struct sample sample = {
		.run = reader->run,
		.event = reader->events->indexes[event],
		.thread = data_map_id(tables, &tables->threads,
				      cursor_varint(&columns[COLUMN_THREAD])),
		.cpu = (uint32_t)data_get_up_to(&columns[COLUMN_CPU], LIMIT_CPUS) + NO_CPU,
		.time = data_get_delta(&columns[COLUMN_TIME], &previous->time),
		.period = data_get_delta(&columns[COLUMN_PERIOD], &previous->period[event]),
		.stack = data_map_stack(tables,
					data_get_delta(&columns[COLUMN_STACK], &previous->stack)),
	};

	if (data_get_up_to(&columns[COLUMN_DATA], 1)) {
		sample.data = data_map_id(tables, &tables->locations,
					  data_get_delta(&columns[COLUMN_DATA], &previous->data));
		sample.data_address =
			data_get_delta(&columns[COLUMN_DATA], &previous->data_address);
	}

	size_t space = data_get_up_to(&columns[COLUMN_COPY], reader->spaces.count);
	struct raw_sample raw;
	struct deferred_stack deferred = {.raw = &raw};

	if (space) {
		deferred.space = &reader->spaces.items[space - 1];
		raw = get_copy(&columns[COLUMN_COPY], reader);
	}
	for (size_t i = 0; i < SAMPLE_COLUMNS; i++)
		data_check_part(in, &columns[i]);
	if (in->failed)
		return NULL;
	reader->events->samples_read[event]++;
	return reader->sink.take(reader->sink.context, &sample, space ? &deferred : NULL);
}

struct error *data_get_samples(struct cursor *in, struct sample_reader *reader)
{
	size_t count = data_get_up_to(in, reader->events->count ? LIMIT_SECTION_ENTRIES : 0);
	struct previous_sample previous = {0};
	struct cursor columns[SAMPLE_COLUMNS];

	for (size_t i = 0; i < SAMPLE_COLUMNS; i++)
		columns[i] = data_get_block(in);
	for (; count && !in->failed; count--)
		TRY(get_sample(in, columns, &previous, reader));
	return NULL;
}

size_t data_batch_size(const struct sample_batch *batch)
{
	size_t size = batch->spaces.size;

	for (size_t i = 0; i < SAMPLE_COLUMNS; i++)
		size += batch->columns[i].size;
	return size;
}

void data_put_batch(struct buffer *out, struct sample_batch *batch)
{
	AUTO_BUFFER struct buffer section = {0};

	if (!batch->count)
		return;
	if (batch->spaces.size)
		data_put_section(out, SECTION_SPACES, &batch->spaces);
	buffer_put_varint(&section, batch->count);
	for (size_t i = 0; i < SAMPLE_COLUMNS; i++)
		data_put_block(&section, &batch->columns[i]);
	data_put_section(out, SECTION_SAMPLES, &section);
	batch->count = 0;
	batch->previous = (struct previous_sample){0};
	map_free(&batch->space_by_hash, NULL);
}

void data_batch_free(struct sample_batch *batch)
{
	for (size_t i = 0; i < SAMPLE_COLUMNS; i++)
		buffer_free(&batch->columns[i]);
	buffer_free(&batch->spaces);
	map_free(&batch->space_by_hash, NULL);
}

void data_samples_reset(struct sample_reader *reader)
{
	array_for_each(space, &reader->spaces)
		array_free(space);
	array_free(&reader->spaces);
	array_free(&reader->words);
}
