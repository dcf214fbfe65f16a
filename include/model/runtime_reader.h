/* How a language runtime gets at a process's memory as it was at a sample. */
#pragma once

#include <sys/uio.h>

#include "base/buffer.h"
#include "model/record.h"

struct target_memory {
	/* Returns how many bytes could be read. */
	size_t (*read)(void *context, uint64_t address, void *bytes, size_t size);
	/* Whether all that was read so far is proved. Ask before keeping any for later samples. */
	bool (*is_proved)(void *context);
	void *context;
	/* Many reads for the price of few; as process_vm_readv(). May be NULL, or read nothing. */
	size_t (*read_pieces)(void *context, const struct iovec *here, const struct iovec *there,
			      size_t count);
};

struct runtime_reader {
	/*
	 * Runs on the sample's CPU while its thread waits, so it must only copy. Calls for one
	 * process never overlap. What it appends to `notes` becomes the sample's `runtime_notes`,
	 * if the thread is proved not to have moved. Any sample's notes can get lost on the way.
	 */
	void (*copy)(void *context, const struct record *sample, const struct target_memory *memory,
		     struct buffer *notes);
	/* After the last copy, on any thread. May be NULL. */
	void (*release)(void *context);
	void *context;
	/* Whether `copy` has anything to get for this sample; cheap. NULL for always. */
	bool (*wants)(void *context, const struct record *sample);
};
