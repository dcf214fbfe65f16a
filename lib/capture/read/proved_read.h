/* One read of a sampled thread, and the evidence that the thread had not moved. */
#pragma once

#include "mailbox.h"
#include "subjects.h"
#include "wake_up.h"

struct read_place {
	enum arch_id kernel;
	struct mailbox *mailbox;
	struct letters letters;
	struct wake_up wake_up;
	unsigned failures;    /* in a row */
	uint64_t one_time_ns; /* of reads into new pages, which would thin out the next ones for
				 long */
};

/* Posts a letter for a sample that wants a read. */
void read_sampled_thread(struct read_place *place, const struct record *sample,
			 const struct subject *subject);
