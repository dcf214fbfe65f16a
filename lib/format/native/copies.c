#include "copies.h"

#include "base/limits.h"

enum {
	COPY_IN_KERNEL = 1,
	COPY_DROPPED = 2,
};

/* Returns the space's number in this chunk, from 1. Equal spaces are stored once. */
static size_t put_space(struct written_spaces *spaces, struct written_tables *tables,
			const struct address_space *space)
{
	AUTO_BUFFER struct buffer entry = {0};
	uint64_t previous_end = 0;

	array_for_each(mapping, space) {
		if (!mapping->executable)
			continue;
		buffer_put_varint(&entry, mapping->start - previous_end);
		buffer_put_varint(&entry, mapping->end - mapping->start);
		buffer_put_varint(&entry, mapping->start - mapping->bias);
		buffer_put_varint(&entry, data_list_module(tables, mapping->module));
		previous_end = mapping->end;
	}

	uint64_t hash = hash_bytes(entry.bytes, entry.size, 0);

	if (!map_get(&spaces->by_hash, hash)) {
		map_set(&spaces->by_hash, hash, spaces->by_hash.count + 1);
		data_put_block(&spaces->section, &entry);
	}
	return map_get(&spaces->by_hash, hash);
}

static size_t number_of_space(struct written_spaces *spaces, struct written_tables *tables,
			      const struct address_space *space)
{
	if (!space->version || space->version != spaces->last_version)
		spaces->last_number = put_space(spaces, tables, space);
	spaces->last_version = space->version;
	return spaces->last_number;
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

void data_get_spaces(struct cursor *in, struct copy_reader *reader, struct read_tables *tables)
{
	while (in->left) {
		struct cursor entry = data_get_block(in);

		array_push(&reader->spaces, get_space(&entry, tables));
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

static void put_raw(struct buffer *out, const struct raw_sample *raw)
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

static struct raw_sample get_raw(struct cursor *in, struct copy_reader *reader)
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

void data_put_copy(struct buffer *out, const struct deferred_stack *deferred,
		   struct written_spaces *spaces, struct written_tables *tables)
{
	buffer_put_varint(out, deferred ? number_of_space(spaces, tables, deferred->space) : 0);
	if (deferred)
		put_raw(out, deferred->raw);
}

void data_put_spaces(struct buffer *out, struct written_spaces *spaces)
{
	if (spaces->section.size)
		data_put_tagged(out, SECTION_SPACES, &spaces->section);
	map_free(&spaces->by_hash, NULL);
	spaces->last_version = 0;
}

const struct deferred_stack *data_get_copy(struct cursor *in, struct copy_reader *reader)
{
	size_t space = data_get_up_to(in, reader->spaces.count);

	if (!space)
		return NULL;
	reader->raw = get_raw(in, reader);
	reader->deferred = (struct deferred_stack){&reader->spaces.items[space - 1], &reader->raw};
	return &reader->deferred;
}

void data_copies_reset(struct copy_reader *reader)
{
	array_for_each(space, &reader->spaces)
		array_free(space);
	array_free(&reader->spaces);
	array_free(&reader->words);
}
