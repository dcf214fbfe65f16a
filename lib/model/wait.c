/* A recording's waits, and their words. */
#include <inttypes.h>

#include "model/recording.h"
#include "model/redaction.h"

uint32_t recording_add_wait(struct recording *recording, const struct wait *wait)
{
	AUTO_FREE char *bare = recording->redacts && wait->what ? redact_wait(wait->what) : NULL;

	return intern(&recording->waits,
		      &(struct wait){recording_string(recording, bare ?: wait->what), wait->holder,
				     wait->waker});
}

const char *recording_thread_label(struct recording *recording, uint32_t id)
{
	if (!id)
		return NULL;

	const struct thread *thread = recording_thread(recording, id);
	AUTO_FREE char *label =
		must_asprintf("%s (%" PRIu32 ")", thread->comm ?: "thread", thread->tid);

	return recording_string(recording, label);
}

const char *recording_wait_label(struct recording *recording, uint32_t id)
{
	const struct wait *wait = recording_wait(recording, id);

	if (!wait->what || !wait->holder)
		return wait->what;

	AUTO_FREE char *label = must_asprintf("%s, held by %s", wait->what,
					      recording_thread_label(recording, wait->holder));

	return recording_string(recording, label);
}
