#include "closer.h"

#include <pthread.h>
#include <string.h>

#include "format/data.h"

struct closer {
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	ARRAY(struct closing *) queue;
	size_t done; /* of those, from the first */
	bool is_stopping;
};

static struct error *write_part(struct closing *closing, const struct buffer *bytes)
{
	closing->bytes += bytes->size;
	return recording_file_write(closing->file, bytes);
}

static struct error *write_whole(struct closing *closing)
{
	AUTO_BUFFER struct buffer start = {0};

	TRY(data_start_file(&start, closing->part));
	TRY(recording_file_create(closing->file));
	TRY(write_part(closing, &start));
	array_for_each(segment, &closing->segments)
		TRY(write_part(closing, &(*segment)->bytes));
	TRY(write_part(closing, &closing->ending));
	return recording_file_publish(closing->file);
}

void closing_run(struct closing *closing)
{
	/* The past is wanted because something went wrong, and a reset may well follow. */
	bool is_past = closing->segments.count;

	if (!closing->error && is_past)
		closing->error = write_whole(closing);
	kept_segments_release(&closing->segments);
	if (!closing->error)
		closing->error = recording_file_finish(closing->file, is_past);
}

void closing_destroy(struct closing *closing)
{
	if (closing->file)
		recording_file_destroy(closing->file);
	error_free(closing->error);
	kept_segments_release(&closing->segments);
	buffer_free(&closing->ending);
	free(closing);
}

static void *keep_closing(void *context)
{
	struct closer *closer = context;

	pthread_mutex_lock(&closer->lock);
	while (!closer->is_stopping || closer->done < closer->queue.count) {
		if (closer->done == closer->queue.count) {
			pthread_cond_wait(&closer->changed, &closer->lock);
			continue;
		}

		struct closing *closing = closer->queue.items[closer->done];

		pthread_mutex_unlock(&closer->lock);
		closing_run(closing);
		pthread_mutex_lock(&closer->lock);
		closer->done++;
		pthread_cond_broadcast(&closer->changed);
	}
	pthread_mutex_unlock(&closer->lock);
	return NULL;
}

static void free_closer(struct closer *closer)
{
	array_for_each(closing, &closer->queue)
		closing_destroy(*closing);
	array_free(&closer->queue);
	pthread_cond_destroy(&closer->changed);
	pthread_mutex_destroy(&closer->lock);
	free(closer);
}

struct error *closer_create(struct closer **closer)
{
	struct closer *created = NEW(struct closer);

	pthread_mutex_init(&created->lock, NULL);
	pthread_cond_init(&created->changed, NULL);

	int code = pthread_create(&created->thread, NULL, keep_closing, created);

	if (code) {
		free_closer(created);
		return error_errno(code, "cannot start a thread (see `ulimit -u` and `ulimit -v`)");
	}
	*closer = created;
	return NULL;
}

void closer_add(struct closer *closer, struct closing *closing)
{
	pthread_mutex_lock(&closer->lock);
	array_push(&closer->queue, closing);
	pthread_cond_broadcast(&closer->changed);
	pthread_mutex_unlock(&closer->lock);
}

size_t closer_count(struct closer *closer)
{
	pthread_mutex_lock(&closer->lock);
	size_t count = closer->queue.count - closer->done;

	pthread_mutex_unlock(&closer->lock);
	return count;
}

void closer_wait(struct closer *closer)
{
	pthread_mutex_lock(&closer->lock);
	while (closer->done < closer->queue.count)
		pthread_cond_wait(&closer->changed, &closer->lock);
	pthread_mutex_unlock(&closer->lock);
}

struct closing *closer_take(struct closer *closer)
{
	struct closing *oldest = NULL;

	pthread_mutex_lock(&closer->lock);
	if (closer->done) {
		oldest = closer->queue.items[0];
		closer->done--;
		memmove((void *)closer->queue.items, (const void *)(closer->queue.items + 1),
			--closer->queue.count * sizeof(*closer->queue.items));
	}
	pthread_mutex_unlock(&closer->lock);
	return oldest;
}

void closer_destroy(struct closer *closer)
{
	pthread_mutex_lock(&closer->lock);
	closer->is_stopping = true;
	pthread_cond_broadcast(&closer->changed);
	pthread_mutex_unlock(&closer->lock);
	pthread_join(closer->thread, NULL);
	free_closer(closer);
}
