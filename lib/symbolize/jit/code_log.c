#include "code_log.h"

#include <unistd.h>

#define READ_AHEAD (16U << 10)
#define BLOCK_ENTRIES UINT64_C(64)
#define MOST_BLOCKS 16384 /* then each two become one */
#define GRANULE_BITS 14
#define GRANULES 128

uint8_t *log_reader_peek(struct log_reader *reader, size_t wanted, size_t *size)
{
	struct buffer *window = &reader->window;
	uint64_t left = reader->end - MIN(reader->at, reader->end);

	if (!window->size || reader->at + MIN(wanted, left) > reader->window_start + window->size) {
		size_t asked = (size_t)MIN(MAX(wanted, READ_AHEAD), left);

		window->size = 0;

		ssize_t got =
			pread(reader->fd, buffer_grow(window, asked + 1), asked, (off_t)reader->at);

		window->size = (size_t)MAX(got, 0);
		reader->window_start = reader->at;
	}
	*size = window->size - (size_t)(reader->at - reader->window_start);
	return window->bytes + (reader->at - reader->window_start);
}

static void join_blocks(struct entry_block *block, const struct entry_block *next)
{
	block->earliest = MIN(block->earliest, next->earliest);
	block->low = MIN(block->low, next->low);
	block->high = MAX(block->high, next->high);
	for (size_t i = 0; i < COUNT_OF(block->granules); i++)
		block->granules[i] |= next->granules[i];
}

static void halve_index(struct code_log *log)
{
	struct entry_block *blocks = log->blocks.items;

	log->blocks.count /= 2;
	for (size_t i = 0; i < log->blocks.count; i++) {
		blocks[i] = blocks[2 * i];
		join_blocks(&blocks[i], &blocks[2 * i + 1]);
	}
	log->doublings++;
}

static void index_entry(struct code_log *log, uint64_t offset, const struct code_entry *entry)
{
	struct entry_block own = {offset,
				  entry->when,
				  entry->address,
				  entry->address + MIN(entry->size - 1, ~entry->address),
				  {0}};
	uint64_t first = own.low >> GRANULE_BITS;
	uint64_t last = MIN(own.high >> GRANULE_BITS, first + GRANULES);

	for (uint64_t granule = first; granule <= last; granule++)
		own.granules[granule % GRANULES / 64] |= 1ULL << granule % 64;
	if (!log->room_in_block) {
		if (log->blocks.count == MOST_BLOCKS)
			halve_index(log);
		array_push(&log->blocks, own);
		log->room_in_block = BLOCK_ENTRIES << log->doublings;
	}
	join_blocks(array_last(&log->blocks), &own);
	log->room_in_block--;
	log->latest = MAX(log->latest, entry->when);
}

static struct log_reader reader_of(const struct code_log *log, uint64_t start, uint64_t end)
{
	return (struct log_reader){log->fd, start, end, log->written_before, {0}, 0, false};
}

void code_log_read(struct code_log *log, uint64_t size, struct entry_visitor visitor)
{
	struct log_reader reader = reader_of(log, log->end, size);

	for (struct code_entry entry; reader.at < size && log->syntax(&reader, &entry);) {
		index_entry(log, log->end, &entry);
		log->end = reader.at;
		visitor.visit(visitor.context, &entry);
	}
	log->end = reader.at;
	log->skipped_name |= reader.skipped_name;
	buffer_free(&reader.window);
}

static bool may_cover(const struct entry_block *block, uint64_t address)
{
	uint64_t granule = address >> GRANULE_BITS;

	return block->low <= address && address <= block->high &&
	       block->granules[granule % GRANULES / 64] & 1ULL << granule % 64;
}

/* False if the visitor ended it. */
static bool search_block(const struct code_log *log, size_t index, uint64_t address,
			 struct entry_visitor visitor)
{
	const struct entry_block *block = &log->blocks.items[index];
	struct log_reader reader = reader_of(
		log, block->offset, index + 1 < log->blocks.count ? block[1].offset : log->end);
	bool goes_on = true;

	for (struct code_entry entry; goes_on && log->syntax(&reader, &entry);)
		goes_on = !code_entry_covers(&entry, address) ||
			  visitor.visit(visitor.context, &entry);
	buffer_free(&reader.window);
	return goes_on;
}

static bool is_later(void *when, const struct code_entry *entry)
{
	return entry->when > *(const uint64_t *)when;
}

void code_log_search(const struct code_log *log, uint64_t address, uint64_t when,
		     struct entry_visitor visitor)
{
	const struct entry_block *blocks = log->blocks.items;
	size_t first = log->blocks.count;

	for (size_t i = log->blocks.count; i--;) {
		if (!may_cover(&blocks[i], address))
			continue;
		first = i;
		if (blocks[i].earliest <= when &&
		    !search_block(log, i, address, (struct entry_visitor){is_later, &when}))
			break;
	}
	for (size_t i = first; i < log->blocks.count; i++)
		if (may_cover(&blocks[i], address) && !search_block(log, i, address, visitor))
			return;
}

void code_log_restart(struct code_log *log, int fd, uint64_t offset)
{
	code_log_free(log);
	*log = (struct code_log){.syntax = log->syntax,
				 .fd = fd,
				 .end = offset,
				 .skipped_name = log->skipped_name,
				 .written_before = code_log_written(log)};
}

void code_log_free(struct code_log *log)
{
	array_free(&log->blocks);
}
