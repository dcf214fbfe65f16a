/* One read of a sampled thread, and the evidence that the thread had not moved. */
#pragma once

#include "mailbox.h"
#include "pace.h"
#include "subjects.h"

/* How long the kernel takes from a sample to the reader on one CPU. Zeroed at first. */
struct switch_delays {
	uint64_t shortest;
	unsigned count;
};

/* Whether a thread that left its CPU so long after a sample was put off it by that sample. */
bool switch_delay_is_prompt(struct switch_delays *delays, uint64_t delay_ns);

struct read_place {
	enum arch_id kernel;
	struct mailbox *mailbox;
	struct letters letters;
	struct switch_delays delays;
	struct pace pace;
	unsigned failures;   /* in a row */
	uint64_t reading_ns; /* the CPU time of all reads */
};

/* Posts a letter for a sample that wants a read. */
void read_sampled_thread(struct read_place *place, const struct record *sample,
			 const struct subject *subject);
