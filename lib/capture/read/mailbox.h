/* Where reads wait for their samples, which come through the drainer. Its memory is bounded. */
#pragma once

#include <pthread.h>

#include "capture/sample_readers.h"
#include "pace.h"

/* One sample's read, or with a `tid` of 0 the start of a cycle. */
struct letter {
	struct letter *next;
	uint64_t time;
	uint32_t tid;
	struct duty_cycle cycle;
	struct sample_read read;

	/* Letters are used again, since new pages cost more than filling them. */
	uint8_t *room;
	size_t room_size;
	bool was_used;
	struct buffer notes;
	size_t counted_bytes;
};

/* One CPU's, oldest first. */
struct letters {
	struct letter *first, *last;
	struct duty_cycle cycle; /* the last that mailbox_advance() has come to */
};

struct mailbox {
	pthread_mutex_t lock;
	size_t bytes, limit;
	struct letter *spare;
};

/* NULL if that much room is not free. Then post it or discard it. */
struct letter *mailbox_begin(struct mailbox *mailbox, size_t room_size);
void mailbox_post(struct mailbox *mailbox, struct letters *letters, struct letter *letter);
void mailbox_discard(struct mailbox *mailbox, struct letter *letter);

void mailbox_post_cycle(struct mailbox *mailbox, struct letters *letters, struct duty_cycle cycle,
			uint64_t from);

/* Discards the reads before `time`. Returns the one at that time, or NULL. */
const struct letter *mailbox_advance(struct mailbox *mailbox, struct letters *letters,
				     uint64_t time);

void mailbox_free_spares(struct mailbox *mailbox);
