/*
 * The system that one run's processes were on. A live host can be asked about them; a recorded one
 * is known only by its records. pipeline/hosts.h makes both. The calls marked so may be NULL.
 */
#pragma once

#include "base/buffer.h"
#include "model/mapping.h"
#include "model/process_maps.h"
#include "model/recording.h"

/* In place of a module's id: the file is only shared memory. */
#define HOST_NOT_A_FILE UINT32_MAX

struct machine;

struct host {
	/* Finds the file of a mapping record, completes `module` from it, and adds that. */
	uint32_t (*add_file)(struct host *host, const struct record *record, struct module *module);

	/* The location of a run-time kernel address. `mapped` is what records have told, and `time`
	 * is the raw sample's. */
	uint32_t (*locate_kernel)(struct host *host, const struct address_space *mapped,
				  uint64_t runtime_addr, enum location_kind kind, uint64_t time);

	/* The name of the function at such a location; NULL if it is unknown. */
	const char *(*name_kernel_code)(struct host *host, uint32_t location);

	void (*destroy)(struct host *host);

	/* Optional. Whether a mapping that looks like an earlier one of `module` is another file.
	 */
	bool (*is_another_file)(struct host *host, const struct record *record, uint32_t module);

	/* Optional. Sees a record as it arrives, ahead of its turn, while its process is there. */
	void (*receive)(struct host *host, struct machine *machine, struct record *record);

	/* Optional. Gives the vDSO or its like an image, held in `bytes`, and an identity. */
	void (*read_image)(uint32_t pid, const struct raw_mapping *mapping, struct module *module,
			   struct buffer *bytes);

	/* Optional. The arguments of the program that an exec record began, to be freed; or NULL.
	 */
	char *(*read_arguments)(struct host *host, const struct record *exec);

	/* Optional, both or neither: process_maps_read() and read_process_memory(). */
	struct process_maps (*read_maps)(uint32_t pid);
	size_t (*read_memory)(uint32_t pid, uint64_t address, void *bytes, size_t size);

	/* Optional. A process has begun to generate code or, with `dump`, has mapped its jitdump.
	 */
	void (*notice_jit)(struct host *host, uint32_t module, const struct raw_mapping *dump);
};

static inline void host_destroy(struct host *host)
{
	host->destroy(host);
}
DEFINE_AUTO(host)
