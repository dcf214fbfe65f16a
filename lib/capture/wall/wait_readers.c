#include "wait_readers.h"

#include <pthread.h>
#include <string.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/procfs.h"
#include "capture/live_thread.h"

struct reader_offer {
	uint32_t pid;
	struct runtime_reader reader;
};

struct wish_offer {
	uint32_t tid;
	struct stack_wish wish;
};

struct wait_readers {
	pthread_mutex_t lock; /* for the offers */
	ARRAY(struct reader_offer) offers;
	ARRAY(struct wish_offer) wishes;
	struct map by_pid;
	struct buffer notes;
};

struct wait_readers *wait_readers_create(void)
{
	struct wait_readers *readers = NEW(struct wait_readers);

	pthread_mutex_init(&readers->lock, NULL);
	return readers;
}

void wait_readers_offer(struct wait_readers *readers, uint32_t pid, struct runtime_reader reader)
{
	pthread_mutex_lock(&readers->lock);
	array_push(&readers->offers, (struct reader_offer){pid, reader});
	pthread_mutex_unlock(&readers->lock);
}

uint32_t wait_readers_accept(struct wait_readers *readers)
{
	struct reader_offer offer = {0};

	pthread_mutex_lock(&readers->lock);
	if (readers->offers.count) {
		offer = readers->offers.items[0];
		memmove(readers->offers.items, readers->offers.items + 1,
			--readers->offers.count * sizeof(offer));
	}
	pthread_mutex_unlock(&readers->lock);
	if (offer.pid) {
		wait_readers_leave(readers, offer.pid);
		map_set_pointer(&readers->by_pid, offer.pid,
				must_memdup(&offer.reader, sizeof(offer.reader)));
	}
	return offer.pid;
}

void wait_readers_offer_wish(struct wait_readers *readers, uint32_t tid, struct stack_wish wish)
{
	pthread_mutex_lock(&readers->lock);
	array_push(&readers->wishes, (struct wish_offer){tid, wish});
	pthread_mutex_unlock(&readers->lock);
}

uint32_t wait_readers_accept_wish(struct wait_readers *readers, struct stack_wish *wish)
{
	struct wish_offer offer = {0};

	pthread_mutex_lock(&readers->lock);
	if (readers->wishes.count)
		offer = readers->wishes.items[--readers->wishes.count];
	pthread_mutex_unlock(&readers->lock);
	*wish = offer.wish;
	return offer.tid;
}

static void free_reader(void *pointer)
{
	struct runtime_reader *reader = pointer;

	if (reader && reader->release)
		reader->release(reader->context);
	free(reader);
}

void wait_readers_leave(struct wait_readers *readers, uint32_t pid)
{
	free_reader(map_get_pointer(&readers->by_pid, pid));
	map_set(&readers->by_pid, pid, 0);
}

static size_t read_memory(void *look, uint64_t address, void *bytes, size_t size)
{
	return read_process_memory(((const struct record *)look)->tid, address, bytes, size);
}

/* A look is proved only later, by the switch records. */
static bool is_proved(void *look)
{
	(void)look;
	return false;
}

void wait_readers_add_notes(struct wait_readers *readers, struct record *look, enum arch_id kernel)
{
	const struct runtime_reader *reader = map_get_pointer(&readers->by_pid, look->pid);

	if (!reader)
		return;

	uint64_t registers[2];
	struct record sample = {.type = RECORD_SAMPLE,
				.pid = look->pid,
				.tid = look->tid,
				.sample = look_as_sample(&look->look, kernel, registers)};

	readers->notes.size = 0;
	reader->copy(reader->context, &sample,
		     &(struct target_memory){
			     .read = read_memory, .is_proved = is_proved, .context = look},
		     &readers->notes);
	look->look.runtime_notes = (struct payload){readers->notes.bytes, readers->notes.size};
}

void wait_readers_destroy(struct wait_readers *readers)
{
	while (wait_readers_accept(readers))
		continue;
	map_free(&readers->by_pid, free_reader);
	array_free(&readers->offers);
	array_free(&readers->wishes);
	buffer_free(&readers->notes);
	pthread_mutex_destroy(&readers->lock);
	free(readers);
}
