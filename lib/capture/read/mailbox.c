#include "mailbox.h"

/* Stacks vary a little from sample to sample. */
#define ROOM_STEP (64U << 10)

static void recount(struct mailbox *mailbox, struct letter *letter)
{
	mailbox->bytes -= letter->counted_bytes;
	letter->counted_bytes = sizeof(*letter) + letter->room_size + letter->notes.capacity;
	mailbox->bytes += letter->counted_bytes;
}

static struct letter *take_spare(struct mailbox *mailbox)
{
	struct letter *letter = mailbox->spare;

	if (letter)
		mailbox->spare = letter->next;
	return letter;
}

static void free_letter(struct mailbox *mailbox, struct letter *letter)
{
	mailbox->bytes -= letter->counted_bytes;
	buffer_free(&letter->notes);
	free(letter->room);
	free(letter);
}

static void keep_as_spare(struct mailbox *mailbox, struct letter *letter)
{
	recount(mailbox, letter);
	/* One without a read has nothing worth keeping. */
	if (!letter->room && !letter->notes.capacity) {
		free_letter(mailbox, letter);
		return;
	}
	letter->next = mailbox->spare;
	mailbox->spare = letter;
}

static struct letter *make_letter(struct mailbox *mailbox, size_t room_size)
{
	room_size = roundup(room_size, ROOM_STEP);
	while (mailbox->spare && mailbox->bytes + room_size > mailbox->limit)
		free_letter(mailbox, take_spare(mailbox));
	if (mailbox->bytes + room_size > mailbox->limit)
		return NULL;

	struct letter *letter = NEW(struct letter);

	letter->room = room_size ? must_malloc(room_size) : NULL;
	letter->room_size = room_size;
	recount(mailbox, letter);
	return letter;
}

struct letter *mailbox_begin(struct mailbox *mailbox, size_t room_size)
{
	pthread_mutex_lock(&mailbox->lock);
	struct letter *letter = take_spare(mailbox);

	if (letter && letter->room_size < room_size)
		free_letter(mailbox, TAKE(letter));
	letter = letter ?: make_letter(mailbox, room_size);
	pthread_mutex_unlock(&mailbox->lock);
	if (letter)
		letter->notes.size = 0;
	return letter;
}

void mailbox_post(struct mailbox *mailbox, struct letters *letters, struct letter *letter)
{
	letter->next = NULL;
	pthread_mutex_lock(&mailbox->lock);
	recount(mailbox, letter);
	*(letters->first ? &letters->last->next : &letters->first) = letter;
	letters->last = letter;
	pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_discard(struct mailbox *mailbox, struct letter *letter)
{
	pthread_mutex_lock(&mailbox->lock);
	keep_as_spare(mailbox, letter);
	pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_post_cycle(struct mailbox *mailbox, struct letters *letters, struct duty_cycle cycle,
			uint64_t from)
{
	struct letter *letter = NEW(struct letter);

	letter->time = from;
	letter->cycle = cycle;
	mailbox_post(mailbox, letters, letter);
}

const struct letter *mailbox_advance(struct mailbox *mailbox, struct letters *letters,
				     uint64_t time)
{
	pthread_mutex_lock(&mailbox->lock);
	struct letter *letter = letters->first;

	for (; letter && letter->time < time; letter = letters->first) {
		if (!letter->tid)
			letters->cycle = letter->cycle;
		letters->first = letter->next;
		keep_as_spare(mailbox, letter);
	}
	pthread_mutex_unlock(&mailbox->lock);
	return letter && letter->time == time && letter->tid ? letter : NULL;
}

void mailbox_free_spares(struct mailbox *mailbox)
{
	pthread_mutex_lock(&mailbox->lock);
	while (mailbox->spare)
		free_letter(mailbox, take_spare(mailbox));
	pthread_mutex_unlock(&mailbox->lock);
}
